#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/dataset.hpp"

// A dimension scale is a dataset that gives the coordinates along an axis of others. Scales live in the attributes that
// libhdf5's H5DS functions define, so h5py's `dims` and netCDF-4 see them. A scalar dataset counts as having one axis.
// All of these are thread-safe, and throw `Error` when they fail.
namespace pentad {

struct DatasetAxis {
  Dataset dataset;
  std::size_t axis = 0;
};

/// Marks a dataset as a scale, and gives it `name` if there is one. A dataset that has scales cannot be one.
void make_scale(const Dataset& dataset, std::optional<std::string_view> name = std::nullopt);
bool is_scale(const Dataset& dataset);
std::optional<std::string> scale_name(const Dataset& scale);

/// Adds a scale of the same file to an axis, unless it is there already, and marks it as a scale. Their lengths are not
/// compared.
void attach_scale(const Dataset& dataset, std::size_t axis, const Dataset& scale);
/// The same for many axes.
void attach_scale(std::span<const DatasetAxis> axes, const Dataset& scale);
/// Throws `Errc::not_found` if the scale is not attached there. Detach a scale before removing it.
void detach_scale(const Dataset& dataset, std::size_t axis, const Dataset& scale);

/// The scales of an axis, in the order in which they were attached.
std::vector<Dataset> scales_of(const Dataset& dataset, std::size_t axis);
/// The axes that a scale is attached to, without those of datasets that have been removed since.
std::vector<DatasetAxis> users_of(const Dataset& scale);

/// A label names an axis, and needs no scale. It is empty unless set.
std::string axis_label(const Dataset& dataset, std::size_t axis);
void set_axis_label(const Dataset& dataset, std::size_t axis, std::string_view label);

}  // namespace pentad
