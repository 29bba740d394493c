#include <algorithm>
#include <unordered_map>

#include "api/handles.hpp"
#include "api/scale_attributes.hpp"
#include "netcdf/hdf5_conventions.hpp"
#include "netcdf/hdf5_objects.hpp"
#include "objects/header_details.hpp"

namespace pentad::netcdf {
namespace {

/// Links can make a few groups into very many paths, each of which is a netCDF group. libnetcdf's IDs have 16 bits.
constexpr std::size_t most_groups = 1 << 16;
constexpr std::size_t deepest_group = 1000;

std::optional<pentad::Attribute> find_attribute(const Object& owner, std::string_view name) {
  if (!owner.has_attribute(name)) return std::nullopt;
  return owner.attribute(name);
}

/// Spares a hard link the search for its name.
Object member_at(const pentad::Group& group, std::string_view link, std::uint64_t address) {
  Location found = Handles::call(group, link, [&] {
    return Location{Handles::location(group).access, Handles::access(group).file().open(address)};
  });
  return Handles::make(std::move(found), join_paths(group.path(), link));
}

const char* class_word(const Datatype& type) {
  switch (type.type_class()) {
    case TypeClass::enumeration: return "Enum";
    case TypeClass::compound: return "Compound";
    case TypeClass::sequence: return "Vlen";
    default: return "Opaque";
  }
}

class Reader {
 public:
  Reader(FileNode& file, Hdf5Objects& objects) : file_(file), objects_(objects) {}

  void read() {
    const bool is_classic = objects_.group(file_.root()).has_attribute(hdf5_name::classic_model);
    file_.format = is_classic ? Format::netcdf4_classic : Format::netcdf4;
    read_group(file_.root());
    bind_group(file_.root());
  }

 private:
  void read_group(GroupNode& node) {
    const pentad::Group group = objects_.group(node);
    if (file_.is_writable && !group.tracks_link_order()) {
      refuse(Rule::cannot_write, "{}: it does not record the order of its links, so netCDF can only read it",
             file_.name);
    }
    node.attributes.lazy.defer();
    ancestors_.push_back(group);
    std::vector<Hdf5Objects::OfGroup> children;
    std::vector<Link> links = group.links();
    if (node.parent == nullptr) objects_.variables.reserve(links.size());
    for (Link& link : links) {
      if (link.name.size() > longest_name + hdf5_name::non_coordinate.size()) continue;
      if (link.kind != Link::Kind::hard && !group.contains(link.name)) continue;
      const bool is_hard = link.kind == Link::Kind::hard;
      const Object object = is_hard ? member_at(group, link.name, link.address) : group.object(link.name);
      if (object.kind() == ObjectKind::dataset) {
        read_dataset(node, std::move(link.name), object.as_dataset(), is_hard);
      } else if (object.kind() == ObjectKind::datatype) {
        if (add_type(file_, node, link.name, object.as_datatype())) objects_.types.emplace_back(object);
      } else if (std::ranges::find(ancestors_, object) == ancestors_.end()) {
        children.push_back({object.as_group(), std::move(link.name)});
      }
    }
    for (Hdf5Objects::OfGroup& child : children) {
      if (file_.groups.size() >= most_groups || ancestors_.size() >= deepest_group) {
        fail(Errc::unsupported, "{}: it has more groups than netCDF can number", file_.name);
      }
      GroupNode& added = file_.add_group(&node, child.link);
      objects_.groups.push_back(std::move(child));
      read_group(added);
    }
    ancestors_.pop_back();
  }

  void read_dataset(GroupNode& group, std::string link, Dataset dataset, bool is_hard) {
    if (dataset.is_null()) return;
    const Shape shape = dataset.shape();
    const DimensionNode* scale_of = nullptr;
    if (!shape.empty() && is_scale(dataset)) {
      const bool is_placeholder = scale_name(dataset).value_or("").starts_with(placeholder_mark);
      scale_of = &read_scale(group, link, dataset, is_placeholder);
      if (is_placeholder) return;
    }
    TypePtr type = variable_type(group, dataset.type());
    if (!type) return;
    const std::size_t prefix = link.starts_with(hdf5_name::non_coordinate) ? hdf5_name::non_coordinate.size() : 0;
    VariableNode& variable = file_.add_variable(group, link.substr(prefix), std::move(type));
    variable.is_stored = variable.is_written = true;
    variable.lazy.defer();
    variable.attributes.lazy.defer();
    if (scale_of != nullptr) objects_.dimensions[scale_of->serial].coordinate = &variable;
    const auto listed = find_attribute(dataset, hdf5_name::dimension_ids);
    stated_ids_.push_back(listed ? listed->read_as<std::vector<int>>() : std::vector<int>());
    Hdf5Objects::OfVariable& stored =
        objects_.variables.emplace_back(Hdf5Objects::OfVariable{{}, std::move(link), shape, scale_of});
    if (is_hard && !file_.is_writable && stated_ids_.back().size() == shape.rank()) {
      stored.address = dataset.address();
      variable.opening.defer();
    } else {
      stored.dataset = std::move(dataset);
    }
  }

