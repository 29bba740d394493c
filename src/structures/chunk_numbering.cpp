#include "structures/chunk_numbering.hpp"

#include <algorithm>
#include <ranges>

namespace pentad {

ChunkNumbering::ChunkNumbering(const IndexedDataset& dataset, std::size_t unlimited_axes)
    : strides_(dataset.layout.chunk) {
  const Shape& limits = dataset.max_shape;
  if (static_cast<std::size_t>(std::ranges::count(limits, unlimited)) != unlimited_axes) {
    fail(Errc::corrupt, "damaged layout: its chunk index does not suit the maximum shape {}", to_string(limits));
  }
  for (std::size_t axis = 0; axis < limits.rank(); ++axis) axes_.push_back(axis);
  std::ranges::stable_partition(axes_, [&](std::size_t axis) { return limits[axis] == unlimited; });
  for (const std::size_t axis : axes_ | std::views::reverse) {
    strides_[axis] = std::max<std::uint64_t>(count_, 1);
    if (limits[axis] != unlimited)
      count_ = checked_multiply(count_, divide_up(limits[axis], dataset.layout.chunk[axis]));
  }
}

std::uint64_t ChunkNumbering::number_of(ChunkCoordinates chunk) const {
  std::uint64_t number = 0;
  for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
    number = checked_add(number, checked_multiply(chunk[axis], strides_[axis], Errc::out_of_range), Errc::out_of_range);
  }
  return number;
}

Shape ChunkNumbering::chunk_numbered(std::uint64_t number) const {
  Shape chunk = strides_;
  for (const std::size_t axis : axes_) {
    chunk[axis] = number / strides_[axis];
    number %= strides_[axis];
  }
  return chunk;
}

}  // namespace pentad
