#pragma once

#include <memory>
#include <vector>

#include "dataset/chunk_store.hpp"
#include "dataset/twin_chunks.hpp"

namespace pentad {

/// The chunked layout.
class IndexedStore final : public ChunkStore {
 public:
  IndexedStore(const StoreContext& context, std::vector<Filter> filters);

  std::optional<ChunkRecord> locate(ChunkCoordinates chunk) override;
  void read(Address address, std::span<const MutableBytes> parts) override { context_.file.read(address, parts); }
  Bytes resident(Extent extent) override { return context_.file.resident(extent); }
  const Transaction* file() const override { return &context_.file; }
  bool runs_on_any_thread() const override;

  /// In no particular order. After a crash some may lie outside the dataset.
  void for_each(ChunkVisitor visit);
  bool is_tidy() { return index().is_tidy(); }

  /// The most bytes that the index can record for a filtered chunk.
  std::uint64_t largest_stored_chunk() const;
  void prepare_write(bool /*covers_everything*/, const FillValue& /*fill*/) override { prepare_change(); }
  /// Called ahead of any change to the chunks or the shape.
  void prepare_change();
  bool is_writable_in_place(const ChunkRecord& record) const override;
  Address prepare_overwrite(ChunkCoordinates chunk, Extent stored, Extent bytes) override;
  Extent place(ChunkCoordinates chunk, std::uint64_t size, std::uint32_t filter_mask) override;
  void write(Address address, std::span<const Bytes> parts) override { context_.file.write(address, parts); }
  void write_zeros(Extent extent) override { context_.file.write_zeros(extent); }
  void discard(ChunkCoordinates chunk);
  /// After what would be the last flush, returns the chunks that appending has moved towards the file's end. If there
  /// are any, one more flush publishes that and frees all second copies.
  bool move_chunks_back();

  std::uint64_t stored_size() override;
  void for_each_block(BlockVisitor visit) override;
  bool write_out(format::DataLayout& layout, Annex annex) override;

 private:
  ChunkIndex& index();
  void release(Extent stored);
  ChunkRecord complete(ChunkCoordinates chunk, ChunkRecord record) const;

  StoreContext context_;
  std::unique_ptr<ChunkIndex> index_;
  bool unfiltered_edges_;
  /// As of the last `write_out`.
  Shape written_shape_;
  TwinChunks twins_;
  bool is_closing_ = false;
};

}  // namespace pentad
