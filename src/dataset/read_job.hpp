#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "dataset/caller_memory.hpp"
#include "dataset/chunked_array.hpp"
#include "dataset/plan.hpp"

namespace pentad {

/// How one part of a read gets its elements.
struct ReadJob {
  enum class Way : std::uint8_t {
    /// The chunk was never written.
    fill,
    cached,
    /// Fetch a filtered chunk and decode it.
    decode,
    /// Fetch all bytes from the first element wanted to the last, and pick from those.
    sieve,
    /// Read each run by itself, straight into memory unless it has to be converted.
    runs,
  };

  Part part;
  Way way = Way::fill;
  ChunkRecord record;
  /// The stored bytes that a `decode` or `sieve` needs.
  Extent needed;
  std::shared_ptr<CachedChunk> entry;
  bool is_loading = true;
  /// Roughly, as bytes copied.
  std::uint64_t cost = 0;
};

/// Runs the jobs, on all threads if they are worth it, and merges reads that lie close together. No lock is held.
void run_jobs(ChunkedArray& array, std::span<const ReadJob> jobs, const PlainOutput& out);

}  // namespace pentad
