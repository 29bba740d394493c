#include "dataset/shifted_read.hpp"

#include "dataset/transfer.hpp"

namespace pentad {

void ShiftedRead::remember(const Selection& selection, const Shape& extent, const ChunkGrid& grid, const Batch& batch,
                           const ChunkCache& cache) {
  extent_ = extent;
  axes_.clear();
  for (const Slice& slice : selection.slices()) {
    const std::uint64_t chunk = grid.chunk[axes_.size()];
    const std::uint64_t origin = slice.start / chunk * chunk;
    const bool can_shift = slice.stop != Slice::end && slice.stop - origin <= chunk;
    axes_.push_back({.slice = slice,
                     .lowest_start = can_shift ? origin : slice.start,
                     .highest_start = can_shift ? origin + chunk - (slice.stop - slice.start) : slice.start,
                     .stride = grid.strides[axes_.size()]});
  }
  batch_ = batch;
  steps_.clear();
  for (std::size_t index = 0; index < batch_.size(); ++index) {
    const Part part = batch_[index];
    steps_.push_back({part, cache.find(part.chunk), grid.elements_inside(part.chunk, extent)});
  }
  cache_revision_ = cache.revision();
}

bool ShiftedRead::try_read(const Selection& selection, const Shape& extent, ChunkCache& cache,
                           const PlainOutput& out) const {
  const std::span<const Slice> slices = selection.slices();
  if (cache.revision() != cache_revision_ || slices.size() != axes_.size() || !selection.is_only_slices() ||
      out.strides != nullptr || extent != extent_) {
    return false;
  }
  std::uint64_t shift = 0;
  for (std::size_t number = 0; number < slices.size(); ++number) {
    const Slice& slice = slices[number];
    const Axis& axis = axes_[number];
    if (slice.start < axis.lowest_start || slice.start > axis.highest_start || slice.step != axis.slice.step ||
        slice.block != axis.slice.block || slice.stop - slice.start != axis.slice.stop - axis.slice.start) {
      return false;
    }
    shift += (slice.start - axis.slice.start) * axis.stride;
  }
  const std::size_t size = out.conversion.to_size();
  for (const Step& step : steps_) {
    const std::byte* chunk = step.entry->bytes.data();
    if (const Piece& run = step.part.pieces[0]; out.conversion.is_copy() && step.part.is_one_run()) {
      copy_run(chunk + (run.stored + shift) * size, out.data + run.memory * size, run.length * size);
    } else {
      copy_to_memory(step.part, chunk, 0 - shift, out.data, out.conversion);
    }
  }
  cache.begin_call();
  cache.count_lookups(steps_.size(), 0);
  // Finishing one chunk can evict another.
  for (const Step& step : steps_) {
    CachedChunk* entry = cache.revision() == cache_revision_ ? step.entry : cache.find(step.part.chunk);
    if (entry != nullptr) cache.touch(*entry, entry->is_clean() ? step.part.elements : 0, step.elements_inside);
  }
  return true;
}

}  // namespace pentad
