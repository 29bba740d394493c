#pragma once

#include "handle.hpp"
#include "index.hpp"

namespace pentad::python {

/// What a key selects from a dataset of `extent`. Here it may also be a region reference to that dataset.
Index index_into(const Dataset& dataset, nb::handle key, const Shape& extent);

/// Whether the key has strings in it.
bool names_fields(nb::handle key);

/// `_core.Space`: one side of a virtual dataset's mapping.
struct Space {
  Selection selection;
  Shape extent;
};

}  // namespace pentad::python
