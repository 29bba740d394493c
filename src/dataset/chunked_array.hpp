#pragma once

#include <cstdint>
#include <memory>

#include "dataset/chunk_cache.hpp"
#include "dataset/chunk_store.hpp"
#include "dataset/shifted_read.hpp"
#include "filters/deflate_history.hpp"
#include "format/dataspace_message.hpp"

namespace pentad {

/// Guesses which chunks a reader will want next, from the moves between its calls.
struct ReadPattern {
  /// The first chunk of the latest call, and the move that led to it.
  Shape position;
  Shape move;
};

/// What reading and writing a dataset's elements works on. The cache's lock also guards the store, and what is
/// known of earlier reads.
struct ChunkedArray {
  ChunkedArray(std::unique_ptr<ChunkStore> its_store, const format::Dataspace& its_space, const FillValue& its_fill,
               DirtyChunkOwner& owner)
      : store(std::move(its_store)), space(its_space), fill(its_fill), cache(store->chunk_size(), owner) {}

  /// Reads and unfilters a chunk, counts it, and names it in any error. Thread-safe, as is the next.
  void load(ChunkCoordinates chunk, const ChunkRecord& record, MutableBytes out);
  void decode(ChunkCoordinates chunk, const ChunkRecord& record, Bytes stored, MutableBytes out);

  /// Sets a chunk that was just admitted to be loaded by whoever first needs it.
  void prepare_load(CachedChunk& entry, const ChunkRecord& record);

  std::unique_ptr<ChunkStore> store;
  const format::Dataspace& space;
  FillValue fill;
  ReadPattern pattern;
  /// The first chunk of the latest read that only had hits. It is compared, never followed.
  const void* latest_hit = nullptr;
  std::unique_ptr<ShiftedRead> shifted_read;
  /// Made at the first write through filters.
  std::unique_ptr<DeflateHistory> deflate_history;
  ChunkCache cache;
};

/// The cost of a system call, as the bytes that could be copied in that time.
inline constexpr std::uint64_t call_cost = 4 * kib;
/// Shorter runs cost the kernel more to scatter than they cost us.
inline constexpr std::uint64_t shortest_direct_run = 1 * kib;

}  // namespace pentad
