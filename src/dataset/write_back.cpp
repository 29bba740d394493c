#include "dataset/write_back.hpp"

#include <algorithm>
#include <mutex>

#include "base/process.hpp"
#include "filters/codec.hpp"

namespace pentad {
namespace {

using State = CachedChunk::State;

/// Enough small chunks to keep the workers busy while the writer is away.
constexpr std::uint64_t least_in_flight = 2 * mib;

bool is_deflated(const Pipeline& pipeline) {
  return std::ranges::count(pipeline.filters(), deflate_codec.id, &Filter::id) > 0;
}

void encode(const ChunkStore& store, CachedChunk& entry, DeflateHistory& history) {
  entry.encoded = with_context([&] { return "chunk " + to_string(store.grid().origin_of(entry.coordinates)); },
                               [&] { return store.pipeline().encode(entry.bytes, &history); });
}

}  // namespace

CachedChunk* WriteBack::oldest(State state) {
  const std::lock_guard lock(cache_);
  return cache_.oldest(state);
}

void WriteBack::send(CachedChunk& entry) {
  if (!store_.is_filtered()) return store_unfiltered(entry);
  if (!array_.deflate_history) array_.deflate_history = std::make_unique<DeflateHistory>();
  DeflateHistory& history = *array_.deflate_history;
  const bool is_trial = is_deflated(store_.pipeline()) && history.advance(store_.chunk_size());
  if (is_trial) encode(store_, entry, history);
  std::unique_lock lock(cache_);
  entry.task =
      is_trial ? Task() : Task([&store = store_, &entry, history]() mutable { encode(store, entry, history); });
  cache_.set_state(entry, State::encoding);
  const std::size_t in_flight = cache_.count(State::encoding);
  lock.unlock();

  std::uint64_t most_in_flight = 0;
  if (thread_count() > 1 && store_.runs_on_any_thread()) {
    if (!is_trial) entry.task.start();
    help_with_backlog();
    most_in_flight =
        std::clamp<std::uint64_t>(least_in_flight / store_.chunk_size(), 3 * thread_count(), 64 * thread_count());
  }
  if (in_flight > most_in_flight) store_one();
}

void WriteBack::store_encoded(CachedChunk& entry) {
  entry.task.wait();
  const Bytes bytes = entry.encoded.bytes;
  std::unique_lock lock(cache_);
  const Extent extent = store_.place(entry.coordinates, bytes.size(), entry.encoded.filter_mask);
  lock.unlock();
  store_.write(extent.address, {&bytes, 1});
  mark_clean(entry);
}

void WriteBack::store_unfiltered(CachedChunk& entry) {
  std::unique_lock lock(cache_);
  const std::optional<ChunkRecord> record = store_.locate(entry.coordinates);
  const bool stays = record && store_.is_writable_in_place(*record);
  const Address address =
      stays ? store_.prepare_overwrite(entry.coordinates, record->extent, entry.changed) + entry.changed.address
            : store_.place(entry.coordinates, store_.chunk_size(), 0).address;
  lock.unlock();
  const Bytes bytes =
      stays ? Bytes(entry.bytes).subspan(entry.changed.address, entry.changed.size) : Bytes(entry.bytes);
  store_.write(address, {&bytes, 1});
  mark_clean(entry);
}

void WriteBack::mark_clean(CachedChunk& entry) {
  const std::lock_guard lock(cache_);
  cache_.mark_clean(entry, store_.grid().elements_inside(entry.coordinates, array_.space.max_shape));
}

void WriteBack::await(ChunkCoordinates chunk) {
  for (bool found = false; !found;) {
    CachedChunk& entry = *oldest(State::encoding);
    found = ChunkEqual()(chunk, entry.coordinates);
    store_encoded(entry);
  }
}

bool WriteBack::store_one() {
  if (CachedChunk* sent = oldest(State::encoding)) {
    store_encoded(*sent);
    return true;
  }
  std::unique_lock lock(cache_);
  CachedChunk* victim = cache_.dirty_victim();
  lock.unlock();
  if (victim == nullptr) return false;
  send(*victim);
  if (CachedChunk* sent = oldest(State::encoding)) store_encoded(*sent);
  return true;
}

void WriteBack::enforce_limit() {
  for (;;) {
    std::unique_lock lock(cache_);
    // Chunks in flight are as good as gone, and without a cap one dirty chunk stays however large.
    const std::size_t dirty = cache_.count(State::dirty);
    const bool is_over = dirty * store_.chunk_size() > cache_.limit() && (dirty > 1 || cache_.is_capped());
    CachedChunk* victim = is_over ? cache_.dirty_victim() : nullptr;
    lock.unlock();
    if (victim == nullptr) return;
    send(*victim);
  }
}

void WriteBack::drain() {
  if (cache_.size() == 0) return;
  while (CachedChunk* entry = oldest(State::dirty)) send(*entry);
  while (store_one()) {
  }
}

}  // namespace pentad
