#include "dataset/prefetch.hpp"

namespace pentad {
namespace {

using Way = ReadJob::Way;

constexpr std::uint64_t least_reads = 4;
/// A disk delivers this much in about the time that it takes to answer a request.
constexpr std::uint64_t largest_gap = 16 * kib;
/// The kernel reads longer stretches ahead by itself, and into larger pages.
constexpr std::uint64_t longest_stretch = 1 * mib;

/// All that the job may read. It does not exist if there is nothing.
Extent reach_of(const ReadJob& job) {
  return job.way == Way::cached || job.way == Way::fill ? job.record.extent : job.needed;
}

}  // namespace

void prefetch(ChunkStore& store, std::span<const ReadJob> jobs) {
  std::uint64_t reads = 0;
  Extent last;
  for (const ReadJob& job : jobs) {
    if (!reach_of(job).exists()) continue;
    reads += job.way == Way::runs ? job.part.runs() : 1;
    last = reach_of(job);
  }
  const Transaction* file = reads >= least_reads ? store.file() : nullptr;
  if (file == nullptr) return;
  const Address base = file->superblock().base;
  if (!file->storage().would_wait(base + last.end() - 1)) return;

  Extent stretch{0, 0};
  const auto send = [&] {
    if (stretch.size > 0 && stretch.size < longest_stretch)
      file->storage().prefetch(base + stretch.address, stretch.size);
  };
  const auto add = [&](Extent extent) {
    if (stretch.size == 0 || extent.address - stretch.end() > largest_gap) {
      send();
      stretch.address = extent.address;
    }
    stretch.size = extent.end() - stretch.address;
  };
  const std::size_t size = store.element_size();
  for (const ReadJob& job : jobs) {
    if (job.way == Way::runs) {
      job.part.for_each_run([&](std::uint64_t stored, std::uint64_t /*memory*/, std::uint64_t length) {
        add({job.record.extent.address + stored * size, length * size});
      });
    } else if (reach_of(job).exists()) {
      add(reach_of(job));
    }
  }
  send();
}

}  // namespace pentad
