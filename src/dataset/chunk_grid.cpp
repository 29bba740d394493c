#include "dataset/chunk_grid.hpp"

#include "base/arithmetic.hpp"

namespace pentad {

ChunkGrid ChunkGrid::tiling(const Shape& shape, std::size_t element_size) {
  constexpr std::size_t tile_size = 256 * kib;
  Shape tile = shape;
  std::uint64_t room = std::max<std::uint64_t>(tile_size / element_size, 1);
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    tile[axis] = std::clamp<std::uint64_t>(shape[axis], 1, room);
    room /= tile[axis];
  }
  return ChunkGrid(tile);
}

Shape ChunkGrid::origin_of(ChunkCoordinates coordinates) const {
  Shape origin = chunk;
  for (std::size_t axis = 0; axis < origin.rank(); ++axis) origin[axis] *= coordinates[axis];
  return origin;
}

Shape ChunkGrid::chunk_at(const Shape& origin, const Shape& extent) const {
  Shape coordinates = origin;
  bool valid = origin.rank() == chunk.rank();
  for (std::size_t axis = 0; valid && axis < chunk.rank(); ++axis) {
    valid = origin[axis] % chunk[axis] == 0 && origin[axis] < extent[axis];
    coordinates[axis] /= chunk[axis];
  }
  if (!valid) {
    fail(Errc::invalid_argument, "no chunk begins at {}: the chunks are {} in a shape of {}", to_string(origin),
         to_string(chunk), to_string(extent));
  }
  return coordinates;
}

Shape choose_chunks(const Shape& shape, const Shape& max_shape, std::size_t element_size) {
  // Large enough to compress well, and small enough for libhdf5's default cache.
  constexpr std::size_t largest = 512 * kib;
  // A flush stores the last chunk of a growing dataset whole, and a small dataset should stay small.
  constexpr std::size_t growing = 32 * kib;

  Shape chunk = shape;
  std::uint64_t room = std::max<std::uint64_t>(largest / element_size, 1);
  const auto grows = [&](std::size_t axis) { return max_shape[axis] > shape[axis]; };
  for (std::uint64_t& extent : chunk) extent = std::max<std::uint64_t>(extent, 1);
  // Halving the longest axis keeps slices along every axis affordable.
  while (chunk.elements() > room) {
    std::uint64_t& longest = *std::ranges::max_element(chunk);
    longest = divide_up(longest, 2);
  }
  room = std::max<std::uint64_t>(growing / element_size, 1);
  for (bool widened = true; widened;) {
    widened = false;
    for (std::size_t axis = 0; axis < chunk.rank(); ++axis) {
      if (!grows(axis) || 2 * chunk.elements() > room || 2 * chunk[axis] > max_shape[axis]) continue;
      chunk[axis] *= 2;
      widened = true;
    }
  }
  return chunk;
}

}  // namespace pentad
