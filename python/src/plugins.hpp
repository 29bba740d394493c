#pragma once

#include <span>

#include "pentad/datatype.hpp"
#include "pentad/filter.hpp"
#include "pentad/shape.hpp"

namespace pentad::python {

/// Importing hdf5plugin gives its filters to h5py. If it has been imported and some of `filters` are not built in, this
/// lets the engine find them too. The caller holds Python's lock.
void look_for_plugins(std::span<const Filter> filters);

/// A plugin asks libhdf5 about a new dataset, and adds the answers to its parameters. This does so for Blosc2.
void set_up_plugins(std::span<Filter> filters, const Datatype& type, const Shape& chunk);

}  // namespace pentad::python
