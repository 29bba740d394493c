#include "pentad/netcdf/copy.hpp"

#include <algorithm>
#include <queue>

#include "api/handles.hpp"
#include "base/bytes.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

constexpr std::uint64_t block_bytes = 16 * mib;

/// Whole chunks of the target, as many as suit the memory.
Shape block_for(const Shape& shape, const Variable& target) {
  Shape block = target.encoding().chunks;
  block.resize(shape.rank(), 1);
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    const std::uint64_t times = block_bytes / target.netcdf_type()->size / block.elements();
    block[axis] = std::min(shape[axis], block[axis] * std::max<std::uint64_t>(times, 1));
  }
  return block;
}

class Copier {
 public:
  Copier(const Group& root, const File& target, const ChunkingChoice& choose) : target_(target), choose_(choose) {
    note_homes(root);
  }

  void define_all(const Group& source) {
    group(source);
    for (const TypeId id : source.type_ids()) type(id);
    for (const int id : source.dimension_ids()) dimension(id);
    for (int id = 0; id < source.variable_count(); ++id) define_variable(source, source.variable(id));
    for (const Group& child : source.groups()) define_all(child);
  }

  void define_variable(const Group& home, const Variable& source) {
    const Group destination = group(home);
    const std::string name = source.name();
    if (destination.find_variable(name)) return;
    std::vector<int> axes;
    for (const int id : source.dimension_ids()) axes.push_back(dimension(id));
    const Variable copy = destination.define_variable(name, type(source.netcdf_type()->id), axes);
    copy_attributes(source.attributes(), copy.attributes());
    if (is_hdf5(target_.format())) encode(join_paths(home.path(), name), source, copy);
    variables_.emplace_back(source, copy);
  }

  void finish() {
    // A coordinate variable may bring in further dimensions.
    while (!new_dimensions_.empty()) {
      const int id = new_dimensions_.front();
      new_dimensions_.pop();
      const Group& home = dimension_homes_.at(id);
      if (const auto coordinate = home.find_variable(home.dimension(id).name)) define_variable(home, *coordinate);
    }
    for (const auto& [source, copy] : variables_) copy_values(source, copy);
  }

 private:
  void note_homes(const Group& source) {
    for (const int id : source.dimension_ids()) dimension_homes_.emplace(id, source);
    for (const TypeId id : source.type_ids()) type_homes_.emplace(id, source);
    for (const Group& child : source.groups()) note_homes(child);
  }

  // These three return the counterpart in the target, which they define at first use.

  Group group(const Group& source) {
    if (const auto found = groups_.find(source.id()); found != groups_.end()) return found->second;
    const std::optional<Group> parent = source.parent();
    const Group outer = parent ? group(*parent) : target_.group(0);
    // A type of the outer group's attributes may have led here already.
    if (groups_.contains(source.id())) return groups_.at(source.id());
    Group copy = groups_.emplace(source.id(), parent ? outer.define_group(source.name()) : outer).first->second;
    copy_attributes(source.attributes(), copy.attributes());
    return copy;
  }

  int dimension(int id) {
    if (const auto found = dimensions_.find(id); found != dimensions_.end()) return found->second;
    const Group& home = dimension_homes_.at(id);
    const Dimension source = home.dimension(id);
    new_dimensions_.push(id);
    return dimensions_[id] = group(home).define_dimension(source.name, source.is_unlimited ? unlimited : source.length);
  }

  TypeId type(TypeId id) {
    if (id < TypeId::first_user) return id;
    const Group& home = type_homes_.at(id);
    const Group destination = group(home);
    if (const auto found = types_.find(id); found != types_.end()) return found->second;
    Type source = *home.type(id);
    source.base = type(source.base);
    for (Field& field : source.fields) field.type = type(field.type);
    if (types_.contains(id)) return types_.at(id);
    return types_[id] = define_type(destination, source);
  }

  static TypeId define_type(const Group& home, const Type& type) {
    if (type.kind == TypeKind::sequence) return home.define_sequence(type.name, type.base);
    if (type.kind == TypeKind::opaque) return home.define_opaque(type.name, type.size);
    const TypeId id = type.kind == TypeKind::compound ? home.define_compound(type.name, type.size)
                                                      : home.define_enumeration(type.name, type.base);
    for (const Field& field : type.fields) home.add_field(id, field);
    for (const Enumerator& member : type.members) home.add_member(id, member.name, member.value.data());
    return id;
  }

  void copy_attributes(const Attributes& source, const Attributes& target) {
    for (int index = 0; index < source.size(); ++index) {
      const auto [name, place, value] = source.at(index);
      target.set(name, Elements(target_.use_type(type(value.netcdf_type()->id)), value.data(), value.size()));
    }
  }

  void encode(const std::string& path, const Variable& source, const Variable& copy) const {
    const Encoding encoding = source.encoding();
    if (is_number(source.netcdf_type()->id)) copy.set_byte_order(encoding.byte_order);
    if (source.netcdf_type()->id != TypeId::string) copy.set_filled(source.is_filled());
    const Shape limits = copy.max_shape();
    if (limits.empty()) return;
    Chunking chunking{encoding.chunks.empty() ? copy.encoding().chunks : encoding.chunks, encoding.filters};
    if (choose_) choose_(path, source, chunking);
    for (std::size_t axis = 0; axis < std::min(limits.rank(), chunking.chunks.rank()); ++axis) {
      chunking.chunks[axis] = std::min(chunking.chunks[axis], limits[axis]);
    }
    if (!chunking.chunks.empty()) copy.set_layout(Layout::chunked, chunking.chunks);
    for (const Filter& filter : chunking.filters) copy.add_filter(filter);
  }

  const File& target_;
  const ChunkingChoice& choose_;
  // All by their IDs in the source.
  std::unordered_map<int, Group> dimension_homes_;
  std::unordered_map<TypeId, Group> type_homes_;
  std::unordered_map<int, Group> groups_;
  std::unordered_map<int, int> dimensions_;
  std::unordered_map<TypeId, TypeId> types_;
  /// Those whose coordinate variables have not been looked for.
  std::queue<int> new_dimensions_;
  std::vector<std::pair<Variable, Variable>> variables_;
};

}  // namespace

void copy_values(const Variable& source, const Variable& target) {
  const Shape shape = source.shape();
  if (shape.elements() == 0) return;
  const Shape block = block_for(shape, target);
  Shape origin = Shape::filled(shape.rank(), 0);
  for (bool is_done = false; !is_done;) {
    SmallVector<Slice, 4> slices;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      slices.push_back({origin[axis], std::min(shape[axis], origin[axis] + block[axis])});
    }
    const Selection selection{std::span<const Slice>(slices)};
    const Values values = source.read_values(selection);
    target.write(Source{values.type, values.bytes.data(), values.shape}, selection);
    is_done = true;
    for (std::size_t axis = shape.rank(); is_done && axis-- > 0;) {
      is_done = (origin[axis] += block[axis]) >= shape[axis];
      if (is_done) origin[axis] = 0;
    }
  }
}

void copy_part(const Group& group, const std::optional<Variable>& variable, const File& target,
               const ChunkingChoice& choose) {
  Copier copier(group.group(0), target, choose);
  variable ? copier.define_variable(group, *variable) : copier.define_all(group);
  copier.finish();
}

}  // namespace pentad::netcdf
