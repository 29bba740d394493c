#include "dataset/cache_budget.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/fork_guard.hpp"
#include "base/process.hpp"
#include "dataset/chunk_cache.hpp"

namespace pentad {
namespace {

/// Looking at a few caches in turn finds a chunk that is nearly the oldest, at a cost that does not grow with their
/// number.
constexpr std::size_t caches_sampled = 8;
/// If those have nothing to give.
constexpr std::size_t most_caches_searched = 1024;

/// Locks the next few caches in turn, and returns the one with the highest `score` above `best`, still locked.
template <class Score>
std::unique_lock<ChunkCache> sample(CacheBudget::Members& members, const ChunkCache* own, double best,
                                    const Score& score) {
  std::unique_lock<ChunkCache> winner;
  for (std::size_t seen = 0; seen < std::min(members.size(), best > 0 ? caches_sampled : most_caches_searched);
       ++seen) {
    members.splice(members.end(), members, members.begin());
    if (members.back() == own) continue;
    std::unique_lock candidate(*members.back(), std::try_to_lock);
    if (const double its = candidate ? score(*members.back()) : 0; its > best) {
      best = its;
      winner = std::move(candidate);
    }
  }
  return winner;
}

}  // namespace

constinit CacheBudget CacheBudget::the_budget;

void require_valid(const CacheSettings& settings) {
  if (std::isnan(settings.preemption) || settings.preemption < 0 || settings.preemption > 1) {
    fail(Errc::invalid_argument, "a cache's preemption must be from 0 to 1, and {} is not", settings.preemption);
  }
}

std::mutex& CacheBudget::members_mutex() {
  static std::mutex mutex;
  return mutex;
}

CacheBudget::Members& CacheBudget::members() {
  // Never destroyed, since files in static storage may close after it would be.
  static Members& all = *[] {
    hold_across_fork<members_mutex>();
    return new Members;
  }();
  return all;
}

CacheSettings CacheBudget::settings() const noexcept {
  return {.size = is_capped() ? std::optional(limit()) : std::nullopt, .slots = slots_, .preemption = preemption()};
}

void CacheBudget::set_settings(const CacheSettings& settings) {
  require_valid(settings);
  limit_ = settings.size.value_or(default_limit);
  is_capped_ = settings.size.has_value();
  slots_ = settings.slots;
  preemption_ = settings.preemption;
  relieve();
}

CacheBudget::Members::iterator CacheBudget::join(ChunkCache& cache) {
  Members& all = members();
  const std::lock_guard lock(members_mutex());
  return all.insert(all.end(), &cache);
}

void CacheBudget::leave(Members::iterator membership) {
  const std::lock_guard lock(members_mutex());
  count({.hits = (*membership)->hits_});
  members().erase(membership);
}

void CacheBudget::charge(std::int64_t bytes, bool shared) noexcept {
  if (shared) used_.fetch_add(static_cast<std::uint64_t>(bytes), std::memory_order_relaxed);
  held_.fetch_add(static_cast<std::uint64_t>(bytes), std::memory_order_relaxed);
}

bool CacheBudget::evict_one(ChunkCache* own, std::uint64_t used_before) {
  const ChunkCache::Victim own_victim = own != nullptr ? own->clean_victim(used_before) : ChunkCache::Victim();
  Members& all = members();
  std::unique_lock members_lock(members_mutex());
  const std::unique_lock other = sample(all, own, own_victim.age, [&](const ChunkCache& cache) {
    return cache.has_own_budget() ? 0 : cache.clean_victim(used_before).age;
  });
  members_lock.unlock();
  ChunkCache* cache = other ? other.mutex() : own;
  CachedChunk* victim = other ? cache->clean_victim(used_before).chunk : own_victim.chunk;
  if (victim != nullptr) cache->drop(*victim);
  return victim != nullptr;
}

bool CacheBudget::make_room(std::uint64_t bytes, ChunkCache* own, std::uint64_t used_before) {
  while (used_.load(std::memory_order_relaxed) + bytes > limit()) {
    if (!evict_one(own, used_before)) return false;
  }
  return true;
}

bool CacheBudget::spill_one() {
  Members& all = members();
  std::unique_lock members_lock(members_mutex());
  std::unique_lock found = sample(all, nullptr, 0, [&](const ChunkCache& cache) {
    const CachedChunk* encoding = cache.oldest(ChunkCache::State::encoding);
    const CachedChunk* oldest = encoding != nullptr ? encoding : cache.oldest(ChunkCache::State::dirty);
    return oldest == nullptr || cache.has_own_budget() ? 0 : static_cast<double>(now() - oldest->last_use + 1);
  });
  members_lock.unlock();
  if (!found) return false;
  DirtyChunkOwner& owner = found.mutex()->owner_;
  if (!owner.try_begin_spill()) return false;
  found.unlock();
  owner.spill();
  return true;
}

void CacheBudget::spill() {
  const ForkGuard guard;
  while (used_.load(std::memory_order_relaxed) > limit()) {
    // A single chunk that is larger than the default budget stays while it is in use.
    const std::uint64_t used_before = is_capped() ? unlimited : now();
    if (!evict_one(nullptr, used_before) && !spill_one()) return;
  }
}

void CacheBudget::count(const CacheCounters& more) noexcept {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t mine = threads++;
  Tally& tally = tallies_[mine % tallies_.size()];
  if (more.hits != 0) tally.hits.fetch_add(more.hits, std::memory_order_relaxed);
  if (more.misses != 0) tally.misses.fetch_add(more.misses, std::memory_order_relaxed);
  if (more.decoded_bytes != 0) tally.decoded_bytes.fetch_add(more.decoded_bytes, std::memory_order_relaxed);
}

CacheCounters CacheBudget::counters() const {
  CacheCounters total{.cached_bytes = held_};
  const Members& all = members();
  const std::lock_guard lock(members_mutex());
  for (const ChunkCache* cache : all) total.hits += cache->hits_;
  for (const Tally& tally : tallies_) {
    total.hits += tally.hits;
    total.misses += tally.misses;
    total.decoded_bytes += tally.decoded_bytes;
  }
  return total;
}

}  // namespace pentad
