#include "dataset/read_job.hpp"

#include <algorithm>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/interruption.hpp"
#include "base/process.hpp"
#include "dataset/clusters.hpp"
#include "dataset/prefetch.hpp"
#include "dataset/transfer.hpp"

namespace pentad {
namespace {

using Way = ReadJob::Way;

/// Less work than this is done before a sleeping thread could help.
constexpr std::uint64_t smallest_shared_cost = 768 * kib;
/// Two threads that first touch the same huge page wait for each other, so shares of large reads span several.
constexpr std::uint64_t largest_share = 8 * mib;
/// Fetched bytes should still be in the processor's cache when they are used.
constexpr std::uint64_t largest_fetch = 256 * kib;

/// Runs consecutive jobs on one thread.
class JobRunner {
 public:
  JobRunner(ChunkedArray& array, const PlainOutput& out) : array_(array), store_(*array.store), out_(out) {}

  void run(std::span<const ReadJob> jobs) {
    prefetch(store_, jobs);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const ReadJob& job = jobs[index];
      switch (job.way) {
        case Way::fill: fill(job); break;
        case Way::cached:
          if (job.is_loading) job.entry->task.wait();
          copy_to_memory(job.part, job.entry->bytes.data(), 0, out_.data, out_.conversion);
          break;
        case Way::decode: decode(job, fetch(jobs.subspan(index))); break;
        case Way::sieve:
          copy_to_memory(job.part, fetch(jobs.subspan(index)).data(),
                         (job.needed.address - job.record.extent.address) / store_.element_size(), out_.data,
                         out_.conversion);
          break;
        case Way::runs: read_runs(job); break;
      }
    }
    read_queued();
  }

 private:
  void fill(const ReadJob& job) {
    if (array_.fill.element.empty() && zero_.empty()) zero_ = Buffer::zeroed(store_.element_size());
    fill_memory(job.part, array_.fill.element.empty() ? zero_.data() : array_.fill.element.data(), out_.data,
                out_.conversion);
  }

  /// What the first job needs. The same read takes in what the next ones need, if that follows closely.
  Bytes fetch(std::span<const ReadJob> jobs) {
    const Extent needed = jobs[0].needed;
    if (!fetched_range_.contains(needed)) {
      fetched_range_ = needed;
      for (const ReadJob& next : jobs.subspan(1)) {
        const bool follows = (next.way == Way::decode || next.way == Way::sieve) &&
                             next.needed.address - fetched_range_.end() <= call_cost;
        if (!follows || next.needed.end() - needed.address > largest_fetch) break;
        fetched_range_.size = next.needed.end() - needed.address;
      }
      fetched_ = store_.fetch(fetched_range_, room_);
    }
    return fetched_.subspan(needed.address - fetched_range_.address, needed.size);
  }

  void decode(const ReadJob& job, Bytes stored) {
    const std::size_t size = store_.chunk_size();
    if (out_.conversion.is_copy() && job.part.is_one_run() && job.part.elements == store_.grid().elements) {
      array_.decode(job.part.chunk, job.record, stored, {memory_at(job.part.pieces[0].memory), size});
      return;
    }
    if (decoded_.empty()) decoded_ = Buffer(size);
    array_.decode(job.part.chunk, job.record, stored, decoded_);
    copy_to_memory(job.part, decoded_.data(), 0, out_.data, out_.conversion);
  }

  std::byte* memory_at(std::uint64_t element) const { return out_.data + element * out_.conversion.to_size(); }

  void read_runs(const ReadJob& job) {
    const Address chunk = job.record.extent.address;
    if (job.part.is_one_run()) {
      const Piece& only = job.part.pieces[0];
      return read_alone({only.stored, only.memory, only.length}, chunk);
    }
    for_each_cluster(job.part, store_.element_size(), [&](std::span<const Run> runs) {
      runs.size() == 1 ? read_alone(runs[0], chunk) : read_through_room(runs, chunk);
    });
  }

