#include "pentad/netcdf/copy.hpp"

#include <algorithm>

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

void copy_attributes(const Attributes& source, const Attributes& target) {
  for (int index = 0; index < source.size(); ++index) {
    const Attribute attribute = source.at(index);
    target.set(attribute.name, attribute.value);
  }
}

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

void copy_classic(const File& source, const File& target, const std::function<void(const Variable&)>& encode) {
  if (is_hdf5(source.format())) refuse(Rule::invalid, "the source is not a classic file");
  std::vector<int> dimension_ids;
  for (const int id : source.dimension_ids()) {
    const Dimension dimension = source.dimension(id);
    dimension_ids.push_back(
        target.define_dimension(dimension.name, dimension.is_unlimited ? unlimited : dimension.length));
  }
  copy_attributes(source.attributes(), target.attributes());
  std::vector<Variable> copies;
  for (int id = 0; id < source.variable_count(); ++id) {
    const Variable variable = source.variable(id);
    std::vector<int> axes = variable.dimension_ids();
    for (int& axis : axes) axis = dimension_ids[static_cast<std::size_t>(axis)];
    copies.push_back(target.define_variable(variable.name(), variable.netcdf_type()->id, axes));
    copy_attributes(variable.attributes(), copies.back().attributes());
    if (encode) encode(copies.back());
  }
  for (int id = 0; const Variable& copy : copies) copy_values(source.variable(id++), copy);
}

}  // namespace pentad::netcdf
