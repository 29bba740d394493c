#pragma once

#include <span>

#include "pentad/filter.hpp"

namespace pentad::python {

/// Importing hdf5plugin gives its filters to h5py. If it has been imported and some of `filters` are not built in, this
/// lets the engine find them too. The caller holds Python's lock.
void look_for_plugins(std::span<const Filter> filters);

}  // namespace pentad::python
