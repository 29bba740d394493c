#pragma once

#include <functional>

#include "pentad/netcdf.hpp"

namespace pentad::netcdf {

/// Writes all elements of `source` to the same places in `target`, a few chunks or megabytes at a time.
void copy_values(const Variable& source, const Variable& target);

/// Gives `target` the dimensions, attributes and variables of a classic file. `encode` is called for each variable once
/// it is defined, to choose its chunks and filters.
void copy_classic(const File& source, const File& target, const std::function<void(const Variable&)>& encode = {});

}  // namespace pentad::netcdf
