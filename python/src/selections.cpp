#include "selections.hpp"

#include <algorithm>

#include "bindings.hpp"
#include "errors.hpp"
#include "model/selection_forms.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"
#include "references.hpp"

namespace pentad::python {
namespace {

const Selection& region_of(const Reference& reference) {
  if (!reference.region) raise(PyExc_ValueError, "the reference points to no region");
  return *reference.region;
}

/// `endless` lists the axes whose slices follow the extent as it grows, as their starts and steps. A key of `None`
/// takes all, whatever the extent turns out to be.
Space select(nb::handle extents, nb::handle key, const nb::dict& endless) {
  const Shape extent = shape_from(extents);
  if (key.is_none()) return {{}, extent};
  const Index index(key, extent);
  Selection selection = listed_as_region(index.selection(), extent);
  if (!index.is_straight() || (!selection.is_only_slices() && selection.as_region() == nullptr)) {
    raise(PyExc_ValueError, "a virtual dataset maps elements in rising order, so steps and lists must rise");
  }
  if (!selection.is_only_slices()) {
    if (!endless.empty()) raise(PyExc_ValueError, "an unlimited slice cannot be combined with a list");
    return {std::move(selection), extent};
  }
  Slices slices(selection.slices());
  for (const auto& [axis, numbers] : endless) {
    const Shape start_and_step = shape_from(numbers);
    slices[nb::cast<std::size_t>(axis)] = {start_and_step[0], Slice::end, start_and_step[1]};
  }
  return {Selection(slices), extent};
}

void lower_to_starts(const SpanTree& tree, std::size_t axis, Shape& first) {
  first[axis] = std::min(first[axis], tree.spans[0].start);
  for (const SpanTree::Span& span : tree.spans) {
    if (span.below) lower_to_starts(*span.below, axis + 1, first);
  }
}

/// The first and last index on each axis.
nb::object bounds_of(const Space& space) {
  if (space.selection.shape_in(space.extent).elements() == 0) return nb::none();
  Shape first = space.extent;
  Shape last;
  if (const SpanTree* tree = space.selection.as_region()) {
    lower_to_starts(*tree, 0, first);
    for (const std::uint64_t bound : tree->bounds) last.push_back(bound - 1);
  } else {
    for (const Slice& slice : bound_slices(space.selection, space.extent)) {
      first[last.rank()] = slice.start;
      last.push_back(index_at(slice, count_of(slice) - 1));
    }
  }
  return nb::make_tuple(shape_to_python(first), shape_to_python(last));
}

}  // namespace

Index index_into(const Dataset& dataset, nb::handle key, const Shape& extent) {
  const nb::handle alone =
      PyTuple_Check(key.ptr()) && PyTuple_GET_SIZE(key.ptr()) == 1 ? PyTuple_GET_ITEM(key.ptr(), 0) : key;
  if (!alone.type().is(nb::type<RegionReference>())) return {key, extent};
  const auto& reference = nb::cast<const RegionReference&>(alone);
  if (reference.address != dataset.address())
    raise(PyExc_ValueError, "the region reference must point to this dataset");
  return {region_of(reference), extent};
}

bool names_fields(nb::handle key) {
  if (!PyTuple_Check(key.ptr())) return PyUnicode_Check(key.ptr());
  return std::any_of(&PyTuple_GET_ITEM(key.ptr(), 0), &PyTuple_GET_ITEM(key.ptr(), 0) + PyTuple_GET_SIZE(key.ptr()),
                     [](PyObject* item) { return PyUnicode_Check(item); });
}

void bind_selections(nb::module_& module) {
  nb::class_<Space>(module, "Space", "A shape and part of it: one side of a virtual dataset's mapping.")
      .def_prop_ro("shape", [](const Space& self) { return shape_to_python(self.extent); })
      .def_prop_ro("array_shape",
                   [](const Space& self) { return shape_to_python(self.selection.shape_in(self.extent)); })
      .def_prop_ro(
          "is_endless",
          [](const Space& self) { return std::ranges::count(self.selection.slices(), Slice::end, &Slice::stop) > 0; })
      .def("get_select_npoints", [](const Space& self) { return self.selection.shape_in(self.extent).elements(); })
      .def("get_select_bounds", bounds_of)
      .def("__deepcopy__", [](nb::object self, nb::handle /*memo*/) { return self; });
  module.def("select", select, nb::arg(), nb::arg().none(), nb::arg());
  module.def("region_shape", [](const Reference& reference, nb::handle extents) {
    return shape_to_python(Index(region_of(reference), shape_from(extents)).shape());
  });
}

}  // namespace pentad::python
