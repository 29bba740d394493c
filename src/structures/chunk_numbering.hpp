#pragma once

#include <cstdint>

#include "structures/chunk_index.hpp"

namespace pentad {

/// Numbers the chunks of a dataset's largest possible shape in row-major order, as the array indexes do. An unlimited
/// axis counts as the slowest, wherever it is.
class ChunkNumbering {
 public:
  /// Throws `Errc::corrupt` unless the dataset has as many `unlimited_axes`.
  ChunkNumbering(const IndexedDataset& dataset, std::size_t unlimited_axes);

  /// How many chunks there can be, if no axis is unlimited.
  std::uint64_t count() const noexcept { return count_; }

  std::uint64_t number_of(ChunkCoordinates chunk) const;
  Shape chunk_numbered(std::uint64_t number) const;

 private:
  /// Slowest first.
  SmallVector<std::size_t, 4> axes_;
  Shape strides_;
  std::uint64_t count_ = 1;
};

}  // namespace pentad
