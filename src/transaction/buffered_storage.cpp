#include "transaction/buffered_storage.hpp"

#include <algorithm>

#include "pentad/small_vector.hpp"

namespace pentad {
namespace {

/// Above this, a copy costs more than the system call that it saves.
constexpr std::size_t largest_merged_write = 32 * kib;
/// No run crosses a multiple of this.
constexpr std::size_t run_capacity = 256 * kib;
constexpr std::size_t longest_locked_write = 4 * mib;

template <class Part>
Extent range_of(std::uint64_t offset, std::span<const Part> parts) {
  Extent range{offset, 0};
  for (const Part part : parts) range.size += part.size();
  return range;
}

}  // namespace

void copy_overlap(std::uint64_t from_offset, Bytes from, std::uint64_t to_offset, MutableBytes to) {
  const std::uint64_t start = std::max(from_offset, to_offset);
  const std::uint64_t stop = std::min(from_offset + from.size(), to_offset + to.size());
  if (start < stop) copy_bytes(from.subspan(start - from_offset, stop - start), &to[start - to_offset]);
}

BufferedStorage::BufferedStorage(std::unique_ptr<Storage> storage, bool writable)
    : storage_(std::move(storage)), writable_(writable), cache_(*storage_), blank_from_(storage_->size()) {}

void BufferedStorage::read_small(std::uint64_t offset, MutableBytes out) {
  if (!is_caching_ || !storage_->resident().empty()) {
    storage_->read_one(offset, out);
    return;
  }
  const std::lock_guard lock(mutex_);
  if (writable_) {
    read_through_runs(offset, out);
  } else {
    cache_.read(offset, out);
  }
}

void BufferedStorage::read(std::uint64_t offset, std::span<const MutableBytes> parts) {
  if (writable_) {
    const std::lock_guard lock(mutex_);
    if (!is_all_stored(range_of(offset, parts))) {
      for (const MutableBytes part : parts) {
        read_through_runs(offset, part);
        offset += part.size();
      }
      return;
    }
  }
  storage_->read(offset, parts);
}

bool BufferedStorage::is_all_stored(Extent range) const {
  return range.end() <= storage_->size() &&
         std::ranges::none_of(runs_, [&](const Run& run) { return run.range.overlaps(range); });
}

void BufferedStorage::read_through_runs(std::uint64_t offset, MutableBytes out) {
  const Extent range{offset, out.size()};
  if (std::ranges::none_of(runs_, [&](const Run& run) { return run.range.contains(range); })) {
    const std::size_t stored = std::clamp(storage_->size(), offset, range.end()) - offset;
    if (stored > 0) cache_.read(offset, out.first(stored));
    zero_bytes(out.subspan(stored));
  }
  for (const Run& run : runs_) copy_overlap(run.range.address, Bytes(run.bytes).first(run.range.size), offset, out);
}

void BufferedStorage::write(std::uint64_t offset, std::span<const Bytes> parts) {
  const Extent range = range_of(offset, parts);
  if (range.size == 0) return;
  std::unique_lock lock(mutex_);
  if (range.size <= largest_merged_write) return merge(offset, parts);

  // The page cache uses large pages only for writes that are aligned to them, which is worth a third of the time. So a
  // write that extends the file takes along the run in front of it, and leaves its own odd end as a run for the next.
  const bool extends = offset >= blank_from_ && range.size >= run_capacity;
  const std::size_t odd_end =
      range.end() % (range.end() % run_capacity <= largest_merged_write ? run_capacity : largest_merged_write);
  const std::size_t held = extends && odd_end < parts.back().size() ? odd_end : 0;
  Run* lead = nullptr;
  for (Run& run : runs_) {
    if (run.range.overlaps(range)) drain(run);
    if (extends && run.range.size > 0 && run.range.end() == offset) lead = &run;
  }
  SmallVector<Bytes, 4> all;
  Extent stored{offset, range.size - held};
  // The run stays visible to readers until it is stored. Other writers would change it, so they wait for a short write.
  if (lead != nullptr && range.size <= longest_locked_write) {
    all.push_back(Bytes(lead->bytes).first(lead->range.size));
    stored = {lead->range.address, stored.size + lead->range.size};
  }
  all.append(parts);
  all.back() = all.back().first(all.back().size() - held);
  blank_from_ = std::max(blank_from_, range.end());
  if (stored.address == offset) lock.unlock();
  storage_->write(stored.address, all);
  if (lock.owns_lock()) {
    forget(*lead);
  } else {
    lock.lock();
  }
  cache_.forget(stored);
  const Bytes end = parts.back().last(held);
  if (held > 0) merge(stored.end(), {&end, 1});
}

void BufferedStorage::merge(std::uint64_t offset, std::span<const Bytes> parts) {
  for (Bytes part : parts) {
    while (!part.empty()) {
      const std::size_t size = std::min(part.size(), run_capacity - offset % run_capacity);
      copy_bytes(part.first(size), make_room({offset, size}));
      part = part.subspan(size);
      offset += size;
    }
  }
}

std::byte* BufferedStorage::make_room(Extent range) {
  const auto adjoins = [&](const Run& run) {
    const std::uint64_t reach = run.range.end() + (run.range.end() >= blank_from_ ? largest_merged_write : 0);
    return run.range.size > 0 && range.address >= run.range.address && range.address <= reach;
  };
  auto* chosen = std::ranges::find_if(runs_, adjoins);
  const bool extends = chosen != runs_.end() && range.address / run_capacity == chosen->range.address / run_capacity;
  if (chosen == runs_.end()) chosen = std::ranges::min_element(runs_, {}, &Run::last_use);
  for (Run& run : runs_) {
    if (&run == chosen ? !extends : run.range.overlaps(range)) drain(run);
  }
  if (chosen->bytes.empty()) chosen->bytes = Buffer(run_capacity);
  if (!extends) chosen->range = {range.address, 0};

  const std::size_t position = range.address - chosen->range.address;
  if (position > chosen->range.size) {
    zero_bytes(MutableBytes(chosen->bytes).first(position).subspan(chosen->range.size));
  }
  chosen->range.size = std::max(chosen->range.size, position + range.size);
  chosen->last_use = ++clock_;
  blank_from_ = std::max(blank_from_, range.end());
  return chosen->bytes.data() + position;
}

void BufferedStorage::write_zeros(Extent range) {
  std::unique_lock lock(mutex_);
  const std::uint64_t stop = std::clamp(blank_from_, range.address, range.end());
  lock.unlock();
  const Buffer zeros = Buffer::zeroed(std::min(stop - range.address, run_capacity));
  for (std::uint64_t offset = range.address; offset < stop; offset += zeros.size()) {
    const Bytes part = Bytes(zeros).first(std::min(zeros.size(), stop - offset));
    write(offset, {&part, 1});
  }
}

void BufferedStorage::drain(Run& run) {
  if (run.range.size == 0) return;
  storage_->write_one(run.range.address, Bytes(run.bytes).first(run.range.size));
  forget(run);
}

void BufferedStorage::forget(Run& run) {
  cache_.forget(run.range);
  run.range = {0, 0};
  run.last_use = 0;
}

void BufferedStorage::drain() {
  const std::lock_guard lock(mutex_);
  for (Run& run : runs_) drain(run);
}

void BufferedStorage::resize(std::uint64_t size) {
  const std::lock_guard lock(mutex_);
  storage_->resize(size);
  if (size < blank_from_) cache_.clear();
  blank_from_ = std::min(blank_from_, size);
}

void BufferedStorage::close() {
  cache_.clear();
  runs_ = {};
  storage_->close();
}

}  // namespace pentad
