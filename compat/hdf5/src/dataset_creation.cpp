// From a creation list to a new dataset, and back.

#include "api/handles.hpp"
#include "conversion.hpp"
#include "dataset/new_dataset.hpp"
#include "dataset/transfer.hpp"
#include "datasets.hpp"
#include "filters.hpp"
#include "format/selection_encoding.hpp"
#include "model/selection_forms.hpp"
#include "objects/header_details.hpp"
#include "places.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task create_dataset{&H5E_DATASET_g, &H5E_CANTCREATE_g, "unable to create dataset"};

DatasetOptions options_from(const DatasetCreationList& creation, const Datatype& type, const Space& space) {
  DatasetOptions options{.max_shape = space.max_shape(),
                         .compact = creation.layout == H5D_COMPACT,
                         .null = space.is_null(),
                         .track_order = creation.attribute_order != 0,
                         .is_virtual = creation.layout == H5D_VIRTUAL};
  if (creation.layout == H5D_CHUNKED) {
    require(!creation.chunk.empty() && creation.chunk.rank() == space.shape().rank(),
            "the chunks and the dataspace differ in rank");
    for (std::size_t axis = 0; axis < creation.chunk.rank(); ++axis) {
      require(space.shape()[axis] == 0 || creation.chunk[axis] <= space.max_shape()[axis],
              "a chunk cannot be larger than the maximum shape");
    }
    options.chunks = creation.chunk;
    options.filters = filters_for(creation, type);
  } else {
    require(creation.filters.empty(), "filters can only be used with the chunked layout");
    require(space.shape() == space.max_shape() || options.is_virtual || !creation.segments.empty(),
            "a dataset that can grow needs the chunked layout");
  }
  for (const Segment& segment : creation.segments)
    options.external.push_back({segment.file, segment.offset, segment.size});
  for (const Mapping& mapping : creation.mappings) {
    const Space& target = mapping.in_virtual;
    if (target.selection_type() == H5S_SEL_NONE) continue;
    const Selection in_virtual =
        target.selection_type() == H5S_SEL_ALL ? without_extent({}, target.shape()) : target.selection();
    options.sources.push_back({mapping.file, mapping.dataset, mapping.in_source.selection(), in_virtual});
  }
  return options;
}

/// Writes the fill value everywhere, which is how a dataset gets its space before it gets its data.
void allocate(const Dataset& dataset, const Datatype& type, const OwnedElement* fill) {
  const Shape shape = dataset.shape();
  if (shape.elements() == 0) return;
  Shape slab = shape;
  if (!slab.empty()) {
    constexpr std::uint64_t batch_size = 16 << 20;
    const std::uint64_t chunk = dataset.layout() == Layout::chunked ? dataset.chunks()[0] : 1;
    const std::uint64_t row_size = shape.elements() / shape[0] * type.size();
    slab[0] = std::min(shape[0], chunk * std::max<std::uint64_t>(batch_size / row_size / chunk, 1));
  }
  Buffer values(slab.elements() * type.size());
  fill_elements(values, fill != nullptr ? fill->bytes() : Bytes());
  if (slab.empty()) return dataset.write(Source{.type = type, .data = values.data(), .misfit = Misfit::clamp});
  for (std::uint64_t row = 0; row < shape[0]; row += slab[0]) {
    slab[0] = std::min(slab[0], shape[0] - row);
    dataset.write(Source{.type = type, .data = values.data(), .shape = slab, .misfit = Misfit::clamp},
                  {Slice(row, row + slab[0])});
  }
}

