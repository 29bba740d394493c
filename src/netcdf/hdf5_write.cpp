#include <algorithm>

#include "api/scale_attributes.hpp"
#include "netcdf/hdf5_conventions.hpp"
#include "netcdf/hdf5_objects.hpp"

namespace pentad::netcdf {
namespace {

void remove_if_present(const Object& owner, std::string_view name) {
  if (owner.has_attribute(name)) owner.remove_attribute(name);
}

Datatype stored_type_of(const Type& type, ByteOrder order = ByteOrder::little) {
  return type.id == TypeId::text ? stored_text(1) : in_order(type, order);
}

VariableNode* coordinate_of(const DimensionNode& dimension) {
  VariableNode* variable = dimension.group->variables.find(dimension.name);
  const bool runs_along = variable != nullptr && !variable->dimensions.empty() && variable->dimensions[0] == &dimension;
  return runs_along ? variable : nullptr;
}

std::string link_for(const VariableNode& variable) {
  const DimensionNode* namesake = variable.group->dimensions.find(variable.name);
  if (namesake == nullptr || namesake->name != variable.name || coordinate_of(*namesake) == &variable)
    return variable.name;
  return std::string(hdf5_name::non_coordinate) + variable.name;
}

/// One commit. Each step does only what is still missing, so a commit that failed can be tried again.
class Writer {
 public:
  Writer(FileNode& file, Hdf5Objects& objects) : file_(file), objects_(objects) {}

  void write() {
    objects_.groups.resize(file_.groups.size());
    objects_.variables.resize(file_.variables.size());
    objects_.dimensions.resize(file_.dimensions.size());
    for (GroupNode& group : file_.groups) free_names(group);
    for (GroupNode& group : file_.groups) create_group(group);
    create_types();
    for (GroupNode& group : file_.groups) create_datasets(group);
    for (VariableNode& variable : file_.variables) {
      attach_scales(variable);
      write_attributes(variable.attributes);
    }
    for (GroupNode& group : file_.groups) write_attributes(group.attributes);
    for (Hdf5Objects::OfDimension& dimension : objects_.dimensions) dimension.is_new = false;
  }

 private:
  /// Takes away the scales and datasets that must be made anew, and renames what remains.
  void free_names(GroupNode& node) {
    if (!objects_.groups[static_cast<std::size_t>(node.id)].group) return;
    const pentad::Group& group = objects_.group(node);
    for (const DimensionNode* dimension : node.dimensions) {
      Hdf5Objects::OfDimension& stored = objects_.dimensions[dimension->serial];
      const VariableNode* coordinate = coordinate_of(*dimension);
      const bool stays = stored.coordinate == coordinate && stored.name == dimension->name;
      if (stored.scale && (!stays || (coordinate != nullptr && coordinate->has_new_fill))) drop_scale(group, stored);
    }
    std::vector<std::pair<std::string*, std::string>> renames;
    for (VariableNode* variable : node.variables) {
      Hdf5Objects::OfVariable& stored = objects_.variables[variable->serial];
      if (!stored.dataset) continue;
      if (variable->has_new_fill) {
        drop_dataset(group, *variable);
      } else if (std::string link = link_for(*variable); link != stored.link) {
        renames.emplace_back(&stored.link, std::move(link));
      }
    }
    for (const GroupNode* child : node.groups) {
      Hdf5Objects::OfGroup& stored = objects_.groups[static_cast<std::size_t>(child->id)];
      if (stored.group && stored.link != child->name) renames.emplace_back(&stored.link, child->name);
    }
    rename_links(group, renames);
  }

  static void rename_links(const pentad::Group& group,
                           const std::vector<std::pair<std::string*, std::string>>& renames) {
    const auto move = [&](std::string& link, const std::string& name) {
      group.move(link, name);
      link = name;
    };
    for (const auto& [link, name] : renames) {
      // Names may have been swapped. No netCDF name starts with a space.
      for (const auto& other : renames) {
        if (*other.first == name) move(*other.first, " " + name);
      }
      move(*link, name);
    }
  }

