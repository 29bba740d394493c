#pragma once

#include <algorithm>
#include <cstdint>

#include "pentad/selection.hpp"

namespace pentad {

[[noreturn]] void refuse_slice(const Slice& slice, std::size_t axis, std::uint64_t extent);
[[noreturn]] void refuse_index(std::uint64_t index, std::size_t axis, std::uint64_t extent);

/// `slice` checked against an axis of `extent`, with a real `stop`. Blocks that touch become a plain range, so a step
/// of one means no gaps.
inline Slice bound_slice(const Slice& slice, std::size_t axis, std::uint64_t extent) {
  const std::uint64_t stop = slice.stop == Slice::end ? extent : slice.stop;
  if (stop > extent || slice.start > stop || slice.block == 0 || slice.block > slice.step ||
      (!slice.keeps_axis && slice.start == stop)) {
    refuse_slice(slice, axis, extent);
  }
  // Field by field, since the caller has only just stored them that way and a wide load would stall.
  const bool has_gaps = slice.block != slice.step;
  Slice bound(slice.start, stop, has_gaps ? slice.step : 1);
  bound.block = has_gaps ? slice.block : 1;
  bound.keeps_axis = slice.keeps_axis;
  return bound;
}

/// The slice that `selection` takes on `axis`, bound to `extent`.
inline Slice bound_slice(const Selection& selection, std::size_t axis, std::uint64_t extent) {
  return axis < selection.slices().size() ? bound_slice(selection.slices()[axis], axis, extent) : Slice(0, extent);
}

/// How many of a bound slice's indices are below `index`.
inline std::uint64_t count_below(const Slice& slice, std::uint64_t index) {
  const std::uint64_t reach = std::clamp(index, slice.start, slice.stop) - slice.start;
  if (slice.step == 1) return reach;
  return reach / slice.step * slice.block + std::min(reach % slice.step, slice.block);
}

inline std::uint64_t count_of(const Slice& slice) { return count_below(slice, slice.stop); }

/// The index that a bound slice takes in place `position`.
inline std::uint64_t index_at(const Slice& slice, std::uint64_t position) {
  if (slice.block == 1) return slice.start + position * slice.step;
  return slice.start + position / slice.block * slice.step + position % slice.block;
}

}  // namespace pentad
