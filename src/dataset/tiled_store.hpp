#pragma once

#include "dataset/chunk_store.hpp"

namespace pentad {

/// Elements that are stored in one piece, divided into tiles.
class TiledStore : public ChunkStore {
 public:
  explicit TiledStore(const StoreContext& context) : TiledStore(context, context.space.shape) {}
  /// The tiles suit `largest`, which differs from the dataset's shape on the first axis at most.
  TiledStore(const StoreContext& context, const Shape& largest);

  std::optional<ChunkRecord> locate(ChunkCoordinates tile) final;

 protected:
  /// The bytes of all elements.
  std::uint64_t total_size() const { return checked_multiply(shape_.elements(), element_size()); }
  /// The address of the first element, if it has one.
  virtual Address start() const = 0;

 private:
  const Shape& shape_;
};

std::unique_ptr<ChunkStore> open_contiguous_store(const StoreContext& context);
std::unique_ptr<ChunkStore> open_compact_store(const StoreContext& context);

}  // namespace pentad
