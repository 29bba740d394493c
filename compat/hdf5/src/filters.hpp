#pragma once

#include <vector>

#include "lists.hpp"

namespace pentad::hdf5 {

/// The `H5Z_FILTER_CONFIG_` flags of a filter that is built in, registered or found as a plugin. Otherwise nothing.
std::optional<unsigned> filter_abilities(H5Z_filter_t id);
/// The name that a filter gives itself. Empty if it is missing.
std::string filter_name(H5Z_filter_t id);

/// The filters for a new dataset, once those that are not built in have accepted it and completed their parameters.
std::vector<Filter> filters_for(const DatasetCreationList& creation, const Datatype& type);

}  // namespace pentad::hdf5
