#include "index.hpp"

#include <algorithm>
#include <span>

#include "arrays.hpp"
#include "errors.hpp"
#include "model/selection_forms.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

constinit Imported multi_block_slice("pentad._selections", "MultiBlockSlice");

std::span<PyObject* const> items_of(const nb::handle& key, PyObject* const& alone) {
  if (!PyTuple_Check(key.ptr())) return {&alone, 1};
  return {&PyTuple_GET_ITEM(key.ptr(), 0), static_cast<std::size_t>(PyTuple_GET_SIZE(key.ptr()))};
}

bool is_one_index(PyObject* item) {
  if (PyLong_Check(item)) return true;
  return PyArray_Check(item) ? PyArray_NDIM(as_array(item)) == 0 : PyIndex_Check(item) != 0;
}

std::uint64_t position_of(std::int64_t index, std::size_t axis, std::uint64_t extent) {
  const std::uint64_t position = static_cast<std::uint64_t>(index) + (index < 0 ? extent : 0);
  if (position >= extent) {
    raise(PyExc_IndexError, "index {} is out of range for axis {}, whose length is {}", index, axis, extent);
  }
  return position;
}

std::uint64_t position_of(PyObject* item, std::size_t axis, std::uint64_t extent) {
  const Py_ssize_t index = PyNumber_AsSsize_t(item, PyExc_IndexError);
  if (index == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return position_of(index, axis, extent);
}

nb::object contiguous(nb::handle array, int type) {
  return checked(PyArray_FROM_OTF(array.ptr(), type, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST));
}

/// The indices that a list, or a mask of one axis, stands for.
std::vector<std::uint64_t> list_of(PyObject* item, std::size_t axis, std::uint64_t extent) {
  const nb::object given = checked(PyArray_FROM_O(item));
  const Shape shape = shape_of(given);
  if (shape.rank() == 0) raise(PyExc_TypeError, "{} cannot be an index", nb::repr(item).c_str());
  if (shape.rank() > 1) raise(PyExc_TypeError, "a list of indices has one axis, not the shape {}", to_string(shape));
  std::vector<std::uint64_t> indices;
  if (PyArray_ISBOOL(as_array(given))) {
    if (shape[0] != extent) raise(PyExc_TypeError, "a mask of {} does not suit an axis of {}", shape[0], extent);
    const nb::object mask = contiguous(given, NPY_BOOL);
    for (std::uint64_t index = 0; index < extent; ++index) {
      if (data_of(mask)[index] != std::byte{0}) indices.push_back(index);
    }
  } else if (PyArray_ISINTEGER(as_array(given)) || shape[0] == 0) {
    const nb::object numbers = contiguous(given, NPY_INT64);
    const bool is_unsigned = PyArray_ISUNSIGNED(as_array(given));
    indices.reserve(shape[0]);
    for (const std::int64_t index : std::span(reinterpret_cast<const std::int64_t*>(data_of(numbers)), shape[0])) {
      indices.push_back(position_of(is_unsigned && index < 0 ? NPY_MAX_INT64 : index, axis, extent));
    }
  } else {
    raise(PyExc_TypeError, "a list of indices holds integers or booleans, not {}",
          nb::str(dtype_of_array(given)).c_str());
  }
  return indices;
}

Slice blocks_of(nb::handle slice, std::uint64_t extent) {
  const Shape numbers = shape_from(slice.attr("indices")(extent));
  return Slice::blocks(numbers[0], numbers[1], numbers[2], numbers[3]);
}

bool are_same(const SpanTree* a, const SpanTree* b) {
  return a == b || std::ranges::equal(a->spans, b->spans, [](const SpanTree::Span& x, const SpanTree::Span& y) {
           return x.start == y.start && x.stop == y.stop && are_same(x.below.get(), y.below.get());
         });
}

/// A region's extent on each axis, if it takes the same indices on one axis whatever those on the others.
std::optional<Shape> grid_shape(const SpanTree& region) {
  Shape shape;
  for (const SpanTree* level = &region; level != nullptr; level = level->spans[0].below.get()) {
    shape.push_back(0);
    for (const SpanTree::Span& span : level->spans) {
      if (!are_same(span.below.get(), level->spans[0].below.get())) return std::nullopt;
      shape.back() += span.stop - span.start;
    }
  }
  return shape;
}

}  // namespace

