#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"

namespace pentad {

/// Makes a zlib stream in `room`, which holds `deflate_bound` bytes, and returns its size.
///
/// A level is a promise about size: at most 3% above what zlib makes of the chunk. Every faster encoder is far worse
/// than that on some real data, so one is used only where it keeps up with zlib on a sample of the chunk. The choice
/// depends on nothing but the arguments.
std::size_t deflate_within_promise(Bytes chunk, int level, MutableBytes room);

}  // namespace pentad