  void drop_scale(const pentad::Group& group, Hdf5Objects::OfDimension& stored) {
    if (stored.coordinate == nullptr) {
      group.remove(stored.name);
    } else {
      unmake_scale(*stored.scale);
      remove_if_present(*stored.scale, hdf5_name::dimension_id);
      Hdf5Objects::OfVariable& variable = objects_.variables[stored.coordinate->serial];
      variable.scale_of = nullptr;
      variable.is_detached = true;
    }
    stored = {};
  }

  void drop_dataset(const pentad::Group& group, VariableNode& variable) {
    for (AttributeNode& attribute : file_.loaded(variable.attributes).entries) attribute.is_stored = false;
    variable.attributes.has_changed = true;
    group.remove(objects_.variables[variable.serial].link);
    objects_.variables[variable.serial] = {};
  }

  void create_group(const GroupNode& node) {
    Hdf5Objects::OfGroup& stored = objects_.groups[static_cast<std::size_t>(node.id)];
    if (!stored.group)
      stored = {objects_.group(*node.parent).create_group(node.name, {.track_order = true}), node.name};
  }

  void create_types() {
    if (objects_.types.size() == file_.types.size()) return;
    std::vector<const GroupNode*> homes(file_.types.size());
    for (const GroupNode& group : file_.groups) {
      for (const TypeNode* node : group.types) {
        homes[static_cast<std::size_t>(node->type->id) - static_cast<std::size_t>(TypeId::first_user)] = &group;
      }
    }
    for (std::size_t index = objects_.types.size(); index < file_.types.size(); ++index) {
      const Type& type = *file_.complete_type(file_.types[index].type->id);
      objects_.types.emplace_back(
          objects_.group(*homes[index]).create_named_type(type.name, stored_layout(type.memory)));
    }
  }

  /// Readers list variables and dimensions by the order of their datasets, and a coordinate variable is both.
  void create_datasets(GroupNode& node) {
    auto next = node.dimensions.begin();
    const auto create_placeholders = [&] {
      for (; next != node.dimensions.end(); ++next) {
        const VariableNode* coordinate = coordinate_of(**next);
        if (coordinate != nullptr && !objects_.variables[coordinate->serial].dataset) return;
        create_scale(**next);
      }
    };
    for (VariableNode* variable : node.variables) {
      if (objects_.variables[variable->serial].dataset) continue;
      create_placeholders();
      create_dataset(*variable);
    }
    create_placeholders();
  }

  void create_dataset(VariableNode& variable) {
    const Encoding& encoding = variable.encoding;
    DatasetOptions options{.chunks = encoding.chunks,
                           .filters = encoding.filters,
                           .compact = encoding.layout == Layout::compact,
                           .named_type = objects_.named_type(variable.type->id),
                           .track_order = true};
    Shape shape;
    for (const DimensionNode* dimension : variable.dimensions) {
      shape.push_back(dimension->is_unlimited ? 0 : dimension->length);
      options.max_shape.push_back(dimension->is_unlimited ? unlimited : dimension->length);
    }
    const Elements fill = file_.fill_value(variable);
    if (variable.is_filled) {
      options.fill = Scalar{stored_type_of(*variable.type), {fill.data(), fill.data() + variable.type->size}};
    }
    std::string link = link_for(variable);
    const Datatype type = stored_type_of(*variable.type, encoding.byte_order.value_or(ByteOrder::little));
    const Dataset dataset = objects_.group(*variable.group).create_dataset(link, type, shape, options);
    objects_.variables[variable.serial] = {dataset, std::move(link), shape, nullptr, true};
    variable.is_stored = true;
    variable.has_new_fill = false;
    if (variable.cache) dataset.set_cache(*variable.cache);
    if (!shape.empty()) dataset.set_attribute(hdf5_name::dimension_ids, variable.dimension_ids);
    if (const Quantization how = encoding.quantization; how.method != Quantizer::none) {
      dataset.set_attribute(attribute_for(how.method), std::span(&how.precision, 1));
    }
  }

