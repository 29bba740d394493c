#include "dataset/caller_memory.hpp"

#include <algorithm>
#include <optional>

#include "base/arithmetic.hpp"
#include "base/thread_pool.hpp"
#include "dataset/transfer.hpp"
#include "model/slice.hpp"
#include "model/storage_type.hpp"
#include "objects/file_heap.hpp"

namespace pentad {
namespace {

/// When stored elements are arrays and those in memory are not, the memory's last axes are the arrays'. This gives the
/// memory's type as such arrays, and adds their axes to `axes`.
Datatype as_arrays_like(const Datatype& memory, const Datatype& stored, Shape& axes) {
  const auto* array = stored.as<ArrayType>();
  if (array == nullptr || memory.type_class() == TypeClass::array || memory.type_class() == TypeClass::opaque) {
    return memory;
  }
  axes.append(array->shape);
  return Datatype::array(as_arrays_like(memory, array->element, axes), array->shape);
}

Shape without_ones(const Shape& shape) {
  Shape rest;
  for (const std::uint64_t extent : shape) {
    if (extent != 1) rest.push_back(extent);
  }
  return rest;
}

/// Flat memory suits any selection of its size. Otherwise a mismatch is more likely a transposition than a wish.
template <class Memory>
void require_match(const Memory& memory, const Shape& selected, const Shape& array_axes) {
  if (memory.part == nullptr && array_axes.empty() && memory.shape.rank() == 1 &&
      memory.shape[0] == selected.elements()) {
    return;
  }
  if (memory.part != nullptr && !array_axes.empty()) {
    fail(Errc::invalid_argument, "a selection in memory needs elements that are arrays, as the file's are");
  }
  const Shape held = memory.part != nullptr ? memory.part->shape_in(memory.shape) : memory.shape;
  Shape wanted = selected;
  wanted.append(array_axes);
  if (held == wanted) return;
  const bool may_reshape = memory.part != nullptr || held.rank() <= 1 || wanted.rank() <= 1;
  if (held.elements() != wanted.elements() || !(may_reshape || without_ones(held) == without_ones(wanted))) {
    fail(Errc::invalid_argument, "the data has the shape {}, and the selection {}", to_string(held), to_string(wanted));
  }
}

/// Resizes the target or checks its size, and returns its first element.
std::byte* make_room(const Target& target, const Shape& selected, const Shape& array_axes) {
  if (target.resize == nullptr) {
    require_match(target, selected, array_axes);
    return static_cast<std::byte*>(target.data);
  }
  Shape whole = selected;
  whole.append(array_axes);
  return static_cast<std::byte*>(target.resize(target.data, whole));
}

struct Box {
  std::uint64_t first = 0;
  /// Empty if the elements are dense.
  Shape strides;
};

/// The selected part of memory as a first element and a stride for each axis of the file, if it can be put that way.
std::optional<Box> box_of(const Selection& part, const Shape& shape, const SelectedElements& selected) {
  if (!part.is_only_slices()) return std::nullopt;
  Box box;
  SmallVector<Loop, 4> loops;
  bool is_dense = true;
  std::uint64_t stride = 1;
  std::uint64_t elements = 1;
  for (std::size_t axis = shape.rank(); axis-- > 0; stride *= shape[axis]) {
    const Slice slice = bound_slice(part, axis, shape[axis]);
    const std::uint64_t count = count_of(slice);
    const bool is_one_block = count <= slice.block;
    if (slice.block > 1 && !is_one_block) return std::nullopt;
    box.first += slice.start * stride;
    if (count == 1) continue;
    loops.push_back({.count = count, .memory = (is_one_block ? 1 : slice.step) * stride});
    is_dense &= loops.back().memory == elements;
    elements *= count;
  }
  if (is_dense) return box;
  if (!selected.selection.is_only_slices()) return std::nullopt;
  for (std::size_t axis = 0; axis < selected.extent.rank(); ++axis) {
    const std::uint64_t count = count_of(bound_slice(selected.selection, axis, selected.extent[axis]));
    if (count > 1 && (loops.empty() || loops.back().count != count)) return std::nullopt;
    box.strides.push_back(count > 1 ? loops.back().memory : 0);
    if (count > 1) loops.pop_back();
  }
  return box;
}

/// Calls `visit` with the one part that a selection takes from an array that is all in memory.
void plan_in_memory(const Selection& selection, const Shape& extent, const Shape* strides,
                    FunctionRef<void(const Part&)> visit) {
  plan({selection, extent, ChunkGrid(extent), strides}, [&](const Batch& batch) { visit(batch[0]); });
}

template <class Action>
void naming_the_element(const Shape& shape, const Action& action) {
  try {
    action();
  } catch (ValueError& error) {
    Shape position = shape;
    std::uint64_t rest = error.index;
    for (std::size_t axis = shape.rank(); axis-- > 0; rest /= shape[axis]) position[axis] = rest % shape[axis];
    if (!shape.empty()) error.add_context(fmt::format("element {} of the data", to_string(position)));
    throw;
  }
}

/// Converts all of the input and drops the result, so that a value that does not fit is found before any is written.
void require_fit(const Conversion& conversion, const std::byte* data, std::uint64_t count) {
  const std::uint64_t each = std::max<std::uint64_t>(256 * kib / conversion.from_size(), 1);
  parallel_for(divide_up(count, each), [&](std::size_t share) {
    const std::uint64_t first = share * each;
    const std::uint64_t elements = std::min(each, count - first);
    Buffer scratch(elements * conversion.to_size());
    try {
      conversion.run({data + first * conversion.from_size(), conversion.from_size()},
                     {scratch.data(), conversion.to_size()}, elements);
    } catch (ValueError& error) {
      error.index += first;
      throw;
    }
  });
}

Buffer room_for(std::uint64_t count, const Datatype& type) {
  return Buffer(checked_multiply(count, type.size(), Errc::out_of_range));
}

Buffer convert_source(FileState& file, const Datatype& type, const Conversion& conversion, const Source& source,
                      std::uint64_t count) {
  Buffer stored = room_for(count, type);
  if (count == 0) return stored;
  if (has_gaps(type)) zero_bytes(stored);
  FileHeap heap(file);
  const auto* data = static_cast<const std::byte*>(source.data);
  if (source.part == nullptr) {
    conversion.run({data, conversion.from_size()}, {stored.data(), type.size()}, count, {&heap});
  } else {
    plan_in_memory(*source.part, source.shape, nullptr,
                   [&](const Part& part) { copy_to_memory(part, data, 0, stored.data(), conversion, {&heap}); });
  }
  return stored;
}

}  // namespace

void read_into_target(const SelectedElements& selected, const Target& target,
                      FunctionRef<void(const PlainOutput&)> read) {
  const Shape shape = selected.selection.shape_in(selected.extent);
  Shape array_axes;
  const Datatype type = as_arrays_like(target.type, selected.type, array_axes);
  const Conversion conversion = target.keeps_gaps ? Conversion::skipping_gaps(selected.type, type, target.misfit)
                                                  : Conversion(selected.type, type, target.misfit);
  std::byte* data = make_room(target, shape, array_axes);
  const std::uint64_t count = shape.elements();
  if (count == 0) return;

  if (selected.type.is_plain() && type.is_plain()) {
    if (target.part == nullptr) return naming_the_element(shape, [&] { read({conversion, data}); });
    if (const std::optional<Box> box = box_of(*target.part, target.shape, selected); box && !conversion.can_refuse()) {
      return read({conversion, data + box->first * type.size(), box->strides.empty() ? nullptr : &box->strides});
    }
  }
  Buffer stored = room_for(count, selected.type);
  read({Conversion::copying(selected.type.size()), stored.data()});
  FileHeap heap(selected.file);
  const ConversionContext context{&heap, target.arena};
  naming_the_element(shape, [&] {
    if (target.part == nullptr) {
      return conversion.run({stored.data(), selected.type.size()}, {data, type.size()}, count, context);
    }
    plan_in_memory(*target.part, target.shape, nullptr,
                   [&](const Part& part) { copy_to_chunk(part, stored.data(), data, conversion, context); });
  });
}

void write_from_source(const SelectedElements& selected, const Source& source,
                       FunctionRef<void(const PlainInput&)> write) {
  const Shape shape = selected.selection.shape_in(selected.extent);
  Shape array_axes;
  const Datatype type = as_arrays_like(source.type, selected.type, array_axes);
  const Conversion conversion = Conversion::skipping_gaps(type, selected.type, source.misfit);
  require_match(source, shape, array_axes);
  const std::uint64_t count = shape.elements();
  if (count == 0) return;

  const auto* data = static_cast<const std::byte*>(source.data);
  if (selected.type.is_plain() && type.is_plain()) {
    if (source.part == nullptr) {
      if (conversion.can_refuse()) naming_the_element(shape, [&] { require_fit(conversion, data, count); });
      return write({conversion, data});
    }
    if (const std::optional<Box> box = box_of(*source.part, source.shape, selected); box && !conversion.can_refuse()) {
      return write({conversion, data + box->first * type.size(), box->strides.empty() ? nullptr : &box->strides});
    }
  }
  Buffer stored;
  naming_the_element(shape, [&] { stored = convert_source(selected.file, selected.type, conversion, source, count); });
  write({Conversion::copying(selected.type.size()), stored.data()});
}

void read_resident(const SelectedElements& selected, Bytes elements, const Target& target) {
  read_into_target(selected, target, [&](const PlainOutput& out) {
    plan_in_memory(selected.selection, selected.extent, out.strides,
                   [&](const Part& part) { copy_to_memory(part, elements.data(), 0, out.data, out.conversion); });
  });
}

void read_repeated(const SelectedElements& selected, Bytes element, const Target& target) {
  const Buffer zeros = Buffer::zeroed(element.empty() ? selected.type.size() : 0);
  read_into_target(selected, target, [&](const PlainOutput& out) {
    plan_in_memory(selected.selection, selected.extent, out.strides, [&](const Part& part) {
      fill_memory(part, element.empty() ? zeros.data() : element.data(), out.data, out.conversion);
    });
  });
}

Target fit_target(const SelectedElements& selected, const Target& target, Datatype& type) {
  const Shape shape = selected.selection.shape_in(selected.extent);
  Shape array_axes;
  type = as_arrays_like(target.type, selected.type, array_axes);
  return {.type = type,
          .data = make_room(target, shape, array_axes),
          .shape = target.part != nullptr ? target.shape : shape,
          .part = target.part,
          .arena = target.arena,
          .misfit = target.misfit,
          .keeps_gaps = target.keeps_gaps};
}

Source fit_source(const SelectedElements& selected, const Source& source, Datatype& type) {
  const Shape shape = selected.selection.shape_in(selected.extent);
  Shape array_axes;
  type = as_arrays_like(source.type, selected.type, array_axes);
  require_match(source, shape, array_axes);
  return {type, source.data, source.part != nullptr ? source.shape : shape, source.part, source.misfit};
}

Shape shape_as(const Source& source, const Datatype& type) {
  Shape shape = source.part != nullptr ? source.part->shape_in(source.shape) : source.shape;
  if (type.type_class() != TypeClass::array) return shape;
  Shape array_axes;
  as_arrays_like(source.type, type, array_axes);
  return array_axes.empty() ? shape : detail::outer_axes(shape, array_axes);
}

Buffer to_stored(FileState& file, const Datatype& type, const Source& source) {
  const Shape shape = shape_as(source, type);
  Shape array_axes;
  const Conversion conversion =
      Conversion::skipping_gaps(as_arrays_like(source.type, type, array_axes), type, source.misfit);
  require_match(source, shape, array_axes);
  Buffer stored;
  naming_the_element(shape, [&] { stored = convert_source(file, type, conversion, source, shape.elements()); });
  return stored;
}

}  // namespace pentad
