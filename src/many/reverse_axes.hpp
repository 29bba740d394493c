#pragma once

#include <algorithm>
#include <cstddef>

#include "pentad/selection.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// The same elements of an array whose `rank` axes are reversed. The selection suits that rank.
Selection reversed(const Selection& selection, std::size_t rank);

/// Whether row-major and column-major order differ.
inline bool has_order(const Shape& shape) {
  return std::ranges::count_if(shape, [](std::uint64_t extent) { return extent > 1; }) > 1;
}

/// Copies row-major elements of a shape that `has_order` into column-major order. The shape has no zeros.
void transpose(const std::byte* from, const Shape& shape, std::size_t element_size, std::byte* to);

}  // namespace pentad
