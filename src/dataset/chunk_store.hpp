#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "dataset/chunk_grid.hpp"
#include "dataset/fill_value.hpp"
#include "filters/pipeline.hpp"
#include "format/dataspace_message.hpp"
#include "structures/chunk_index.hpp"

namespace pentad {

/// Where a dataset's elements are kept, seen as a grid of chunks whatever its layout. `read`, `write`, `resident` and
/// `fetch` are thread-safe; the rest is not.
class ChunkStore {
 public:
  ChunkStore(ChunkGrid grid, std::size_t element_size, Pipeline pipeline = {});
  virtual ~ChunkStore() = default;

  const ChunkGrid& grid() const noexcept { return grid_; }
  std::size_t element_size() const noexcept { return element_size_; }
  /// Before any filters.
  std::size_t chunk_size() const noexcept { return chunk_size_; }
  const Pipeline& pipeline() const noexcept { return pipeline_; }
  bool is_filtered() const noexcept { return !pipeline_.empty(); }

  /// Nothing if the chunk was never written. The last chunk of data in one piece may be short.
  virtual std::optional<ChunkRecord> locate(ChunkCoordinates chunk) = 0;
  /// Addresses are those from `locate`, and mean something only to this store.
  virtual void read(Address address, std::span<const MutableBytes> parts) = 0;
  /// The bytes themselves, if they are in memory.
  virtual Bytes resident(Extent extent) = 0;
  /// The bytes, which are read into `room` unless they are resident.
  Bytes fetch(Extent extent, Buffer& room);
  /// The file that the addresses are in. Null if they are not those of a file.
  virtual const Transaction* file() const { return nullptr; }
  /// Whether the pool's threads may read and filter for it.
  virtual bool runs_on_any_thread() const = 0;

  /// Called ahead of each write.
  virtual void prepare_write(bool /*covers_everything*/, const FillValue& /*fill*/) {}
  /// Whether an unfiltered chunk may be changed where it is.
  virtual bool is_writable_in_place(const ChunkRecord& /*record*/) const { return true; }
  /// Called ahead of changing these bytes of such a chunk. Returns where the chunk is by then.
  virtual Address prepare_overwrite(ChunkCoordinates /*chunk*/, Extent stored, Extent /*bytes*/) {
    return stored.address;
  }
  /// Gives a chunk new space, which the caller then fills, and releases any that it had. Only chunked layouts can.
  virtual Extent place(ChunkCoordinates chunk, std::uint64_t size, std::uint32_t filter_mask);
  virtual void write(Address address, std::span<const Bytes> parts) = 0;
  /// For space from `place`.
  virtual void write_zeros(Extent extent);

  virtual std::uint64_t stored_size() = 0;
  /// The space in the file, for data and for indexes.
  virtual void for_each_block(BlockVisitor visit) = 0;
  /// Stores what is pending and brings `layout` up to date. See `ChunkIndex::write_out`.
  virtual bool write_out(format::DataLayout& layout, Annex annex) = 0;

 private:
  ChunkGrid grid_;
  std::size_t element_size_;
  std::size_t chunk_size_;
  Pipeline pipeline_;
};

/// Unfiltered data is aligned so that it can be viewed in place.
constexpr std::uint64_t data_alignment(std::uint64_t size) { return std::min<std::uint64_t>(size & (~size + 1), 16); }

/// What every store needs to know of its dataset. The references last as long as the store.
struct StoreContext {
  Transaction& file;
  const Datatype& type;
  const format::Dataspace& space;
  const format::DataLayout& layout;
};

}  // namespace pentad
