#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <mutex>

#include "base/bytes.hpp"
#include "pentad/cache.hpp"

namespace pentad {

class ChunkCache;

/// Throws `Errc::invalid_argument` if the settings make no sense.
void require_valid(const CacheSettings& settings);

/// The bytes that all datasets' caches share. A hit takes no lock of it. Thread-safe.
class CacheBudget {
 public:
  using Members = std::list<ChunkCache*>;

  static CacheBudget& instance() noexcept { return the_budget; }

  CacheSettings settings() const noexcept;
  void set_settings(const CacheSettings& settings);
  std::uint64_t limit() const noexcept { return limit_.load(std::memory_order_relaxed); }
  bool is_capped() const noexcept { return is_capped_.load(std::memory_order_relaxed); }
  double preemption() const noexcept { return preemption_.load(std::memory_order_relaxed); }

  /// A clock that moves whenever a chunk asks to be admitted anywhere.
  std::uint64_t now() const noexcept { return clock_.load(std::memory_order_relaxed); }
  std::uint64_t tick() noexcept { return clock_.fetch_add(1, std::memory_order_relaxed) + 1; }

  /// A cache joins when it first holds something.
  Members::iterator join(ChunkCache& cache);
  void leave(Members::iterator membership);
  /// Bytes that are not `shared` count only towards the total that is reported.
  void charge(std::int64_t bytes, bool shared) noexcept;

  /// Evicts clean chunks last used before the given time until `bytes` more fit. The caller holds the lock of `own`.
  bool make_room(std::uint64_t bytes, ChunkCache* own, std::uint64_t used_before);
  /// Has dirty chunks stored while the budget is exceeded. The caller holds no lock.
  void relieve() {
    if (used_.load(std::memory_order_relaxed) > limit()) spill();
  }

  void count(const CacheCounters& more) noexcept;
  CacheCounters counters() const;

 private:
  static constexpr std::uint64_t default_limit = 256 * mib;
  static CacheBudget the_budget;

  /// Threads count in separate cache lines.
  struct alignas(64) Tally {
    std::atomic<std::uint64_t> hits;
    std::atomic<std::uint64_t> misses;
    std::atomic<std::uint64_t> decoded_bytes;
  };

  static std::mutex& members_mutex();
  static Members& members();
  bool evict_one(ChunkCache* own, std::uint64_t used_before);
  bool spill_one();
  void spill();

  std::atomic<std::uint64_t> limit_ = default_limit;
  std::atomic<bool> is_capped_ = false;
  std::atomic<std::size_t> slots_ = CacheSettings().slots;
  std::atomic<double> preemption_ = CacheSettings().preemption;
  std::atomic<std::uint64_t> clock_ = 1;
  std::atomic<std::uint64_t> used_ = 0;
  std::atomic<std::uint64_t> held_ = 0;
  std::array<Tally, 16> tallies_{};
};

}  // namespace pentad