  DimensionNode& read_scale(GroupNode& group, const std::string& name, const Dataset& scale, bool is_placeholder) {
    std::optional<int> id;
    if (const auto stated = find_attribute(scale, hdf5_name::dimension_id)) id = stated->read_as<int>();
    if (const auto earlier = by_address_.find(scale.address()); id && earlier != by_address_.end()) {
      DimensionNode& same = *earlier->second;
      Hdf5Objects::OfDimension& stored = objects_.dimensions[same.serial];
      if (same.group == &group && stored.scale == scale) {
        group.dimensions.add_again(same, stored.name = name);
        return same;
      }
    }
    if (id && (*id < 0 || *id > INT32_MAX / 2 || file_.dimensions_by_id.contains(*id))) id.reset();
    const bool is_unlimited = scale.max_shape()[0] == unlimited;
    DimensionNode& dimension =
        file_.add_dimension(group, name, is_unlimited && is_placeholder ? 0 : scale.shape()[0], is_unlimited, id);
    objects_.dimensions.push_back({.scale = scale, .name = name});
    by_address_.emplace(scale.address(), &dimension);
    return dimension;
  }

  TypePtr variable_type(GroupNode& group, const Datatype& stored) {
    if (stored.type_class() == TypeClass::string && stored.size() > 1) return atomic_type(TypeId::string);
    if (TypePtr known = find_type(file_, stored)) return known;
    TypePtr added = add_type(file_, group, fmt::format("_Anonymous{}{}", class_word(stored), anonymous_ + 1), stored);
    if (added) {
      ++anonymous_;
      objects_.types.emplace_back();
    }
    return added;
  }

  /// Inner groups go first, which decides how libnetcdf numbers the dimensions that it makes up.
  void bind_group(GroupNode& group) {
    for (GroupNode* child : group.groups) bind_group(*child);
    for (VariableNode* variable : group.variables) {
      const Hdf5Objects::OfVariable& stored = objects_.variables[variable->serial];
      std::vector<DimensionNode*> dimensions = stated_dimensions(*variable);
      for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        if (dimensions[axis] == nullptr) dimensions[axis] = &dimension_like(*variable, axis, dimensions);
        DimensionNode& dimension = *dimensions[axis];
        if (dimension.is_unlimited) dimension.length = std::max(dimension.length, stored.shape[axis]);
      }
      variable->set_dimensions(std::move(dimensions));
    }
  }

  /// Null for each axis that names none.
  std::vector<DimensionNode*> stated_dimensions(const VariableNode& variable) {
    const Hdf5Objects::OfVariable& stored = objects_.variables[variable.serial];
    const std::vector<int>& ids = stated_ids_[variable.serial];
    std::vector<DimensionNode*> dimensions(stored.shape.rank());
    if (stored.scale_of != nullptr) dimensions[0] = &file_.dimensions[stored.scale_of->serial];
    const auto is_done = [&] { return std::ranges::count(dimensions, nullptr) == 0; };
    if (is_done()) return dimensions;
    for (std::size_t axis = 0; ids.size() == dimensions.size() && axis < ids.size(); ++axis) {
      const auto found = file_.dimensions_by_id.find(ids[axis]);
      if (found != file_.dimensions_by_id.end()) dimensions[axis] = found->second;
    }
    if (is_done()) return dimensions;
    const ScalesByAxis scales = read_scales(objects_.dataset(variable));
    for (std::size_t axis = 0; axis < std::min(dimensions.size(), scales.size()); ++axis) {
      if (dimensions[axis] != nullptr || scales[axis].empty()) continue;
      const auto found = by_address_.find(scales[axis].back().address);
      if (found != by_address_.end()) dimensions[axis] = found->second;
    }
    return dimensions;
  }

