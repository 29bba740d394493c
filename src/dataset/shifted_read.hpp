#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dataset/caller_memory.hpp"
#include "dataset/chunk_cache.hpp"
#include "dataset/plan.hpp"

namespace pentad {

/// The plan of a small read whose chunks were all cached. A loop over rows, columns or elements asks for the same
/// selection a little further on in the same chunks, and planning that again would cost more than copying it. The
/// cache's lock guards it.
class ShiftedRead {
 public:
  /// `selection` is only slices, and `batch` its whole plan for dense memory.
  void remember(const Selection& selection, const Shape& extent, const ChunkGrid& grid, const Batch& batch,
                const ChunkCache& cache);

  /// Reads `selection` if it is the remembered one shifted within its chunks, and they are all still cached.
  bool try_read(const Selection& selection, const Shape& extent, ChunkCache& cache, const PlainOutput& out) const;

 private:
  struct Axis {
    Slice slice;
    /// The starts for which the slice stays in its chunks.
    std::uint64_t lowest_start;
    std::uint64_t highest_start;
    std::uint64_t stride;
  };
  struct Step {
    Part part;
    CachedChunk* entry;
    std::uint64_t elements_inside;
  };

  Shape extent_;
  SmallVector<Axis, 4> axes_;
  Batch batch_{0, false};
  std::vector<Step> steps_;
  std::uint64_t cache_revision_ = 0;
};

}  // namespace pentad