  void create_scale(const DimensionNode& dimension) {
    Hdf5Objects::OfDimension& stored = objects_.dimensions[dimension.serial];
    if (stored.scale) return;
    VariableNode* coordinate = coordinate_of(dimension);
    const Dataset scale = coordinate != nullptr ? objects_.dataset(*coordinate) : create_placeholder(dimension);
    if (coordinate != nullptr) {
      write_scales(scale, {});
      make_scale(scale, dimension.name);
      objects_.variables[coordinate->serial].scale_of = &dimension;
    } else {
      make_scale(scale, fmt::format("{}{:10}", placeholder_mark, dimension.length));
    }
    scale.set_attribute(hdf5_name::dimension_id, dimension.id);
    stored = {scale, coordinate, dimension.name, true, true};
  }

  Dataset create_placeholder(const DimensionNode& dimension) {
    DatasetOptions options{.track_order = true};
    if (dimension.is_unlimited) {
      options.max_shape = {unlimited};
      options.chunks = {1};
    }
    return objects_.group(*dimension.group)
        .create_dataset(dimension.name, Datatype::floating(4, ByteOrder::big), {dimension.length}, options);
  }

  void attach_scales(const VariableNode& variable) {
    Hdf5Objects::OfVariable& stored = objects_.variables[variable.serial];
    const auto has_new_scale = [&](const DimensionNode* axis) { return objects_.dimensions[axis->serial].is_new; };
    if (!stored.is_detached && std::ranges::none_of(variable.dimensions, has_new_scale)) return;
    ScalesByAxis scales;
    for (const DimensionNode* axis : variable.dimensions) {
      objects_.dimensions[axis->serial].has_new_users = true;
      scales.push_back({objects_.dimensions[axis->serial].scale->reference()});
    }
    // A scale cannot have scales of its own.
    if (stored.scale_of == nullptr) write_scales(*stored.dataset, scales);
    stored.is_detached = false;
  }

  void write_attributes(AttributeList& list) {
    if (!list.has_changed) return;
    const Object owner = objects_.owner(list);
    for (const std::string& name : list.removed) remove_if_present(owner, name);
    list.removed.clear();
    for (AttributeNode& attribute : list.entries) {
      if (!attribute.is_stored) write_attribute(owner, attribute.name, attribute.value);
      attribute.is_stored = true;
    }
    list.has_changed = false;
  }

  void write_attribute(const Object& owner, const std::string& name, const Elements& value) {
    const Type& type = *value.netcdf_type();
    if (value.size() == 0) return owner.set_null_attribute(name, stored_type_of(type));
    if (type.id == TypeId::text) return write_text(owner, name, value.text());
    const Source source{type.memory, value.data(), {value.size()}};
    const std::optional<Object> named = objects_.named_type(type.id);
    named ? owner.set_attribute(name, source, *named) : owner.set_attribute(name, source);
  }

  FileNode& file_;
  Hdf5Objects& objects_;
};

}  // namespace

void write_definitions(FileNode& file, Hdf5Objects& objects) { Writer(file, objects).write(); }

void write_text(const Object& owner, std::string_view name, std::string_view text) {
  owner.set_attribute(name, Source{stored_text(text.size()), text.data()});
}

void write_scale_users(FileNode& file, Hdf5Objects& objects) {
  if (std::ranges::none_of(objects.dimensions, &Hdf5Objects::OfDimension::has_new_users)) return;
  std::vector<std::vector<ScaleUser>> users(objects.dimensions.size());
  for (std::size_t serial = 0; serial < objects.variables.size(); ++serial) {
    const Hdf5Objects::OfVariable& stored = objects.variables[serial];
    if (!stored.dataset || stored.scale_of != nullptr) continue;
    for (std::uint32_t axis = 0; const DimensionNode* dimension : file.variables[serial].dimensions) {
      users[dimension->serial].push_back({stored.dataset->reference(), axis++});
    }
  }
  for (std::size_t serial = 0; serial < users.size(); ++serial) {
    Hdf5Objects::OfDimension& stored = objects.dimensions[serial];
    if (!stored.has_new_users || !stored.scale) continue;
    write_users(*stored.scale, users[serial]);
    stored.has_new_users = false;
  }
}

}  // namespace pentad::netcdf
