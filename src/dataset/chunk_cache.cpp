#include "dataset/chunk_cache.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

/// What a chunk costs besides its bytes, which matters when chunks are tiny.
constexpr std::size_t bookkeeping = sizeof(CachedChunk) + 128;
/// With no preemption, this much of spent chunks is kept in case they are read again soon.
constexpr double spent_allowance = 16 * mib;
constexpr std::size_t longest_history = 65536;

}  // namespace

ChunkCache::~ChunkCache() {
  if (!membership_) return;
  CacheBudget::instance().leave(*membership_);
  const std::lock_guard lock(mutex_);
  clear();
}

CacheSettings ChunkCache::settings() const {
  if (settings_) return *settings_;
  return CacheBudget::instance().settings();
}

void ChunkCache::set_settings(const CacheSettings& settings) {
  require_valid(settings);
  const auto held = static_cast<std::int64_t>(size());
  charge(-held);
  settings_ = settings;
  charge(held);
  previous_call_ = unlimited;
  make_room(0);
}

bool ChunkCache::is_capped() const noexcept { return has_own_budget() || CacheBudget::instance().is_capped(); }

std::uint64_t ChunkCache::limit() const noexcept {
  return settings_ && settings_->size ? *settings_->size : CacheBudget::instance().limit();
}

double ChunkCache::preemption() const noexcept {
  return settings_ ? settings_->preemption : CacheBudget::instance().preemption();
}

ChunkHistory& ChunkCache::history(ChunkCoordinates chunk) {
  const std::size_t hash = ChunkHash()(chunk);
  // What could not all have stayed in the cache is not worth remembering either.
  const std::uint64_t longest = std::clamp<std::uint64_t>(limit() / (chunk_size_ + bookkeeping), 1, longest_history);
  if (history_.size() >= longest && !history_.contains(hash)) history_.clear();
  return history_[hash];
}

void ChunkCache::charge(std::int64_t bytes) noexcept {
  size_.store(size() + static_cast<std::uint64_t>(bytes), std::memory_order_relaxed);
  CacheBudget::instance().charge(bytes, !has_own_budget());
}

ChunkCache::Victim ChunkCache::clean_victim(std::uint64_t used_before) const noexcept {
  const std::uint64_t now = CacheBudget::instance().now();
  const auto age_of = [&](const CachedChunk* chunk) { return static_cast<double>(now - chunk->last_use + 1); };
  Victim victim;
  if (CachedChunk* active = oldest(State::active); active != nullptr && active->last_use < used_before) {
    victim = {active, age_of(active)};
  }
  if (CachedChunk* spent = oldest(State::spent)) {
    const double age = age_of(spent) / std::max(1 - preemption(), 1e-12);
    if (age >= victim.age) victim = {spent, age};
  }
  return victim;
}

bool ChunkCache::make_room(std::uint64_t bytes) {
  if (bytes > limit()) return false;
  if (!has_own_budget()) return CacheBudget::instance().make_room(bytes, this, previous_call_);
  while (size() + bytes > limit()) {
    CachedChunk* victim = clean_victim(previous_call_).chunk;
    if (victim == nullptr) return false;
    drop(*victim);
  }
  return true;
}

std::shared_ptr<CachedChunk> ChunkCache::admit(ChunkCoordinates chunk, bool needed) {
  CacheBudget& budget = CacheBudget::instance();
  const std::uint64_t now = budget.tick();
  // Without a cap, one chunk is kept however large, since decoding it for every slice would be a cliff.
  if (!is_capped() && chunk_size_ > limit()) {
    if (CachedChunk* victim = clean_victim(previous_call_).chunk) drop(*victim);
  }
  if (!make_room(chunk_size_) && !needed && (is_capped() || !chunks_.empty())) return nullptr;

  auto entry = std::make_shared<CachedChunk>();
  entry->coordinates = Shape(chunk);
  entry->bytes = Buffer(chunk_size_);
  entry->last_use = now;
  if (const auto past = history_.find(ChunkHash()(chunk)); past != history_.end()) {
    entry->touched = past->second.touched;
    entry->is_reused = past->second.was_finished;
    history_.erase(past);
  }
  if (!membership_) membership_ = budget.join(*this);
  entry->place = list_of(State::active).insert(list_of(State::active).end(), entry);
  chunks_.emplace(entry->coordinates, entry.get());
  charge(static_cast<std::int64_t>(chunk_size_ + bookkeeping));
  return entry;
}

void ChunkCache::set_state(CachedChunk& chunk, State state) {
  list_of(state).splice(list_of(state).end(), list_of(chunk.state), chunk.place);
  chunk.state = state;
}

void ChunkCache::reorder(CachedChunk& chunk, std::uint64_t all) {
  const std::uint64_t now = CacheBudget::instance().now();
  const bool is_stale = std::exchange(chunk.last_use, now) != now;
  if (chunk.state == State::spent) {
    chunk.is_reused = true;
    set_state(chunk, State::active);
  } else if (chunk.state == State::active && chunk.touched >= all && !chunk.is_reused && preemption() > 0) {
    set_state(chunk, State::spent);
    trim_spent();
  } else if (is_stale && chunk.state != State::encoding) {
    set_state(chunk, chunk.state);
  }
}

void ChunkCache::trim_spent() {
  if (is_capped()) return;
  const auto allowance = static_cast<std::uint64_t>((1 - preemption()) * spent_allowance);
  while (count(State::spent) * (chunk_size_ + bookkeeping) > allowance) drop(*oldest(State::spent));
}

void ChunkCache::mark_clean(CachedChunk& chunk, std::uint64_t all) {
  chunk.changed = {0, 0};
  chunk.encoded = {};
  const bool is_streamed = chunk.touched >= all && !chunk.is_reused && !is_capped();
  if (is_streamed || size() > limit()) return drop(chunk);
  set_state(chunk, State::active);
}

void ChunkCache::drop(CachedChunk& chunk) {
  if (chunk.state != State::active || chunk.is_reused) history(chunk.coordinates).was_finished = true;
  ++revision_;
  chunks_.erase(chunk.coordinates);
  charge(-static_cast<std::int64_t>(chunk_size_ + bookkeeping));
  list_of(chunk.state).erase(chunk.place);
}

void ChunkCache::clear() {
  history_.clear();
  if (chunks_.empty()) return;
  ++revision_;
  chunks_.clear();
  lists_ = {};
  charge(-static_cast<std::int64_t>(size()));
}

CachedChunk* ChunkCache::dirty_victim() const noexcept {
  CachedChunk* victim = oldest(State::dirty);
  return victim == nullptr || victim->last_use < previous_call_ ? victim : list_of(State::dirty).back().get();
}

void ChunkCache::count_decoded(std::uint64_t bytes) noexcept {
  decoded_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  CacheBudget::instance().count({.decoded_bytes = bytes});
}

CacheCounters ChunkCache::counters() const noexcept {
  return {hits_, misses_, decoded_bytes_.load(std::memory_order_relaxed), chunks_.size() * chunk_size_};
}

}  // namespace pentad
