#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "base/cursor.hpp"
#include "storage/storage.hpp"
#include "transaction/read_cache.hpp"

namespace pentad {

/// Copies what two ranges of a file have in common from one to the other.
void copy_overlap(std::uint64_t from_offset, Bytes from, std::uint64_t to_offset, MutableBytes to);

/// Storage in which small reads are cached and small writes are merged. Reads see all earlier writes, and never write.
/// Writes reach the storage in no particular order until `drain`. Thread-safe.
class BufferedStorage {
 public:
  BufferedStorage(std::unique_ptr<Storage> storage, bool writable);

  Storage& storage() const noexcept { return *storage_; }

  /// In a writable file, what lies past the storage's end reads as zeros.
  void read_small(std::uint64_t offset, MutableBytes out);
  void read(std::uint64_t offset, std::span<const MutableBytes> parts);
  /// For a read-only file that another process is changing. No read may be under way.
  void stop_caching() noexcept { is_caching_ = false; }
  ReadCache::Use cache_use(bool resets) {
    const std::lock_guard lock(mutex_);
    return cache_.use(resets);
  }

  void write(std::uint64_t offset, std::span<const Bytes> parts);
  /// Costs nothing where the file has never been written.
  void write_zeros(Extent range);
  void drain();
  /// Nothing may be waiting to be drained.
  void resize(std::uint64_t size);

  /// Drops any writes that were not drained.
  void close();

 private:
  /// Consecutive bytes that wait to be written.
  struct Run {
    Extent range{0, 0};
    Buffer bytes;
    std::uint64_t last_use = 0;
  };

  bool is_all_stored(Extent range) const;
  void read_through_runs(std::uint64_t offset, MutableBytes out);
  void merge(std::uint64_t offset, std::span<const Bytes> parts);
  std::byte* make_room(Extent range);
  void drain(Run& run);
  void forget(Run& run);

  std::unique_ptr<Storage> storage_;
  bool writable_;
  bool is_caching_ = true;
  std::mutex mutex_;
  ReadCache cache_;
  /// They never overlap.
  std::array<Run, 4> runs_;
  /// From here on the file has never been written.
  std::uint64_t blank_from_;
  std::uint64_t clock_ = 0;
};

}  // namespace pentad
