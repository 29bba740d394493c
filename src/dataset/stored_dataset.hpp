#pragma once

#include <memory>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "base/shared_mutex.hpp"
#include "dataset/caller_memory.hpp"
#include "dataset/chunked_array.hpp"
#include "dataset/indexed_store.hpp"
#include "objects/stored_object.hpp"

namespace pentad {

class ExternalStore;
class VirtualStore;

/// A dataset's elements. Reads share the dataset and a write has it alone, so no read can see space that is being
/// released. Its locks are taken in this order: access, the header's, the cache's. Elements in other files are reached
/// through a `DatasetAccess`.
class StoredDataset final : public StoredObject, private DirtyChunkOwner {
 public:
  StoredDataset(FileState& file, ObjectHeader&& loaded);
  ~StoredDataset() override;

  format::Dataspace space();
  Layout layout() const noexcept { return layout_kind_; }
  Shape chunks() const { return indexed_ != nullptr ? indexed_->grid().chunk : Shape(); }
  const std::vector<Filter>& filters() const noexcept { return array_.store->pipeline().filters(); }
  /// One stored element, or empty for zeros.
  Bytes fill() const noexcept { return fill_; }
  /// Null unless the dataset has that kind of storage.
  ExternalStore* external_store() const noexcept { return external_; }
  VirtualStore* virtual_store() const noexcept { return virtual_; }
  bool runs_on_any_thread() const { return array_.store->runs_on_any_thread(); }

  void read(const Target& target, const Selection& selection);
  void write(const Source& source, const Selection& selection);
  void append(const Source& source, std::size_t axis);
  void resize(const Shape& shape);
  void write_raw_chunk(const Shape& origin, Bytes bytes, std::uint32_t filter_mask);

  /// These two pass elements in stored form, untouched. The selection is not empty, and the bytes are as many as it
  /// has.
  void read_stored(const Selection& selection, MutableBytes out);
  void write_stored(const Selection& selection, Bytes elements);
  /// For a dataset that has no handles and no elements yet.
  void set_fill(const Message& message);

  /// Stores pending writes, which those below need to be right. In a writable file the caller holds the gate.
  void drain();
  std::uint64_t stored_size();
  std::vector<ChunkInfo> stored_chunks();
  std::optional<ChunkInfo> stored_chunk(const Shape& origin);
  std::optional<RawChunk> read_raw_chunk(const Shape& origin);
  /// Reads some of the `stored_chunks` end to end into `out`, neighbours with one call. False if one has changed since.
  bool read_raw_chunks(std::span<const ChunkInfo> chunks, MutableBytes out);
  /// Where all the elements lie, in order and unfiltered, as of the `shape` set. Throws `Errc::unsupported` if they do
  /// not.
  Extent plain_extent(Shape& shape);

  /// The caller has drained the dataset.
  void set_cache(const CacheSettings& settings);
  CacheSettings cache_settings();
  CacheCounters cache_counters();

  /// See `IndexedStore::move_chunks_back`. The caller holds the gate.
  bool move_chunks_back();
  /// See `ChunkIndex::is_tidy`.
  bool is_tidy();
  void write_out(bool once_unlinked) override;
  void for_each_block(BlockVisitor visit) override;
  bool is_worth_keeping() override { return array_.cache.size() > 0; }
  bool is_half_written() override;
  void abandon() override;

 private:
  std::unique_ptr<ChunkStore> open_store();
  Buffer load_fill();
  std::shared_lock<SharedMutex> begin_read();
  std::unique_lock<SharedMutex> begin_write();
  IndexedStore& require_chunked() const;
  void require_growable_to(const Shape& shape) const;
  /// Throws, before anything has changed, if the store cannot take the elements of `shape`.
  void require_store_for(const Shape& shape);
  void empty_cache();
  /// Offers the heap the collection of the element where a write will begin, or of the nearest.
  void offer_collection(const Selection& selection);
  void write_checked(const Selection& selection, const PlainInput& in);
  /// Runs part of a change that cannot be undone. If it throws, the elements can no longer be trusted.
  void or_break(FunctionRef<void()> change);

  bool write_contents() override;
  bool try_begin_spill() noexcept override;
  void spill() noexcept override;

  /// Taken only in a writable file.
  SharedMutex access_;
  bool file_is_writable_ = file().transaction.is_writable();
  format::Dataspace space_;
  format::DataLayout layout_;
  Layout layout_kind_;
  Buffer fill_;
  ChunkedArray array_;
  /// The store, if the layout is chunked.
  IndexedStore* indexed_;
  ExternalStore* external_;
  VirtualStore* virtual_;
  bool has_gaps_;
  bool is_broken_ = false;

  /// Since the header was last written.
  bool has_new_elements_ = false;
  bool has_new_shape_ = false;
};

}  // namespace pentad
