#pragma once

#include <map>

#include "pentad/shape.hpp"
#include "structures/chunk_index.hpp"

namespace pentad {

/// Second copies of the unfiltered chunks that a dataset is growing into. Elements beyond the published shape must keep
/// the fill value until a flush publishes them, so they go to a copy that is not published. The two take turns, and
/// each flush costs what it and the one before have changed. Chunks are known by where they are. Not thread-safe.
class TwinChunks {
 public:
  explicit TwinChunks(Transaction& file) : file_(file) {}
  TwinChunks(const TwinChunks&) = delete;
  TwinChunks& operator=(const TwinChunks&) = delete;
  ~TwinChunks();

  bool is_published(Extent stored) const;
  /// Brings the twin of a published chunk up to date, or makes it, and returns its place. It is the chunk from now on.
  Extent swap(ChunkCoordinates chunk, Extent stored);
  /// Notes a change to these bytes of a chunk.
  void note_change(Extent stored, Extent bytes);
  void drop(Extent stored);

  /// For a flush. Keeps the twins that it has used, if they `are_of_use` to the next.
  void publish(FunctionRef<bool(ChunkCoordinates)> are_of_use);
  /// Right after a flush, swaps the chunks whose twins lie earlier in the file, and reports where they are now.
  void move_back(FunctionRef<void(ChunkCoordinates, Extent)> moved);

 private:
  struct Twin {
    Shape chunk;
    Extent block;
    /// The bytes in which it may differ from the chunk.
    Extent lag;
    /// Whether it is the one that the published file points to.
    bool is_published = true;
  };

  Transaction& file_;
  std::map<Address, Twin> twins_;
};

}  // namespace pentad