  /// A dimension of the group that suits the axis and is not `taken`, made up if need be.
  DimensionNode& dimension_like(const VariableNode& variable, std::size_t axis,
                                const std::vector<DimensionNode*>& taken) {
    GroupNode& group = *variable.group;
    const std::uint64_t length = objects_.variables[variable.serial].shape[axis];
    const bool is_unlimited = objects_.dataset(variable).max_shape()[axis] == unlimited || length == 0;
    for (DimensionNode* dimension : group.dimensions) {
      const bool suits = dimension->length == length && dimension->is_unlimited == is_unlimited;
      if (suits && std::ranges::count(taken, dimension) == 0) return *dimension;
    }
    std::string name = fmt::format("phony_dim_{}", file_.next_dimension_id);
    objects_.dimensions.push_back({.name = name});
    return file_.add_dimension(group, std::move(name), length, is_unlimited);
  }

  FileNode& file_;
  Hdf5Objects& objects_;
  std::vector<Object> ancestors_;
  std::unordered_map<std::uint64_t, DimensionNode*> by_address_;
  /// What each variable says the IDs of its dimensions are, if anything.
  std::vector<std::vector<int>> stated_ids_;
  int anonymous_ = 0;
};

/// Nothing if netCDF has no type for it.
std::optional<Elements> value_of(const FileNode& file, const Object& owner, const StoredAttribute& stored) {
  const TypePtr type = find_type(file, stored.element.type);
  if (!type) return std::nullopt;
  if (stored.space.is_null) return Elements(type, nullptr, 0);
  const Shape& shape = stored.space.shape;
  const bool is_text = type->id == TypeId::text;
  // The bytes as they are, with any NULs.
  if (is_text && shape.empty()) return Elements(type, stored.data.data(), stored.data.size());
  if (!is_text && stored.element.type == type->memory) return Elements(type, stored.data.data(), shape.elements());
  return Elements(is_text ? atomic_type(TypeId::string) : type, owner.attribute(stored.name), shape.elements());
}

}  // namespace

Dataset Hdf5Objects::reopen(const VariableNode& node) const {
  return member_at(group(*node.group), variables[node.serial].link, variables[node.serial].address).as_dataset();
}

bool is_netcdf4(const pentad::Group& root) {
  if (root.has_attribute(hdf5_name::provenance) || root.has_attribute(hdf5_name::classic_model)) return true;
  if (!root.tracks_link_order()) return false;
  // Before version 4.4.1 only the dimensions tell, and they are among the first things written.
  const std::vector<Link> links = root.links();
  return std::ranges::any_of(std::span(links).first(std::min<std::size_t>(links.size(), 100)), [&](const Link& link) {
    if (link.kind != Link::Kind::hard) return false;
    const Object object = root.object(link.name);
    return object.kind() == ObjectKind::dataset && object.tracks_attribute_order() && is_scale(object.as_dataset());
  });
}

void read_definitions(FileNode& file, Hdf5Objects& objects) { Reader(file, objects).read(); }

void read_attributes(FileNode& file, const Hdf5Objects& objects, AttributeList& list) {
  const Object owner = objects.owner(list);
  const AttributeListing listing = Handles::call(owner, [&] {
    return Handles::object(owner).attributes_as_stored([](std::string_view name) {
      return name.size() <= longest_name && (!is_reserved_attribute(name) || name == hdf5_name::provenance);
    });
  });
  std::vector<AttributeNode> entries;
  entries.reserve(listing.size());
  for (const auto& stored : listing) {
    if (std::optional<Elements> value = value_of(file, owner, *stored)) {
      (stored->name == hdf5_name::provenance ? list.unlisted : entries)
          .push_back({stored->name, std::move(*value), true});
    }
  }
  list.entries = std::move(entries);
  list.reindex();
}

void read_encoding(const Hdf5Objects& objects, VariableNode& variable) {
  const Dataset& dataset = objects.dataset(variable);
  const Datatype stored = dataset.type();
  Encoding encoding{dataset.layout(), dataset.chunks(), dataset.filters()};
  if (const auto* integer = stored.as<IntegerType>()) encoding.byte_order = integer->bits.order;
  if (const auto* floating = stored.as<FloatType>()) {
    encoding.byte_order = floating->bits.order;
    for (const Quantizer method : {Quantizer::bit_groom, Quantizer::granular_bit_round, Quantizer::bit_round}) {
      if (const auto found = find_attribute(dataset, attribute_for(method))) {
        encoding.quantization = {method, found->read_as<int>()};
      }
    }
  }
  variable.encoding = std::move(encoding);
  variable.is_filled = Handles::call(dataset, [&] { return !fill_record_of(Handles::object(dataset)).value.empty(); });
  if (!variable.is_filled) return;
  const Values fill = dataset.fill_value();
  const Datatype& type = variable.type->id == TypeId::text ? variable.type->memory : fill.type;
  variable.fill.emplace(variable.type, Source{type, fill.bytes.data()});
}

}  // namespace pentad::netcdf
