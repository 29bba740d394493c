#include "dataset/chunk_reader.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "base/process.hpp"
#include "dataset/read_job.hpp"
#include "dataset/transfer.hpp"

namespace pentad {
namespace {

using Way = ReadJob::Way;

/// Decoding a byte takes at least as long as copying this many.
constexpr std::uint64_t decode_factor = 8;
/// Hits are copied on the spot, under the cache's lock, until they add up to this.
constexpr std::uint64_t most_copied_at_once = 128 * kib;
constexpr std::uint64_t least_read_ahead = 2 * mib;

/// Decides, under the cache's lock, how each part of a read is served.
class ChunkReader {
 public:
  ChunkReader(ChunkedArray& array, const Selection& selection, const PlainOutput& out)
      : array_(array), store_(*array.store), cache_(array.cache), selection_(selection), out_(out) {}

  void read(const Batch& batch) {
    {
      const std::lock_guard lock(cache_);
      if (is_first_batch_) cache_.begin_call();
      const std::uint64_t revision = cache_.revision();
      std::uint64_t hits = 0;
      for (std::size_t index = 0; index < batch.size(); ++index) {
        const Part part = batch[index];
        if (CachedChunk* entry = cache_.find(part.chunk)) {
          ++hits;
          take_cached(part, *entry, batch.size() - index);
        } else {
          take_stored(add_job(part, batch.size() - index));
        }
      }
      cache_.count_lookups(hits, batch.size() - hits);
      if (is_first_batch_ && !batch.is_full()) {
        if (jobs_.empty() && cache_.revision() == revision) remember(batch);
        if (store_.is_filtered()) follow_pattern(batch);
      }
      is_first_batch_ = false;
    }
    if (jobs_.empty()) return;
    try {
      run_jobs(array_, jobs_, out_);
    } catch (...) {
      forget_failed_loads();
      throw;
    }
    jobs_.clear();
  }

 private:
  std::uint64_t wanted_size(const Part& part) const { return part.elements * store_.element_size(); }
  std::uint64_t elements_inside(const Part& part) const {
    return store_.grid().elements_inside(part.chunk, array_.space.shape);
  }

  ReadJob& add_job(const Part& part, std::size_t parts_left) {
    if (jobs_.empty()) jobs_.reserve(parts_left);
    return jobs_.emplace_back(ReadJob{.part = part, .cost = part.elements * out_.conversion.to_size() + 256});
  }

  void take_cached(const Part& part, CachedChunk& entry, std::size_t parts_left) {
    const bool is_loaded = entry.state == CachedChunk::State::encoding || entry.task.done();
    copied_ += wanted_size(part);
    if (is_loaded && copied_ <= most_copied_at_once) {
      copy_to_memory(part, entry.bytes.data(), 0, out_.data, out_.conversion);
    } else {
      ReadJob& job = add_job(part, parts_left);
      job.way = Way::cached;
      job.entry = *entry.place;
      job.is_loading = !is_loaded;
    }
    cache_.touch(entry, entry.is_clean() ? part.elements : 0, elements_inside(part));
  }

  void take_stored(ReadJob& job) {
    const std::optional<ChunkRecord> record = store_.locate(job.part.chunk);
    if (!record) return;
    job.record = *record;
    const std::uint64_t all = elements_inside(job.part);
    const std::uint64_t load_cost = (store_.is_filtered() ? decode_factor : 1) * store_.chunk_size() + call_cost;
    const bool is_worth_caching = store_.is_filtered() ? choose_filtered(job, all) : choose_unfiltered(job, all);
    if (is_worth_caching) job.entry = cache_.admit(job.part.chunk, false);
    if (job.entry) {
      job.way = Way::cached;
      array_.prepare_load(*job.entry, job.record);
      cache_.touch(*job.entry, job.part.elements, all);
    }
    if (job.way == Way::cached || job.way == Way::decode) job.cost += load_cost;
  }

  /// These two choose how to do without the cache, and return whether using it would pay.
  bool choose_filtered(ReadJob& job, std::uint64_t all) {
    job.way = Way::decode;
    job.needed = job.record.extent;
    // A chunk that is read whole is streaming past, until it comes again.
    return !job.part.covers(all) || cache_.is_capped() ||
           std::exchange(cache_.history(job.part.chunk).was_finished, true);
  }

