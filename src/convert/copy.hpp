#pragma once

#include <cstddef>

#include "convert/conversion.hpp"

namespace pentad {

/// Copies `count` runs of `run_size` bytes each: the gather and scatter kernel. An input stride of zero repeats one
/// run.
void copy_strided(StridedInput from, StridedOutput to, std::size_t count, std::size_t run_size) noexcept;

}  // namespace pentad
