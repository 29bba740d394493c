#pragma once

#include <cstddef>
#include <cstdint>

#include "structures/chunk_index.hpp"

namespace pentad {

/// For hash tables keyed by chunk coordinates, which unlike a chunk's number stay the same when a dataset is resized.
struct ChunkHash {
  std::size_t operator()(ChunkCoordinates chunk) const noexcept {
    std::uint64_t hash = 0;
    for (const std::uint64_t coordinate : chunk) hash = AddressHash()(hash + coordinate + 1);
    return hash;
  }
};

struct ChunkEqual {
  bool operator()(ChunkCoordinates a, ChunkCoordinates b) const noexcept {
    // A loop beats the `memcmp` that the standard algorithms would call for so few numbers.
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
      if (a[axis] != b[axis]) return false;
    }
    return true;
  }
};

}  // namespace pentad
