#include <algorithm>

#include "base/arithmetic.hpp"
#include "convert/conversion.hpp"
#include "netcdf/encoding.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

/// The slices of a write, with a stop on every axis, and the shape that they need.
struct Reach {
  Selection selection;
  Shape shape;
};

Reach reach_of(const VariableNode& variable, const Selection& selection, const Shape& data) {
  Reach reach{selection, variable.shape()};
  const std::size_t rank = reach.shape.rank();
  if (!selection.is_only_slices() || selection.slices().size() > rank) return reach;
  SmallVector<Slice, 4> slices(selection.slices());
  slices.resize(rank);
  const bool has_all_axes = std::cmp_equal(std::ranges::count(slices, true, &Slice::keeps_axis), data.rank());
  for (std::size_t axis = 0, data_axis = 0; axis < rank; data_axis += slices[axis++].keeps_axis ? 1 : 0) {
    Slice& slice = slices[axis];
    if (!variable.dimensions[axis]->is_unlimited) continue;
    if (slice.stop == Slice::end) {
      const bool follows_data = has_all_axes && slice.block == 1 && data[data_axis] > 0;
      slice.stop = follows_data ? slice.start + (data[data_axis] - 1) * slice.step + 1 : reach.shape[axis];
    }
    reach.shape[axis] = slice.stop;
  }
  reach.selection = Selection(std::span<const Slice>(slices));
  return reach;
}

Buffer quantized(FileNode& file, VariableNode& variable, const Source& source) {
  if (source.part != nullptr) fail(Errc::unsupported, "it is quantized, so it cannot be written from part of an array");
  const std::size_t count = source.shape.elements();
  const Datatype& type = variable.type->memory;
  Buffer elements(checked_multiply(count, type.size(), Errc::out_of_range));
  Conversion(source.type, type, source.misfit)
      .run({static_cast<const std::byte*>(source.data), source.type.size()}, {elements.data(), type.size()}, count);
  quantize(variable.encoding.quantization, elements, file.fill_value(variable));
  return elements;
}

/// The HDF5 engine names the file and the dataset by itself.
template <class Action>
void naming(const FileNode& file, const VariableNode& variable, const Action& action) {
  try {
    action();
  } catch (pentad::Error& error) {
    if (!std::string_view(error.what()).starts_with(file.name)) error.add_context(file.name + ": " + variable.name);
    throw;
  }
}

}  // namespace

int Variable::id() const noexcept { return node_->id; }
const TypePtr& Variable::netcdf_type() const noexcept { return node_->type; }
Datatype Variable::type() const { return node_->type->memory; }
const std::vector<int>& Variable::dimension_ids() const noexcept { return node_->dimension_ids; }
Attributes Variable::attributes() const { return {file_, node_->attributes}; }

std::string Variable::name() const {
  const auto lock = inspect(*file_);
  return node_->name;
}

void Variable::rename(std::string_view name) const {
  const auto lock = redefine(*file_);
  node_->group->variables.rename(*node_, free_member_name(*node_->group, name));
}

Shape Variable::shape() const {
  const auto lock = inspect(*file_);
  return node_->shape();
}

Shape Variable::max_shape() const {
  Shape limits;
  for (const DimensionNode* axis : node_->dimensions) limits.push_back(axis->is_unlimited ? unlimited : axis->length);
  return limits;
}

Elements Variable::fill_value() const {
  const auto lock = inspect(*file_);
  return file_->fill_value(*node_);
}

bool Variable::is_filled() const {
  const auto lock = inspect(*file_);
  return file_->loaded(*node_).is_filled;
}

std::optional<Dataset> Variable::dataset() const {
  const auto lock = inspect(*file_);
  return node_->is_stored ? file_->backend->dataset(*node_) : std::nullopt;
}

void Variable::read_into(const Target& memory, const Selection& selection) const {
  const auto read = [&] {
    naming(*file_, *node_, [&] {
      const Shape selected = selection.shape_in(node_->shape());
      if (selected.elements() > 0) return file_->backend->read(*node_, memory, selection);
      if (memory.part == nullptr) make_room(memory, selected);
    });
  };
  {
    const auto lock = inspect(*file_);
    if (!file_->has_changed && file_->backend->is_readable(*node_)) return read();
  }
  const auto lock = exclude(*file_);
  file_->commit();
  file_->backend->make_readable(*node_);
  read();
}

void Variable::write(const Input& data, const Selection& selection) const {
  const Source& source = data.get();
  const auto lock = exclude(*file_);
  require_writable(*file_);
  file_->commit();
  naming(*file_, file_->loaded(*node_), [&] {
    const Shape given = source.part != nullptr ? source.part->shape_in(source.shape) : source.shape;
    const Reach reach = reach_of(*node_, selection, given);
    const Shape selected = reach.selection.shape_in(reach.shape);
    detail::require_room(given, selected);
    if (selected.elements() == 0) return;
    node_->is_written = true;
    if (node_->encoding.quantization.method == Quantizer::none) {
      return file_->backend->write(*node_, source, reach.selection, reach.shape);
    }
    const Buffer elements = quantized(*file_, *node_, source);
    file_->backend->write(*node_, {node_->type->memory, elements.data(), source.shape}, reach.selection, reach.shape);
  });
}

}  // namespace pentad::netcdf
