#pragma once

#include "pentad/reference.hpp"

namespace pentad::python {

/// Python tells the two kinds of reference apart by class, even when they are null.
struct RegionReference : Reference {};

}  // namespace pentad::python
