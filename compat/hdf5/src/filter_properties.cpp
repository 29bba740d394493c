// The filter pipeline in a creation list.

#include <algorithm>

#include "filters.hpp"

namespace pentad::hdf5 {
namespace {

void append(hid_t list, Filter filter) {
  const auto creation = list_of<ObjectCreationList>(list);
  require(creation->filters.size() < H5Z_MAX_NFILTERS, "the pipeline has too many filters");
  creation->filters.push_back(std::move(filter));
}

Filter filter_from(H5Z_filter_t id, unsigned flags, std::size_t count, const unsigned* parameters) {
  require(id > 0 && id <= H5Z_FILTER_MAX, "invalid filter identifier");
  require(count == 0 || parameters != nullptr, "the filter's parameters are missing");
  return {.id = static_cast<std::uint16_t>(id),
          .parameters = {parameters, parameters + count},
          .optional = (flags & H5Z_FLAG_OPTIONAL) != 0};
}

template <class Filters>
auto position_of(Filters& filters, H5Z_filter_t id) {
  const auto found = std::ranges::find(filters, id, &Filter::id);
  if (found == filters.end()) fail(Errc::invalid_argument, "filter {} is not in the pipeline", id);
  return found;
}

void report(const Filter& filter, unsigned* flags, size_t* count, unsigned* parameters, size_t room, char* name,
            unsigned* abilities) {
  set_if_wanted(flags, filter.optional ? H5Z_FLAG_OPTIONAL : H5Z_FLAG_MANDATORY);
  if (count != nullptr && parameters != nullptr)
    std::copy_n(filter.parameters.begin(), std::min(*count, filter.parameters.size()), parameters);
  set_if_wanted(count, filter.parameters.size());
  if (name != nullptr) copy_text(filter.name.empty() ? filter_name(filter.id) : filter.name, name, room);
  if (abilities != nullptr) *abilities = filter_abilities(filter.id).value_or(0);
}

}  // namespace

extern "C" {

herr_t H5Pset_filter(hid_t list, H5Z_filter_t id, unsigned flags, size_t count, const unsigned* parameters) {
  return api([&] { append(list, filter_from(id, flags, count, parameters)); });
}

herr_t H5Pset_deflate(hid_t list, unsigned level) {
  return api([&] {
    require(level <= 9, "invalid deflate level");
    append(list, deflate(static_cast<int>(level)));
  });
}

herr_t H5Pset_shuffle(hid_t list) {
  return api([&] { append(list, shuffle()); });
}

herr_t H5Pset_fletcher32(hid_t list) {
  return api([&] { append(list, fletcher32()); });
}

herr_t H5Pset_nbit(hid_t list) {
  return api([&] { append(list, nbit()); });
}

herr_t H5Pset_szip(hid_t list, unsigned options, unsigned pixels_per_block) {
  return api([&] {
    require(pixels_per_block % 2 == 0 && pixels_per_block <= H5_SZIP_MAX_PIXELS_PER_BLOCK,
            "the pixels per block must be even and at most 32");
    append(list, {.id = H5Z_FILTER_SZIP, .parameters = {options, pixels_per_block}});
  });
}

herr_t H5Pset_scaleoffset(hid_t list, H5Z_SO_scale_type_t method, int factor) {
  return api([&] {
    require(factor >= 0, "the scale factor is negative");
    append(list, {.id = H5Z_FILTER_SCALEOFFSET, .parameters = {method, static_cast<std::uint32_t>(factor)}});
  });
}

herr_t H5Pmodify_filter(hid_t list, H5Z_filter_t id, unsigned flags, size_t count, const unsigned* parameters) {
  return api([&] {
    *position_of(list_of<ObjectCreationList>(list)->filters, id) = filter_from(id, flags, count, parameters);
  });
}

herr_t H5Premove_filter(hid_t list, H5Z_filter_t id) {
  return api([&] {
    const auto creation = list_of<ObjectCreationList>(list);
    if (id == H5Z_FILTER_ALL) creation->filters.clear();
    if (!creation->filters.empty()) creation->filters.erase(position_of(creation->filters, id));
  });
}

int H5Pget_nfilters(hid_t list) {
  return api([&] { return list_or_default<ObjectCreationList>(list)->filters.size(); });
}

H5Z_filter_t H5Pget_filter2(hid_t list, unsigned index, unsigned* flags, size_t* count, unsigned* parameters,
                            size_t room, char* name, unsigned* abilities) {
  return api([&] {
    const auto creation = list_or_default<ObjectCreationList>(list);
    require(index < creation->filters.size(), "the pipeline has no filter at that position");
    report(creation->filters[index], flags, count, parameters, room, name, abilities);
    return creation->filters[index].id;
  });
}

herr_t H5Pget_filter_by_id2(hid_t list, H5Z_filter_t id, unsigned* flags, size_t* count, unsigned* parameters,
                            size_t room, char* name, unsigned* abilities) {
  return api([&] {
    report(*position_of(list_or_default<ObjectCreationList>(list)->filters, id), flags, count, parameters, room, name,
           abilities);
  });
}

htri_t H5Pall_filters_avail(hid_t list) {
  return api([&] {
    return std::ranges::all_of(list_or_default<ObjectCreationList>(list)->filters,
                               [](const Filter& filter) { return filter_abilities(filter.id).has_value(); });
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
