#pragma once

#include "dataset/chunked_array.hpp"

namespace pentad {

/// Moves dirty chunks from the cache to the store, filtering them behind the writer. They are stored in the order in
/// which they were sent, so a file's layout does not depend on timing. The caller has the dataset to itself, and does
/// not hold the cache's lock.
class WriteBack {
 public:
  explicit WriteBack(ChunkedArray& array) : array_(array), store_(*array.store), cache_(array.cache) {}

  /// Sends a dirty chunk on its way.
  void send(CachedChunk& entry);
  /// Stores the chunks sent so far, up to and including this one.
  void await(ChunkCoordinates chunk);
  /// Stores the oldest chunk that was sent, or else sends and stores a dirty one. False if there are none.
  bool store_one();
  /// Stores chunks until the dataset's cache is within its limit.
  void enforce_limit();
  /// Stores all that is dirty.
  void drain();

 private:
  CachedChunk* oldest(CachedChunk::State state);
  void store_encoded(CachedChunk& entry);
  void store_unfiltered(CachedChunk& entry);
  void mark_clean(CachedChunk& entry);

  ChunkedArray& array_;
  ChunkStore& store_;
  ChunkCache& cache_;
};

}  // namespace pentad