Index::Index(nb::handle key, const Shape& extent) {
  PyObject* const alone = key.ptr();
  const std::span<PyObject* const> items = items_of(key, alone);
  if (items.size() == 1 && select_masked(items[0], extent)) return;

  const auto takes_axis = [](PyObject* item) { return item != Py_Ellipsis && item != Py_None; };
  const auto taken = static_cast<std::size_t>(std::ranges::count_if(items, takes_axis));
  if (taken > extent.rank()) raise(PyExc_ValueError, "{} indices are too many for {} axes", taken, extent.rank());

  Slices slices;
  std::optional<Selection::IndexList> list;
  const auto take_whole = [&](std::size_t count) {
    for (; count > 0; --count) {
      add_axis(extent[slices.size()]);
      slices.push_back({0, shape_.back()});
    }
  };
  for (PyObject* item : items) {
    const std::size_t axis = slices.size();
    if (item == Py_None) {
      add_axis(1, Turn::inserted);
    } else if (item == Py_Ellipsis) {
      if (std::exchange(has_ellipsis_, true)) raise(PyExc_ValueError, "an index can have only one ellipsis");
      take_whole(extent.rank() - taken);
    } else if (PySlice_Check(item)) {
      slices.push_back(range_of(item, extent[axis]));
    } else if (is_one_index(item)) {
      slices.push_back(position_of(item, axis, extent[axis]));
    } else if (nb::isinstance(item, multi_block_slice.get())) {
      slices.push_back(blocks_of(item, extent[axis]));
      add_axis(count_of(bound_slice(slices.back(), axis, extent[axis])));
    } else {
      std::vector<std::uint64_t> indices = list_of(item, axis, extent[axis]);
      if (list) raise(PyExc_TypeError, "only one axis can be indexed with a list or a mask");
      add_axis(indices.size());
      slices.push_back({0, extent[axis]});
      list = {axis, std::move(indices)};
    }
  }
  take_whole(extent.rank() - slices.size());
  selection_ = Selection(slices);
  if (list) selection_ = selection_.along(list->axis, std::move(list->indices));
}

Index::Index(Selection region, const Shape& extent) : selection_(std::move(region)) {
  if (selection_.is_only_slices()) {
    Slices slices = bound_slices(selection_, extent);
    for (Slice& slice : slices) slice.keeps_axis = true;
    selection_ = Selection(slices);
  }
  Shape shape = selection_.shape_in(extent);
  if (shape.elements() == 0) {
    shape = Shape::filled(std::max<std::size_t>(extent.rank(), 1), 0);
  } else if (const SpanTree* tree = selection_.as_region()) {
    shape = grid_shape(*tree).value_or(shape);
  }
  for (const std::uint64_t length : shape) add_axis(length);
}

bool Index::select_masked(nb::handle mask, const Shape& extent) {
  if (!PyArray_Check(mask.ptr()) || !PyArray_ISBOOL(as_array(mask)) || PyArray_NDIM(as_array(mask)) < 2) return false;
  if (shape_of(mask) != extent) {
    raise(PyExc_TypeError, "a mask of the shape {} does not suit {}", to_string(shape_of(mask)), to_string(extent));
  }
  const nb::object flags = contiguous(mask, NPY_BOOL);
  const std::byte* flag = data_of(flags);
  std::vector<std::uint64_t> coordinates;
  coordinates.reserve(PyArray_CountNonzero(as_array(flags)) * extent.rank());
  Shape position = Shape::filled(extent.rank(), 0);
  for (std::uint64_t left = extent.elements(); left > 0; --left) {
    if (*flag++ != std::byte{0}) coordinates.insert(coordinates.end(), position.begin(), position.end());
    for (std::size_t axis = extent.rank(); axis-- > 0; position[axis] = 0) {
      if (++position[axis] < extent[axis]) break;
    }
  }
  add_axis(coordinates.size() / extent.rank());
  selection_ = Selection::points(extent.rank(), std::move(coordinates));
  return true;
}

Slice Index::range_of(nb::handle slice, std::uint64_t extent) {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice.ptr(), &start, &stop, &step) < 0) throw nb::python_error();
  const auto length = static_cast<Py_ssize_t>(std::min<std::uint64_t>(extent, PY_SSIZE_T_MAX));
  const Py_ssize_t count = PySlice_AdjustIndices(length, &start, &stop, step);
  add_axis(count, step < 0 && count > 1 ? Turn::reversed : Turn::kept);
  if (count == 0) return {0, 0};
  const Py_ssize_t last = start + (count - 1) * step;
  return {std::min(start, last), std::max(start, last) + 1, count > 1 ? std::abs(step) : 1};
}

void Index::add_axis(std::uint64_t length, Turn turn) {
  if (turn != Turn::inserted) shape_.push_back(length);
  turns_.push_back(turn);
  has_turns_ |= turn != Turn::kept;
}

Shape Index::result_shape() const {
  Shape result;
  std::size_t axis = 0;
  for (const Turn turn : turns_) result.push_back(turn == Turn::inserted ? 1 : shape_[axis++]);
  return result;
}

nb::object Index::turned(nb::handle array, nb::handle for_inserted) const {
  nb::list key;
  for (const Turn turn : turns_) {
    if (turn == Turn::inserted) {
      key.append(for_inserted);
    } else {
      key.append(checked(PySlice_New(nullptr, nullptr, nb::int_(turn == Turn::reversed ? -1 : 1).ptr())));
    }
  }
  key.append(nb::ellipsis());
  return array[nb::tuple(key)];
}

nb::object Index::to_result(nb::object array) const {
  return has_turns_ ? turned(array, nb::none()) : std::move(array);
}
nb::object Index::from_result(nb::object array) const {
  return has_turns_ ? turned(array, nb::int_(0)) : std::move(array);
}

Selection listed_as_region(const Selection& selection, const Shape& extent) {
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    const std::vector<std::uint64_t>* indices = selection.indices_along(axis);
    if (indices == nullptr || std::ranges::adjacent_find(*indices, std::greater_equal()) != indices->end()) continue;
    Slices slices(selection.slices());
    Region region;
    for (const std::uint64_t index : *indices) {
      slices[axis] = {index, index + 1};
      region |= Region(slices);
    }
    return region;
  }
  return selection;
}

}  // namespace pentad::python