hid_t create(hid_t location, const char* path, hid_t type, hid_t space_id, hid_t link_creation, hid_t creation_list,
             hid_t access) {
  const auto creation = list_or_default<DatasetCreationList>(creation_list);
  const auto element = handle_of<TypeHandle>(type);
  const auto space = space_of(space_id);
  DatasetOptions options = options_from(*creation, element->type, *space);
  std::optional<OwnedElement> fill;
  if (creation->fill) {
    const MutableBytes bytes = fill.emplace(element->type).bytes();
    creation->fill->convert_to(element->type, bytes.data());
    options.fill = Scalar{element->type, {bytes.begin(), bytes.end()}};
  }
  const Place made = create_at(Place(location), path, link_creation, *creation, [&](FileState& file) {
    ObjectHeader header = new_dataset_header(file, element_for(file, *element), space->shape(), options);
    if (creation->fill_time != H5D_FILL_TIME_IFSET || creation->is_fill_undefined) {
      record_fill_settings(
          header, file.transaction.widths(),
          {.time = static_cast<format::FillTime>(creation->fill_time), .is_undefined = creation->is_fill_undefined});
    }
    return header;
  });
  if (creation->allocation == H5D_ALLOC_TIME_EARLY && !options.is_virtual && options.external.empty())
    allocate(made.object().as_dataset(), element->type, fill ? &*fill : nullptr);
  return made.open(access);
}

/// A file does not record the extent of a source, so this is the least that holds the selection.
Space source_space(const Selection& selection, const Space& in_virtual) {
  const std::size_t rank = format::rank_of(selection);
  if (rank == 0) return {};
  Space space(Shape::filled(rank, 0), Shape::filled(rank, 0));
  space.select(selection);
  Shape extent = in_virtual.selected() > 0 ? space.bounds().second : space.shape();
  for (std::uint64_t& length : extent) length = length == unlimited ? 0 : length + 1;
  space.set_extent({extent, extent});
  return space;
}

void describe_fill(const Dataset& dataset, DatasetCreationList& creation) {
  Handles::call(dataset, [&] {
    StoredObject& stored = Handles::object(dataset);
    const FillRecord record = fill_record_of(stored);
    if (record.settings) {
      creation.allocation = static_cast<H5D_alloc_time_t>(record.settings->allocation);
      creation.fill_time = static_cast<H5D_fill_time_t>(record.settings->time);
      creation.is_fill_undefined = record.settings->is_undefined;
    }
    if (record.value.size() != stored.element().type.size()) return;
    auto fill = std::make_shared<OwnedElement>(memory_form(stored.element().type));
    read_resident({stored.file(), stored.element().type, {}, {}}, record.value,
                  {.type = fill->type(), .data = fill->bytes().data(), .misfit = Misfit::clamp});
    creation.fill = std::move(fill);
  });
}

}  // namespace

ElementType element_for(FileState& file, const TypeHandle& type) {
  if (type.named && &Handles::object(*type.named).file() == &file) return Handles::element_for(file, *type.named);
  return {stored_form(type.type, file.transaction.widths().offset)};
}

extern "C" {

hid_t H5Dcreate2(hid_t location, const char* path, hid_t type, hid_t space, hid_t link_creation, hid_t creation,
                 hid_t access) {
  return api(create_dataset,
             [&] { return create(location, name_from(path).data(), type, space, link_creation, creation, access); });
}

hid_t H5Dcreate1(hid_t location, const char* path, hid_t type, hid_t space, hid_t creation) {
  return H5Dcreate2(location, path, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

hid_t H5Dcreate_anon(hid_t location, hid_t type, hid_t space, hid_t creation, hid_t access) {
  return api(create_dataset, [&] { return create(location, nullptr, type, space, H5P_DEFAULT, creation, access); });
}

hid_t H5Dget_create_plist(hid_t id) {
  return api(inspect_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(id);
    const Dataset& dataset = handle->dataset;
    DatasetCreationList creation;
    describe_creation(dataset, creation);
    describe_fill(dataset, creation);
    creation.layout = static_cast<H5D_layout_t>(dataset.layout());
    creation.chunk = dataset.chunks();
    creation.filters = dataset.filters();
    for (const ExternalSegment& segment : dataset.external_segments())
      creation.segments.push_back({segment.file, segment.offset, segment.size});
    const Space extent = creation.layout == H5D_VIRTUAL ? handle->space() : Space();
    for (const VirtualSource& source : dataset.virtual_sources()) {
      Space in_virtual = extent;
      in_virtual.select(source.in_virtual);
      creation.mappings.push_back(
          {source.file, source.dataset, source_space(source.in_source, in_virtual), in_virtual});
    }
    return add_list(creation);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
