#include "dataset/chunk_writer.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/process.hpp"
#include "dataset/run_writer.hpp"
#include "dataset/transfer.hpp"
#include "dataset/write_back.hpp"

namespace pentad {
namespace {

using State = CachedChunk::State;

/// Less gathering than this is done before a sleeping thread could help.
constexpr std::uint64_t smallest_shared_cost = 768 * kib;
constexpr std::uint64_t least_wave = 2 * mib;

/// Sends each part of a write either straight to storage or into a chunk in the cache.
class ChunkWriter {
 public:
  ChunkWriter(ChunkedArray& array, const PlainInput& in, bool has_gaps)
      : array_(array),
        store_(*array.store),
        cache_(array.cache),
        write_back_(array),
        direct_(*array.store, in, has_gaps),
        in_(in),
        has_gaps_(has_gaps) {}

  void write(const Batch& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      take(batch[index]);
      // A wave bounds the memory that whole chunks take on their way through.
      if (wave_.size() > 1 && wave_.size() * store_.chunk_size() >= least_wave && wave_.size() >= thread_count()) {
        run_wave();
      }
    }
    run_wave();
  }

  void finish() {
    direct_.finish();
    std::unique_lock lock(cache_);
    cache_.count_lookups(hits_, misses_);
    const std::uint64_t cap = cache_.is_capped() ? cache_.limit() : unlimited;
    lock.unlock();
    while (cache_.size() > cap && write_back_.store_one()) {
    }
  }

 private:
  /// A part that goes into the cache. A dirty chunk is never evicted, so the pointer holds.
  struct Job {
    Part part;
    CachedChunk* entry;
    bool needs_fill;
    bool is_finished;
    /// It is unfiltered and has its place already, so it can be stored out of turn.
    bool stays;
  };

  void take(const Part& part) {
    std::unique_lock lock(cache_);
    if (hits_ + misses_ == 0) cache_.begin_call();
    CachedChunk* entry = cache_.find(part.chunk);
    if (entry != nullptr && entry->state == State::encoding) {
      lock.unlock();
      write_back_.await(part.chunk);
      lock.lock();
      entry = cache_.find(part.chunk);
    }
    const bool is_whole = part.covers(store_.grid().elements_inside(part.chunk, array_.space.shape));
    if (entry != nullptr && is_whole && !entry->task.done()) {
      cache_.drop(*entry);
      entry = nullptr;
    }
    ++(entry != nullptr ? hits_ : misses_);

    bool needs_fill = false;
    bool stays = false;
    if (entry == nullptr) {
      const std::optional<ChunkRecord> record = store_.locate(part.chunk);
      if (!store_.is_filtered() && goes_direct(part, record, is_whole)) {
        Extent extent = record ? record->extent : store_.place(part.chunk, store_.chunk_size(), 0);
        if (record) extent.address = store_.prepare_overwrite(part.chunk, extent, bytes_spanned(part));
        lock.unlock();
        if (!record && !part.covers(store_.grid().elements)) store_.write_zeros(extent);
        return direct_.write(part, extent.address);
      }
      entry = cache_.admit(part.chunk, true).get();
      stays = record && !store_.is_filtered() && store_.is_writable_in_place(*record);
      if (record && !is_whole) {
        array_.prepare_load(*entry, *record);
        wave_cost_ += (store_.is_filtered() ? 8 : 1) * store_.chunk_size();
      } else {
        needs_fill = has_gaps_ || !part.covers(store_.grid().elements);
      }
    }
    add_job(part, *entry, needs_fill, stays);
  }

  Extent bytes_spanned(const Part& part) const {
    const Extent span = part.span();
    return {span.address * store_.element_size(), span.size * store_.element_size()};
  }

  void add_job(const Part& part, CachedChunk& entry, bool needs_fill, bool stays) {
    const Extent span = bytes_spanned(part);
    const std::uint64_t end = std::max(entry.changed.end(), span.end());
    const std::uint64_t start = std::min(entry.changed.size > 0 ? entry.changed.address : end, span.address);
    entry.changed = {start, end - start};
    if (entry.state != State::dirty) {
      entry.is_reused |= entry.state == State::spent;
      // Only what is written counts towards finishing it, unless the cache has just taken it over from storage.
      if (entry.task.done()) entry.touched = 0;
      cache_.set_state(entry, State::dirty);
    }
    // Along an axis that can grow, the rest of the chunk is still to come.
    const std::uint64_t all = store_.grid().elements_inside(part.chunk, array_.space.max_shape);
    cache_.touch(entry, part.elements, all);
    wave_.push_back({part, &entry, needs_fill, entry.touched >= all && !entry.is_reused, stays});
    wave_cost_ += part.elements * store_.element_size();
  }

  bool goes_direct(const Part& part, const std::optional<ChunkRecord>& record, bool is_whole) {
    const bool is_full = part.covers(store_.grid().elements);
    if (record ? !store_.is_writable_in_place(*record) : !is_full && !array_.fill.element.empty()) return false;
    const std::uint64_t runs = part.runs();
    const std::uint64_t written = part.elements * store_.element_size();
    if (in_.conversion.is_copy() && (written >= runs * call_cost || (is_whole && runs == 1))) return true;
    if (is_whole) return false;
    if (store_.chunk_size() > cache_.limit() && runs * call_cost < store_.chunk_size()) return true;
    if (!record) return false;

    // The whole chunk is read once doing without it has cost as much.
    ChunkHistory& history = cache_.history(part.chunk);
    if (history.waste + runs * call_cost > record->extent.size) return false;
    history.waste += runs * call_cost;
    history.touched += part.elements;
    return true;
  }

  void run_job(const Job& job) {
    job.entry->task.wait();
    if (job.needs_fill) array_.fill.spread(job.entry->bytes);
    copy_to_chunk(job.part, in_.data, job.entry->bytes.data(), in_.conversion);
    // One thread then writes while another converts.
    if (job.is_finished && job.stays) write_back_.send(*job.entry);
  }

  void run_wave() {
    if (wave_.empty()) return;
    if (wave_cost_ >= smallest_shared_cost && store_.runs_on_any_thread()) {
      parallel_for(wave_.size(), [&](std::size_t index) { run_job(wave_[index]); });
    } else {
      for (const Job& job : wave_) run_job(job);
    }
    for (const Job& job : wave_) {
      if (job.is_finished && !job.stays) write_back_.send(*job.entry);
    }
    wave_.clear();
    wave_cost_ = 0;
    if (misses_ > 0) write_back_.enforce_limit();
  }

  ChunkedArray& array_;
  ChunkStore& store_;
  ChunkCache& cache_;
  WriteBack write_back_;
  RunWriter direct_;
  const PlainInput& in_;
  bool has_gaps_;
  SmallVector<Job, 4> wave_;
  std::uint64_t wave_cost_ = 0;
  std::uint64_t hits_ = 0;
  std::uint64_t misses_ = 0;
};

}  // namespace

void write_chunks(ChunkedArray& array, const Selection& selection, const PlainInput& in, bool has_gaps) {
  ChunkWriter writer(array, in, has_gaps);
  plan({selection, array.space.shape, array.store->grid(), in.strides},
       [&](const Batch& batch) { writer.write(batch); });
  writer.finish();
}

}  // namespace pentad
