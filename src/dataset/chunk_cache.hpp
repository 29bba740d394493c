#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "base/thread_pool.hpp"
#include "dataset/cache_budget.hpp"
#include "dataset/chunk_key.hpp"
#include "pentad/cache.hpp"
#include "pentad/options.hpp"

namespace pentad {

/// What is remembered of a chunk that is not in the cache, to tell whether caching it would pay.
struct ChunkHistory {
  /// Elements read or written since it was last used in full.
  std::uint64_t touched = 0;
  /// What going to storage for each access has cost beyond the bytes needed, in bytes.
  std::uint64_t waste = 0;
  /// It has been used in full, so using it again is reuse and not streaming.
  bool was_finished = false;
};

/// A chunk's unfiltered bytes. Readers share them, and only a writer, which has the dataset to itself, changes them.
struct CachedChunk {
  enum class State : std::uint8_t {
    active,
    /// Read or written in full, once. Most likely it will not be needed again.
    spent,
    dirty,
    /// Dirty, and being filtered behind the writer.
    encoding,
  };

  bool is_clean() const noexcept { return state == State::active || state == State::spent; }

  Shape coordinates;
  Buffer bytes;
  State state = State::active;
  std::uint64_t last_use = 0;
  std::uint64_t touched = 0;
  bool is_reused = false;
  /// The bytes that differ from what is stored.
  Extent changed{0, 0};
  RawChunk encoded;
  std::list<std::shared_ptr<CachedChunk>>::iterator place;
  /// Loads `bytes`, or fills `encoded` while the state is `encoding`. It comes last so that it ends first.
  Task task;
};

/// A dataset, as the cache sees it when it needs the room that the dataset's dirty chunks take.
class DirtyChunkOwner {
 public:
  /// Takes the locks that a write needs, if they are free. They keep the owner alive.
  virtual bool try_begin_spill() noexcept = 0;
  /// Stores some dirty chunks and releases those locks. A failure surfaces at the file's next write.
  virtual void spill() noexcept = 0;

 protected:
  ~DirtyChunkOwner() = default;
};

/// One dataset's share of the process's chunk cache. It keeps what is partly used until the rest has been, and what is
/// used again for as long as the budget allows, so it is about as large as the working set. Callers hold its lock.
class ChunkCache {
 public:
  using State = CachedChunk::State;

  ChunkCache(std::size_t chunk_size, DirtyChunkOwner& owner) noexcept : chunk_size_(chunk_size), owner_(owner) {}
  ChunkCache(const ChunkCache&) = delete;
  ChunkCache& operator=(const ChunkCache&) = delete;
  ~ChunkCache();

  void lock() { mutex_.lock(); }
  bool try_lock() { return mutex_.try_lock(); }
  void unlock() { mutex_.unlock(); }

  CacheSettings settings() const;
  void set_settings(const CacheSettings& settings);
  /// Whether a user chose the size, which then is a cap and a wish to have it used.
  bool is_capped() const noexcept;
  std::uint64_t limit() const noexcept;

  /// Chunks that this call or the one before has used are not evicted to make room, so a working set that is too large
  /// loses part of its hits and not all of them.
  void begin_call() noexcept { previous_call_ = std::exchange(this_call_, CacheBudget::instance().now()); }
  /// Differs once any chunk has left.
  std::uint64_t revision() const noexcept { return revision_; }

  CachedChunk* find(ChunkCoordinates chunk) const noexcept {
    if (chunks_.empty()) return nullptr;
    const auto found = chunks_.find(chunk);
    return found == chunks_.end() ? nullptr : found->second;
  }
  ChunkHistory& history(ChunkCoordinates chunk);

  /// Adds a chunk whose bytes are not set, evicting others for it. Null if there is no room, unless it is `needed`.
  std::shared_ptr<CachedChunk> admit(ChunkCoordinates chunk, bool needed);
  /// Notes the use of `elements` out of `all`. A clean chunk may leave the cache.
  void touch(CachedChunk& chunk, std::uint64_t elements, std::uint64_t all) {
    chunk.touched += elements;
    // The clock moves only at misses, so most hits change nothing else.
    const bool is_settled = chunk.state == State::active && (chunk.touched < all || chunk.is_reused);
    if (!is_settled || chunk.last_use != this_call_) reorder(chunk, all);
  }
  void set_state(CachedChunk& chunk, State state);
  /// For a chunk that has been stored. It stays if it is unfinished or reused, and there is room.
  void mark_clean(CachedChunk& chunk, std::uint64_t all);
  void drop(CachedChunk& chunk);
  void clear();

  std::size_t count(State state) const noexcept { return list_of(state).size(); }
  CachedChunk* oldest(State state) const noexcept { return count(state) == 0 ? nullptr : list_of(state).front().get(); }
  /// The dirty chunk to store when there are too many.
  CachedChunk* dirty_victim() const noexcept;
  /// These two need no lock.
  std::uint64_t size() const noexcept { return size_.load(std::memory_order_relaxed); }
  void count_decoded(std::uint64_t bytes) noexcept;

  void count_lookups(std::uint64_t hits, std::uint64_t misses) noexcept {
    hits_.store(hits_.load(std::memory_order_relaxed) + hits, std::memory_order_relaxed);
    misses_ += misses;
    if (misses > 0) CacheBudget::instance().count({.misses = misses});
  }
  CacheCounters counters() const noexcept;

 private:
  friend class CacheBudget;
  using List = std::list<std::shared_ptr<CachedChunk>>;

  const List& list_of(State state) const noexcept { return lists_[static_cast<std::size_t>(state)]; }
  List& list_of(State state) noexcept { return lists_[static_cast<std::size_t>(state)]; }
  bool has_own_budget() const noexcept { return settings_ && settings_->size; }
  double preemption() const noexcept;
  void charge(std::int64_t bytes) noexcept;
  bool make_room(std::uint64_t bytes);
  void reorder(CachedChunk& chunk, std::uint64_t all);
  void trim_spent();

  /// The clean chunk to evict next, and how badly it deserves that.
  struct Victim {
    CachedChunk* chunk = nullptr;
    double age = 0;
  };
  Victim clean_victim(std::uint64_t used_before) const noexcept;

  std::size_t chunk_size_;
  DirtyChunkOwner& owner_;
  std::mutex mutex_;
  std::optional<CacheSettings> settings_;
  /// The keys point into the chunks.
  tsl::robin_map<ChunkCoordinates, CachedChunk*, ChunkHash, ChunkEqual> chunks_;
  /// By state, least recently used first.
  std::array<List, 4> lists_;
  /// By hash, since a collision only misleads a guess.
  tsl::robin_map<std::size_t, ChunkHistory> history_;
  std::uint64_t revision_ = 0;
  std::uint64_t this_call_ = 0;
  std::uint64_t previous_call_ = 0;
  std::optional<std::list<ChunkCache*>::iterator> membership_;

  std::atomic<std::uint64_t> size_ = 0;
  std::atomic<std::uint64_t> decoded_bytes_ = 0;
  /// The budget adds these up when asked, which keeps hits off memory that threads share.
  std::atomic<std::uint64_t> hits_ = 0;
  std::uint64_t misses_ = 0;
};

}  // namespace pentad
