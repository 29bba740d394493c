#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "format/array_index.hpp"
#include "format/layout_message.hpp"
#include "transaction/transaction.hpp"

namespace pentad {

using format::ChunkRecord;

/// A chunk's place on the grid of chunks.
using ChunkCoordinates = std::span<const std::uint64_t>;
using ChunkVisitor = FunctionRef<void(ChunkCoordinates, const ChunkRecord&)>;
/// Gives a block a place that is published in one write with the dataset's header. See `ObjectHeader::annex`.
using Annex = FunctionRef<Extent(Extent block)>;

/// Maps a dataset's chunks to their places in the file. It releases its own blocks, never the chunks. Not thread-safe.
class ChunkIndex {
 public:
  virtual ~ChunkIndex() = default;

  virtual std::optional<ChunkRecord> find(ChunkCoordinates chunk) = 0;
  /// In no particular order.
  virtual void for_each(ChunkVisitor visit) = 0;
  /// The index's own blocks.
  virtual void for_each_block(BlockVisitor visit) = 0;
  /// False if the index points to stale blocks of its own, which must then not be taken for free space.
  virtual bool is_tidy() { return true; }
  /// Throws `Errc::corrupt` for damage that only other readers would stumble over. Nothing may have changed.
  virtual void verify() {}

  virtual void put(ChunkCoordinates chunk, const ChunkRecord& record) = 0;
  virtual void erase(ChunkCoordinates chunk) = 0;

  /// Stores the changes, which the dataset's header then publishes, and records the index's place in `layout`. Returns
  /// whether to call it again after the round.
  virtual bool write_out(format::DataLayout& layout, Annex annex) = 0;
};

/// What every index needs to know of its dataset.
struct IndexedDataset {
  Transaction& file;
  const format::DataLayout& layout;
  const Shape& max_shape;
  bool is_filtered;

  format::ChunkRecordFormat record_format() const;
};

/// Opens the index that the layout names, or starts it if it has no address yet.
std::unique_ptr<ChunkIndex> open_chunk_index(const IndexedDataset& dataset);

/// Sets the index that the 1.10 format uses for a dataset that can grow to `max_shape`.
void choose_newer_index(format::DataLayout& layout, const Shape& max_shape, bool is_filtered);

std::unique_ptr<ChunkIndex> open_btree1_index(const IndexedDataset& dataset);
std::unique_ptr<ChunkIndex> open_btree2_index(const IndexedDataset& dataset);
std::unique_ptr<ChunkIndex> open_single_chunk_index(const IndexedDataset& dataset);
std::unique_ptr<ChunkIndex> open_implicit_index(const IndexedDataset& dataset);
std::unique_ptr<ChunkIndex> open_fixed_array_index(const IndexedDataset& dataset);
std::unique_ptr<ChunkIndex> open_extensible_array_index(const IndexedDataset& dataset);

}  // namespace pentad
