#include <algorithm>

#include "dataset/plan.hpp"
#include "dataset/stored_dataset.hpp"

// The calls that deal in a dataset's chunks and cache, and not in its elements.
namespace pentad {

IndexedStore& StoredDataset::require_chunked() const {
  if (indexed_ == nullptr) fail(Errc::invalid_argument, "the dataset is not chunked");
  return *indexed_;
}

void StoredDataset::write_raw_chunk(const Shape& origin, Bytes bytes, std::uint32_t filter_mask) {
  const std::unique_lock lock = begin_write();
  IndexedStore& store = require_chunked();
  const Shape chunk = store.grid().chunk_at(origin, space_.shape);
  if (store.is_filtered() ? bytes.empty() || bytes.size() > store.largest_stored_chunk()
                          : bytes.size() != store.chunk_size()) {
    fail(Errc::invalid_argument, "{} bytes cannot be a stored chunk of {} bytes", bytes.size(), store.chunk_size());
  }
  has_new_elements_ = true;
  or_break([&] {
    store.prepare_change();
    std::unique_lock cache_lock(array_.cache);
    if (CachedChunk* entry = array_.cache.find(chunk)) array_.cache.drop(*entry);
    const Extent extent = store.place(chunk, bytes.size(), store.is_filtered() ? filter_mask : 0);
    cache_lock.unlock();
    store.write(extent.address, {&bytes, 1});
  });
}

std::uint64_t StoredDataset::stored_size() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  return array_.store->stored_size();
}

std::vector<ChunkInfo> StoredDataset::stored_chunks() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  IndexedStore& store = require_chunked();
  std::vector<ChunkInfo> chunks;
  store.for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) {
    if (store.grid().elements_inside(chunk, space_.shape) == 0) return;
    chunks.push_back({store.grid().origin_of(chunk), file().transaction.superblock().base + record.extent.address,
                      record.extent.size, record.filter_mask});
  });
  const auto in_order = [](const ChunkInfo& a, const ChunkInfo& b) {
    return std::ranges::lexicographical_compare(a.origin, b.origin);
  };
  if (!std::ranges::is_sorted(chunks, in_order)) std::ranges::sort(chunks, in_order);
  return chunks;
}

std::optional<ChunkInfo> StoredDataset::stored_chunk(const Shape& origin) {
  const std::shared_lock lock = begin_read();
  IndexedStore& store = require_chunked();
  const std::lock_guard cache_lock(array_.cache);
  const std::optional<ChunkRecord> record = store.locate(store.grid().chunk_at(origin, space_.shape));
  if (!record) return std::nullopt;
  return ChunkInfo{origin, file().transaction.superblock().base + record->extent.address, record->extent.size,
                   record->filter_mask};
}

std::optional<RawChunk> StoredDataset::read_raw_chunk(const Shape& origin) {
  const std::shared_lock lock = begin_read();
  IndexedStore& store = require_chunked();
  std::unique_lock cache_lock(array_.cache);
  const std::optional<ChunkRecord> record = store.locate(store.grid().chunk_at(origin, space_.shape));
  cache_lock.unlock();
  if (!record) return std::nullopt;
  RawChunk chunk{Buffer(record->extent.size), record->filter_mask};
  const MutableBytes bytes = chunk.bytes;
  store.read(record->extent.address, {&bytes, 1});
  return chunk;
}

bool StoredDataset::read_raw_chunks(std::span<const ChunkInfo> chunks, MutableBytes out) {
  const std::shared_lock lock = begin_read();
  IndexedStore& store = require_chunked();
  std::vector<Extent> runs;
  std::unique_lock cache_lock(array_.cache);
  for (const ChunkInfo& chunk : chunks) {
    const std::optional<ChunkRecord> record = store.locate(store.grid().chunk_at(chunk.origin, space_.shape));
    if (!record || record->extent.size != chunk.size || record->filter_mask != chunk.filter_mask) return false;
    if (runs.empty() || runs.back().end() != record->extent.address) runs.push_back({record->extent.address, 0});
    runs.back().size += chunk.size;
  }
  cache_lock.unlock();
  for (const Extent run : runs) {
    const MutableBytes part = out.first(run.size);
    store.read(run.address, {&part, 1});
    out = out.subspan(run.size);
  }
  return true;
}

Extent StoredDataset::plain_extent(Shape& shape) {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  shape = space_.shape;
  if (shape.elements() == 0) return {0, 0};
  const bool is_in_file = layout() == Layout::chunked || (layout() == Layout::contiguous && external_ == nullptr);
  if (!is_in_file || array_.store->is_filtered()) {
    fail(Errc::unsupported,
         "only unfiltered contiguous or chunked data in the file itself can be viewed, so read it instead");
  }
  const std::size_t size = element().type.size();
  Extent all{no_address, shape.elements() * size};
  plan({Selection(), shape, array_.store->grid()}, [&](const Batch& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Part part = batch[index];
      const std::optional<ChunkRecord> record = array_.store->locate(part.chunk);
      if (record && !all.exists()) all.address = record->extent.address;
      if (!record || !part.is_one_run() || record->extent.address != all.address + part.pieces[0].memory * size) {
        fail(Errc::unsupported, "the elements are not all stored, in order and in one piece, so read them instead");
      }
    }
  });
  return all;
}

void StoredDataset::set_cache(const CacheSettings& settings) {
  const std::lock_guard lock(array_.cache);
  array_.cache.set_settings(settings);
}

CacheSettings StoredDataset::cache_settings() {
  const std::lock_guard lock(array_.cache);
  return array_.cache.settings();
}

CacheCounters StoredDataset::cache_counters() {
  const std::lock_guard lock(array_.cache);
  return array_.cache.counters();
}

bool StoredDataset::move_chunks_back() {
  if (indexed_ == nullptr) return false;
  const std::lock_guard lock(access_);
  or_break([&] {
    const std::lock_guard cache_lock(array_.cache);
    has_new_elements_ = indexed_->move_chunks_back();
  });
  if (has_new_elements_) begin_change();
  return has_new_elements_;
}

bool StoredDataset::is_tidy() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  return indexed_ == nullptr || indexed_->is_tidy();
}

}  // namespace pentad
