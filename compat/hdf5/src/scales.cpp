// H5DS: dimension scales.

#include <hdf5_hl.h>

#include <algorithm>

#include "datasets.hpp"
#include "pentad/scales.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task use_scales{&H5E_DATASET_g, &H5E_CANTSET_g, "unable to use dimension scales"};

Dataset dataset_of(hid_t id) { return handle_of<DatasetHandle>(id)->dataset; }

}  // namespace

extern "C" {

herr_t H5DSset_scale(hid_t dataset, const char* name) {
  return api(use_scales, [&] {
    make_scale(dataset_of(dataset), name != nullptr ? std::optional<std::string_view>(name) : std::nullopt);
  });
}

htri_t H5DSis_scale(hid_t dataset) {
  return api(use_scales, [&] { return is_scale(dataset_of(dataset)); });
}

ssize_t H5DSget_scale_name(hid_t scale, char* name, size_t room) {
  return api(use_scales, [&] {
    require(is_scale(dataset_of(scale)), "the dataset is not a dimension scale");
    return copy_text(scale_name(dataset_of(scale)).value_or(""), name, room);
  });
}

herr_t H5DSattach_scale(hid_t dataset, hid_t scale, unsigned axis) {
  return api(use_scales, [&] { attach_scale(dataset_of(dataset), axis, dataset_of(scale)); });
}

herr_t H5DSdetach_scale(hid_t dataset, hid_t scale, unsigned axis) {
  return api(use_scales, [&] { detach_scale(dataset_of(dataset), axis, dataset_of(scale)); });
}

htri_t H5DSis_attached(hid_t dataset, hid_t scale, unsigned axis) {
  return api(use_scales, [&] {
    const Dataset sought = dataset_of(scale);
    return std::ranges::any_of(scales_of(dataset_of(dataset), axis),
                               [&](const Dataset& attached) { return attached == sought; });
  });
}

int H5DSget_num_scales(hid_t dataset, unsigned axis) {
  return api(use_scales, [&] { return scales_of(dataset_of(dataset), axis).size(); });
}

herr_t H5DSiterate_scales(hid_t dataset, unsigned axis, int* index, H5DS_iterate_t visit, void* context) {
  return api(use_scales, [&] {
    require(visit != nullptr, "there is no visitor");
    const std::vector<Dataset> scales = scales_of(dataset_of(dataset), axis);
    require(index == nullptr || std::cmp_less(*index, scales.size()), "the axis has no scale at that index");
    hsize_t step = index != nullptr ? static_cast<hsize_t>(*index) : 0;
    return Ordering(H5_INDEX_CRT_ORDER, H5_ITER_INC).iterate(scales.size(), &step, [&](std::size_t position) {
      set_if_wanted(index, position);
      return visit(dataset, axis, LentId(Place(Place(dataset), scales[position]).open()), context);
    });
  });
}

herr_t H5DSset_label(hid_t dataset, unsigned axis, const char* label) {
  return api(use_scales, [&] { set_axis_label(dataset_of(dataset), axis, &given(label)); });
}

ssize_t H5DSget_label(hid_t dataset, unsigned axis, char* label, size_t room) {
  return api(use_scales, [&] { return copy_text(axis_label(dataset_of(dataset), axis), label, room); });
}

}  // extern "C"
}  // namespace pentad::hdf5
