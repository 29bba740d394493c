#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace pentad {

/// The chunk cache fits itself to what is read and written, so most programs set none of this.
struct CacheSettings {
  /// A cap on cached bytes; zero turns caching off. For the process it is the budget that all datasets share, 256 MiB
  /// unless set. A dataset with a size of its own is held to that instead.
  std::optional<std::size_t> size;
  /// Stored and reported back, for programs written for libhdf5. It limits nothing.
  std::size_t slots = 8191;
  /// From 0 to 1: how strongly to prefer evicting chunks that were read or written in full.
  double preemption = 0.75;

  bool operator==(const CacheSettings&) const = default;
};

struct CacheCounters {
  /// Chunks that a call found in the cache.
  std::uint64_t hits = 0;
  /// Chunks that a call had to fetch from storage.
  std::uint64_t misses = 0;
  /// Bytes that came out of the filters, reading ahead included.
  std::uint64_t decoded_bytes = 0;
  /// Bytes in the cache now.
  std::uint64_t cached_bytes = 0;
};

/// Sets the budget at once, and the slots and preemption of datasets without settings of their own. Throws
/// `Errc::invalid_argument` for a preemption outside 0 to 1. Thread-safe, as are the next two.
void set_default_cache(const CacheSettings& settings);
CacheSettings default_cache();

/// The totals over all datasets that this process has used.
CacheCounters cache_counters();

}  // namespace pentad