  bool choose_unfiltered(ReadJob& job, std::uint64_t all) {
    const Extent span = job.part.span();
    job.way = Way::sieve;
    job.needed = {job.record.extent.address + span.address * store_.element_size(), span.size * store_.element_size()};
    if (!store_.resident(job.needed).empty()) return false;

    const std::uint64_t wanted = wanted_size(job.part);
    const std::uint64_t gaps = job.needed.size - std::min(job.needed.size, wanted);
    const std::uint64_t runs = job.part.runs();
    const bool is_sparse = gaps > (runs - 1) * call_cost;
    const bool has_long_runs = out_.conversion.is_copy() ? wanted >= runs * shortest_direct_run : wanted > runs * mib;
    // A lone small run goes straight to memory too, unless it is a tiny chunk that may share a read with the next.
    const bool is_lone = runs == 1 && out_.conversion.is_copy() && jobs_.capacity() == 1;
    if (is_sparse || has_long_runs || is_lone) job.way = Way::runs;
    const std::uint64_t waste = is_sparse ? runs * call_cost : gaps + call_cost;
    job.cost += waste;
    if (job.part.covers(all) || waste < wanted / 4) return false;

    // The whole chunk is read once doing without it has cost as much.
    ChunkHistory& history = cache_.history(job.part.chunk);
    if (history.waste >= job.record.extent.size) return true;
    history.waste += waste;
    history.touched += job.part.elements;
    return false;
  }

  /// Keeps the plan once two reads in a row have begun in the same chunk, which random access seldom does.
  void remember(const Batch& batch) {
    const CachedChunk* first = cache_.find(batch[0].chunk);
    if (std::exchange(array_.latest_hit, first) != first || !selection_.is_only_slices() || out_.strides != nullptr)
      return;
    if (!array_.shifted_read) array_.shifted_read = std::make_unique<ShiftedRead>();
    array_.shifted_read->remember(selection_, array_.space.shape, store_.grid(), batch, cache_);
  }

  /// When two calls in a row have moved by the same step, decodes what the next ones would need.
  void follow_pattern(const Batch& batch) {
    ReadPattern& pattern = array_.pattern;
    const ChunkCoordinates first = batch[0].chunk;
    if (pattern.position.empty()) pattern.position = Shape(first);
    if (ChunkEqual()(first, pattern.position)) return;
    Shape move(first);
    for (std::size_t axis = 0; axis < move.rank(); ++axis) move[axis] -= pattern.position[axis];
    pattern.position = Shape(first);
    const bool is_steady = std::exchange(pattern.move, move) == move;

    const std::uint64_t step_size = batch.size() * store_.chunk_size();
    if (!is_steady || step_size < 4 * call_cost || thread_count() == 1 || !store_.runs_on_any_thread()) return;
    const std::uint64_t reach =
        std::min(std::max(least_read_ahead, 2 * thread_count() * store_.chunk_size()), cache_.limit() / 4);
    const std::uint64_t steps =
        step_size > cache_.limit() / 4 ? 0 : std::clamp<std::uint64_t>(reach / step_size, 1, 16);
    for (std::uint64_t step = 1; step <= steps; ++step) {
      for (std::size_t index = 0; index < batch.size(); ++index) read_ahead(batch[index].chunk, step);
    }
  }

  void read_ahead(ChunkCoordinates from, std::uint64_t steps) {
    Shape chunk(from);
    for (std::size_t axis = 0; axis < chunk.rank(); ++axis) {
      // A step backwards wraps around, and so does a position before the start.
      chunk[axis] += steps * array_.pattern.move[axis];
      if (chunk[axis] >= divide_up(array_.space.shape[axis], store_.grid().chunk[axis])) return;
    }
    if (cache_.find(chunk) != nullptr) return;
    std::optional<ChunkRecord> record;
    try {
      record = store_.locate(chunk);
    } catch (const Error&) {
      return;  // The read that needs this chunk will meet the damage, and report it.
    }
    if (const std::shared_ptr<CachedChunk> entry = record ? cache_.admit(chunk, false) : nullptr) {
      array_.prepare_load(*entry, *record);
      entry->task.start();
    }
  }

  /// The cause may pass, as when a missing filter is registered, so the next read tries again.
  void forget_failed_loads() {
    const std::lock_guard lock(cache_);
    for (const ReadJob& job : jobs_) {
      CachedChunk* entry = job.entry.get();
      if (entry != nullptr && entry->is_clean() && !entry->task.done() && cache_.find(job.part.chunk) == entry) {
        cache_.drop(*entry);
      }
    }
  }

  ChunkedArray& array_;
  ChunkStore& store_;
  ChunkCache& cache_;
  const Selection& selection_;
  const PlainOutput& out_;
  std::vector<ReadJob> jobs_;
  std::uint64_t copied_ = 0;
  bool is_first_batch_ = true;
};

}  // namespace

void read_chunks(ChunkedArray& array, const Selection& selection, const PlainOutput& out) {
  if (array.cache.size() > 0) {
    const std::lock_guard lock(array.cache);
    if (array.shifted_read && array.shifted_read->try_read(selection, array.space.shape, array.cache, out)) return;
  }
  ChunkReader reader(array, selection, out);
  plan({selection, array.space.shape, array.store->grid(), out.strides},
       [&](const Batch& batch) { reader.read(batch); });
}

}  // namespace pentad
