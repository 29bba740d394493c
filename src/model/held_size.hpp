#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// The bytes of variable-length data that `elements` in memory point to.
std::size_t held_size(const Datatype& type, Bytes elements);

}  // namespace pentad