  void read_alone(const Run& run, Address chunk) {
    const std::size_t size = store_.element_size();
    if (out_.conversion.is_copy()) return queue(chunk + run.stored * size, {memory_at(run.memory), run.length * size});
    const std::uint64_t most = std::max<std::uint64_t>(largest_fetch / size, 1);
    for (std::uint64_t done = 0; done < run.length; done += most) {
      const Run part{run.stored + done, run.memory + done, std::min(most, run.length - done)};
      read_through_room({&part, 1}, chunk);
    }
  }

  void read_through_room(std::span<const Run> runs, Address chunk) {
    const std::size_t size = store_.element_size();
    const std::uint64_t first = runs[0].stored;
    fetched_range_ = {0, 0};
    const Bytes bytes = store_.fetch({chunk + first * size, (runs.back().end() - first) * size}, room_);
    for (const Run& run : runs) {
      const Piece piece{run.stored, run.memory, run.length, 0, 0};
      copy_to_memory({.pieces = {&piece, 1}}, bytes.data(), first, out_.data, out_.conversion);
    }
  }

  void queue(Address address, MutableBytes into) {
    if (address != queued_range_.end()) {
      read_queued();
      queued_range_ = {address, 0};
    }
    queued_range_.size += into.size();
    if (!queued_.empty() && queued_.back().data() + queued_.back().size() == into.data()) {
      queued_.back() = {queued_.back().data(), queued_.back().size() + into.size()};
    } else {
      queued_.push_back(into);
    }
  }

  void read_queued() {
    if (!queued_.empty()) store_.read(queued_range_.address, queued_);
    queued_.clear();
  }

  ChunkedArray& array_;
  ChunkStore& store_;
  const PlainOutput& out_;
  Buffer zero_;
  Buffer decoded_;
  Buffer room_;
  Extent fetched_range_{0, 0};
  Bytes fetched_;
  Extent queued_range_{0, 0};
  SmallVector<MutableBytes, 4> queued_;
};

/// Some jobs, or a stretch of one that is a single long run.
struct Share {
  std::span<const ReadJob> jobs;
  Extent stretch{0, 0};
};

void run_share(ChunkedArray& array, const Share& share, const PlainOutput& out) {
  if (share.stretch.size == 0) return JobRunner(array, out).run(share.jobs);
  ReadJob job = share.jobs[0];
  const Piece& whole = job.part.pieces[0];
  const Piece piece{whole.stored + share.stretch.address, whole.memory + share.stretch.address, share.stretch.size, 0,
                    0};
  job.part.pieces = {&piece, 1};
  JobRunner(array, out).run({&job, 1});
}

}  // namespace

void run_jobs(ChunkedArray& array, std::span<const ReadJob> jobs, const PlainOutput& out) {
  std::uint64_t total = 0;
  for (const ReadJob& job : jobs) total += job.cost;
  check_interruption();
  // One thread splits a read only so that a long one can be interrupted.
  if (total < (thread_count() == 1 ? 8 * largest_share : smallest_shared_cost) || !array.store->runs_on_any_thread()) {
    return JobRunner(array, out).run(jobs);
  }

  const std::uint64_t target = std::clamp(total / (8 * thread_count()), smallest_shared_cost / 4, largest_share);
  std::vector<Share> shares;
  std::uint64_t filled = target;
  for (const ReadJob& job : jobs) {
    if (job.way != Way::decode && job.part.is_one_run() && job.cost > 2 * target) {
      const std::uint64_t each = divide_up(job.part.elements, job.cost / target);
      for (std::uint64_t first = 0; first < job.part.elements; first += each) {
        shares.push_back({{&job, 1}, {first, std::min(each, job.part.elements - first)}});
      }
      filled = target;
    } else if (filled >= target) {
      shares.push_back({{&job, 1}});
      filled = job.cost;
    } else {
      shares.back().jobs = {shares.back().jobs.data(), shares.back().jobs.size() + 1};
      filled += job.cost;
    }
  }
  parallel_for(shares.size(), [&](std::size_t index) {
    check_interruption();
    run_share(array, shares[index], out);
  });
}

}  // namespace pentad
