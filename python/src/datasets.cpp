#include <algorithm>

#include "api/whereabouts.hpp"
#include "errors.hpp"
#include "filters/registry.hpp"
#include "model/span_tree.hpp"
#include "pentad/scales.hpp"
#include "references.hpp"
#include "selections.hpp"

// What a dataset is and how it is stored.
namespace pentad::python {
namespace {

/// Runs `action` on the dataset, without Python's lock.
template <class Action>
auto with_dataset(const Handle& self, const Action& action) {
  const auto opened = self.opened();
  return unlocked([&] { return action(opened->dataset()); });
}

nb::object shape(const Handle& self) {
  const std::optional<Shape> extent = self.opened()->shape();
  return extent ? shape_to_python(*extent) : nb::none();
}

nb::object max_shape(const Handle& self) {
  return shape_to_python(with_dataset(self, [](const Dataset& dataset) { return dataset.max_shape(); }));
}

void resize(const Handle& self, nb::handle extents) {
  const Shape shape = shape_from(extents);
  with_dataset(self, [&](const Dataset& dataset) { dataset.resize(shape); });
}

nb::list filters(const Handle& self) {
  nb::list stages;
  for (const Filter& filter : self.opened()->dataset().filters()) {
    nb::list parameters;
    for (const std::uint32_t number : filter.parameters) parameters.append(number);
    // Files do not record the names of the format's own filters.
    const std::string name = filter.name.empty() && is_built_in_filter(filter.id) ? filter_label(filter) : filter.name;
    stages.append(nb::make_tuple(filter.id, nb::tuple(parameters), filter.optional, path_to_python(name)));
  }
  return stages;
}

nb::list external_segments(const Handle& self) {
  nb::list segments;
  for (const ExternalSegment& segment : self.opened()->dataset().external_segments()) {
    segments.append(nb::make_tuple(path_to_python(segment.file), segment.offset, segment.size));
  }
  return segments;
}

/// The file does not record a source's shape, so this is the least that holds the selection.
Space source_space(const Selection& selection, const Space& in_virtual) {
  if (const SpanTree* tree = selection.as_region()) return {selection, tree->bounds};
  if (selection.slices().empty()) return {selection, in_virtual.selection.shape_in(in_virtual.extent)};
  Shape extent;
  for (const Slice& slice : selection.slices())
    extent.push_back(slice.stop == Slice::end ? slice.start + 1 : slice.stop);
  return {selection, extent};
}

nb::list virtual_sources(const Handle& self) {
  const Shape extent = self.opened()->shape().value_or(Shape());
  nb::list mappings;
  for (const VirtualSource& source :
       with_dataset(self, [](const Dataset& dataset) { return dataset.virtual_sources(); })) {
    const Space in_virtual{source.in_virtual, extent};
    mappings.append(nb::make_tuple(Space(in_virtual), path_to_python(source.file), name_to_python(source.dataset),
                                   source_space(source.in_source, in_virtual)));
  }
  return mappings;
}

RegionReference region_reference(const Handle& self, nb::handle key) {
  const Shape extent = self.opened()->shape().value_or(Shape());
  const Index index(key, extent);
  if (!index.is_straight()) raise(PyExc_ValueError, "a region cannot run backwards or add axes");
  return {with_dataset(
      self, [&](const Dataset& dataset) { return dataset.reference(listed_as_region(index.selection(), extent)); })};
}

nb::object chunk_to_python(const ChunkInfo& chunk) {
  return nb::make_tuple(shape_to_python(chunk.origin), chunk.filter_mask, chunk.offset, chunk.size);
}

nb::list stored_chunks(const Handle& self, std::size_t first, std::size_t most) {
  const auto all = self.opened()->chunks();
  nb::list chunks;
  for (std::size_t index = first; index < all->size() && index - first < most; ++index) {
    chunks.append(chunk_to_python((*all)[index]));
  }
  return chunks;
}

nb::object stored_chunk(const Handle& self, nb::handle offsets) {
  const Shape origin = shape_from(offsets);
  const auto chunk = with_dataset(self, [&](const Dataset& dataset) { return dataset.stored_chunk(origin); });
  return chunk ? chunk_to_python(*chunk) : nb::none();
}

nb::tuple read_raw_chunk(const Handle& self, nb::handle offsets) {
  const Shape origin = shape_from(offsets);
  const auto chunk = with_dataset(self, [&](const Dataset& dataset) { return dataset.read_raw_chunk(origin); });
  if (!chunk) raise(PyExc_RuntimeError, "the chunk at {} has never been written", to_string(origin));
  return nb::make_tuple(chunk->filter_mask, nb::bytes(chunk->bytes.data(), chunk->bytes.size()));
}

void write_raw_chunk(const Handle& self, nb::handle offsets, nb::handle data, std::uint32_t filter_mask) {
  const Shape origin = shape_from(offsets);
  const nb::object view = checked(PyMemoryView_GetContiguous(data.ptr(), PyBUF_READ, 'C'));
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  const Bytes bytes(static_cast<const std::byte*>(buffer.buf), buffer.len);
  with_dataset(self, [&](const Dataset& dataset) { dataset.write_raw_chunk(origin, bytes, filter_mask); });
}

nb::object offset(const Handle& self) {
  const std::optional<std::uint64_t> found = with_dataset(self, data_offset);
  return found ? nb::cast(*found) : nb::none();
}

nb::list scales(const Handle& self, std::size_t axis) {
  nb::list found;
  for (const Object& scale : with_dataset(self, [&](const Dataset& dataset) { return scales_of(dataset, axis); })) {
    found.append(to_python(scale, *self.opened()));
  }
  return found;
}

void set_scale_attached(const Handle& self, std::size_t axis, const Handle& scale, bool attached) {
  const auto other = scale.opened();
  with_dataset(self, [&](const Dataset& dataset) {
    attached ? attach_scale(dataset, axis, other->dataset()) : detach_scale(dataset, axis, other->dataset());
  });
}

void name_scale(const Handle& self, nb::handle name) {
  const std::string_view text = name_from(name);
  with_dataset(self, [&](const Dataset& dataset) { make_scale(dataset, text); });
}

nb::object label(const Handle& self, std::size_t axis) {
  return name_to_python(with_dataset(self, [&](const Dataset& dataset) { return axis_label(dataset, axis); }));
}

void set_label(const Handle& self, std::size_t axis, nb::handle label) {
  const std::string_view text = name_from(label);
  with_dataset(self, [&](const Dataset& dataset) { set_axis_label(dataset, axis, text); });
}

}  // namespace

void bind_datasets(HandleClass& handle) {
  handle.def("_shape", shape)
      .def("_max_shape", max_shape)
      .def("_resize", resize)
      .def("_is_virtual",
           [](const Handle& self) { return self.opened()->dataset().layout() == Layout::virtual_sources; })
      .def("_chunks", [](const Handle& self) { return shape_to_python(self.opened()->dataset().chunks()); })
      .def("_pipeline", filters)
      .def("_external_segments", external_segments)
      .def("_virtual_sources", virtual_sources)
      .def("_region_reference", region_reference)
      .def("_stored_size",
           [](const Handle& self) {
             return with_dataset(self, [](const Dataset& dataset) { return dataset.stored_size(); });
           })
      .def("_offset", offset)
      .def("_stored_chunk_count", [](const Handle& self) { return self.opened()->chunks()->size(); })
      .def("_stored_chunks", stored_chunks)
      .def("_stored_chunk", stored_chunk)
      .def("_read_raw_chunk", read_raw_chunk)
      .def("_write_raw_chunk", write_raw_chunk)
      .def("_make_scale", name_scale)
      .def("_is_scale", [](const Handle& self) { return with_dataset(self, is_scale); })
      .def("_scale_name",
           [](const Handle& self) { return name_to_python(with_dataset(self, scale_name).value_or("")); })
      .def("_scales", scales)
      .def("_set_scale_attached", set_scale_attached)
      .def("_label", label)
      .def("_set_label", set_label);
}

}  // namespace pentad::python
