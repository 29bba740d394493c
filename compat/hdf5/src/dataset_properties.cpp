// How a new dataset is laid out and filled.

#include <algorithm>

#include "conversion.hpp"
#include "lists.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

std::shared_ptr<const DatasetCreationList> creation_of(hid_t list) {
  return list_or_default<DatasetCreationList>(list);
}

std::shared_ptr<const Mapping> mapping_of(hid_t list, std::size_t index) {
  const auto creation = creation_of(list);
  require(index < creation->mappings.size(), "there is no such mapping");
  return {creation, &creation->mappings[index]};
}

}  // namespace

extern "C" {

herr_t H5Pset_layout(hid_t list, H5D_layout_t layout) {
  return api([&] {
    require(layout >= H5D_COMPACT && layout < H5D_NLAYOUTS, "there is no such layout");
    list_of<DatasetCreationList>(list)->layout = layout;
  });
}
H5D_layout_t H5Pget_layout(hid_t list) {
  return api([&] { return creation_of(list)->layout; });
}

herr_t H5Pset_chunk(hid_t list, int rank, const hsize_t* shape) {
  return api([&] {
    require(rank > 0 && rank <= H5S_MAX_RANK, "a chunk has 1 to 32 axes");
    const Shape chunk(std::span(&given(shape), static_cast<std::size_t>(rank)));
    require(std::ranges::count(chunk, 0) == 0, "all chunk dimensions must be positive");
    const auto creation = list_of<DatasetCreationList>(list);
    creation->chunk = chunk;
    creation->layout = H5D_CHUNKED;
  });
}
int H5Pget_chunk(hid_t list, int room, hsize_t* shape) {
  return api([&] {
    const auto creation = creation_of(list);
    require(creation->layout == H5D_CHUNKED, "the layout is not chunked");
    const int rank = static_cast<int>(creation->chunk.rank());
    if (shape != nullptr) std::copy_n(creation->chunk.begin(), std::min(rank, room), shape);
    return rank;
  });
}

herr_t H5Pset_chunk_opts(hid_t list, unsigned options) {
  return set_property(list, &DatasetCreationList::chunk_options, options);
}
herr_t H5Pget_chunk_opts(hid_t list, unsigned* options) {
  return get_property(list, &DatasetCreationList::chunk_options, options);
}

herr_t H5Pset_dset_no_attrs_hint(hid_t list, bool expects_none) {
  return set_property(list, &DatasetCreationList::expects_no_attributes, expects_none);
}
herr_t H5Pget_dset_no_attrs_hint(hid_t list, bool* expects_none) {
  return get_property(list, &DatasetCreationList::expects_no_attributes, expects_none);
}

herr_t H5Pset_fill_time(hid_t list, H5D_fill_time_t time) {
  return set_property(list, &DatasetCreationList::fill_time, time);
}
herr_t H5Pget_fill_time(hid_t list, H5D_fill_time_t* time) {
  return get_property(list, &DatasetCreationList::fill_time, time);
}

herr_t H5Pset_alloc_time(hid_t list, H5D_alloc_time_t time) {
  return set_property(list, &DatasetCreationList::allocation, time);
}
herr_t H5Pget_alloc_time(hid_t list, H5D_alloc_time_t* time) {
  return api([&] {
    const auto creation = creation_of(list);
    constexpr std::array usual{H5D_ALLOC_TIME_EARLY, H5D_ALLOC_TIME_LATE, H5D_ALLOC_TIME_INCR, H5D_ALLOC_TIME_INCR};
    const bool is_usual = creation->allocation == H5D_ALLOC_TIME_DEFAULT;
    set_if_wanted(time, is_usual ? usual[static_cast<std::size_t>(creation->layout)] : creation->allocation);
  });
}

herr_t H5Pset_fill_value(hid_t list, hid_t type, const void* value) {
  return api([&] {
    const auto creation = list_of<DatasetCreationList>(list);
    creation->fill = value != nullptr ? std::make_shared<OwnedElement>(datatype_of(type), value) : nullptr;
    creation->is_fill_undefined = value == nullptr;
  });
}
herr_t H5Pget_fill_value(hid_t list, hid_t type, void* value) {
  return api([&] {
    const auto creation = creation_of(list);
    const Datatype wanted = datatype_of(type);
    require(!creation->is_fill_undefined, "the fill value is undefined");
    std::memset(&given(static_cast<std::byte*>(value)), 0, wanted.size());
    if (creation->fill) creation->fill->convert_to(wanted, static_cast<std::byte*>(value));
  });
}
herr_t H5Pfill_value_defined(hid_t list, H5D_fill_value_t* status) {
  return api([&] {
    const auto creation = creation_of(list);
    const H5D_fill_value_t otherwise = creation->is_fill_undefined ? H5D_FILL_VALUE_UNDEFINED : H5D_FILL_VALUE_DEFAULT;
    given(status) = creation->fill ? H5D_FILL_VALUE_USER_DEFINED : otherwise;
  });
}

herr_t H5Pset_external(hid_t list, const char* file, off_t offset, hsize_t size) {
  return api([&] {
    require(offset >= 0, "the offset is negative");
    list_of<DatasetCreationList>(list)->segments.push_back(
        {std::string(name_from(file)), static_cast<std::uint64_t>(offset), size});
  });
}
int H5Pget_external_count(hid_t list) {
  return api([&] { return creation_of(list)->segments.size(); });
}
herr_t H5Pget_external(hid_t list, unsigned index, size_t room, char* file, off_t* offset, hsize_t* size) {
  return api([&] {
    const auto creation = creation_of(list);
    require(index < creation->segments.size(), "there is no such external file");
    const Segment& segment = creation->segments[index];
    copy_text(segment.file, file, room);
    set_if_wanted(offset, segment.offset);
    set_if_wanted(size, segment.size);
  });
}

herr_t H5Pset_virtual(hid_t list, hid_t in_virtual, const char* file, const char* dataset, hid_t in_source) {
  return api([&] {
    Mapping mapping{std::string(name_from(file)), std::string(name_from(dataset)), *space_of(in_source),
                    *space_of(in_virtual)};
    require(mapping.in_source.is_unlimited() || mapping.in_virtual.is_unlimited() ||
                mapping.in_source.selected() == mapping.in_virtual.selected(),
            "the virtual and source selections have different numbers of elements");
    const auto creation = list_of<DatasetCreationList>(list);
    creation->mappings.push_back(std::move(mapping));
    creation->layout = H5D_VIRTUAL;
  });
}
herr_t H5Pget_virtual_count(hid_t list, size_t* count) {
  return api([&] {
    const auto creation = creation_of(list);
    require(creation->layout == H5D_VIRTUAL, "the layout is not virtual");
    set_if_wanted(count, creation->mappings.size());
  });
}
hid_t H5Pget_virtual_vspace(hid_t list, size_t index) {
  return api([&] { return add_space(mapping_of(list, index)->in_virtual); });
}
hid_t H5Pget_virtual_srcspace(hid_t list, size_t index) {
  return api([&] { return add_space(mapping_of(list, index)->in_source); });
}
ssize_t H5Pget_virtual_filename(hid_t list, size_t index, char* name, size_t room) {
  return api([&] { return copy_text(mapping_of(list, index)->file, name, room); });
}
ssize_t H5Pget_virtual_dsetname(hid_t list, size_t index, char* name, size_t room) {
  return api([&] { return copy_text(mapping_of(list, index)->dataset, name, room); });
}

}  // extern "C"
}  // namespace pentad::hdf5
