#pragma once

#include <algorithm>
#include <cstdint>

#include "pentad/shape.hpp"
#include "structures/chunk_index.hpp"

namespace pentad {

/// For each axis, how many elements apart its neighbours are in row-major order.
inline Shape row_major_strides(const Shape& shape) {
  Shape strides = shape;
  std::uint64_t stride = 1;
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

/// How an array divides into equal boxes, each stored in row-major order.
struct ChunkGrid {
  explicit ChunkGrid(const Shape& chunk_shape)
      : chunk(chunk_shape), strides(row_major_strides(chunk_shape)), elements(chunk_shape.elements()) {}

  /// Divides an array that is stored in one piece into boxes that are each in one piece too, so that it can be planned,
  /// cached and shared among threads as chunks are.
  static ChunkGrid tiling(const Shape& shape, std::size_t element_size);

  /// How many of a chunk's elements lie inside `extent`.
  std::uint64_t elements_inside(ChunkCoordinates coordinates, const Shape& extent) const {
    std::uint64_t inside = 1;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      inside *= std::min(chunk[axis], extent[axis] - std::min(extent[axis], coordinates[axis] * chunk[axis]));
    }
    return inside;
  }

  /// The position of a chunk's first element.
  Shape origin_of(ChunkCoordinates coordinates) const;
  /// Throws `Errc::invalid_argument` unless a chunk of an array of `extent` begins at `origin`.
  Shape chunk_at(const Shape& origin, const Shape& extent) const;

  Shape chunk;
  Shape strides;
  std::uint64_t elements;
};

/// A chunk shape for a dataset whose user named none.
Shape choose_chunks(const Shape& shape, const Shape& max_shape, std::size_t element_size);

}  // namespace pentad
