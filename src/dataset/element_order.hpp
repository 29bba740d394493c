#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/cursor.hpp"
#include "model/slice.hpp"

// An element's offset is its place in its array, and its position is its place among those selected. Both are counted
// in row-major order.
namespace pentad {

/// How many of a bound slice's indices are consecutive, from the one in place `position`.
inline std::uint64_t run_length(const Slice& slice, std::uint64_t position) {
  const std::uint64_t left = count_of(slice) - position;
  return slice.step == 1 ? left : std::min(left, slice.block - position % slice.block);
}

/// Adds a run to a list, joined to the last one if they touch.
inline void append_run(std::vector<Extent>& runs, Extent run) {
  if (!runs.empty() && runs.back().end() == run.address) {
    runs.back().size += run.size;
  } else {
    runs.push_back(run);
  }
}

/// Converts between offsets and positions for slices or a region, without listing their elements.
class ElementOrder {
 public:
  /// The selection has been checked against `extent`, and is not empty.
  ElementOrder(const Selection& selection, const Shape& extent);

  std::uint64_t size() const noexcept { return size_; }
  /// How many selected elements lie before `offset`.
  std::uint64_t count_before(std::uint64_t offset) const;
  /// The offsets of consecutive selected elements, from the one at `position`.
  Extent run_at(std::uint64_t position) const;

 private:
  /// Indices on one axis that all have the same elements below them.
  struct Stretch {
    Slice slice;
    /// The elements in the node's earlier stretches, and below each index of this one.
    std::uint64_t before;
    std::uint64_t each;
    std::size_t below;
  };

  std::size_t add_node(const SpanTree& region, std::map<const SpanTree*, std::size_t>& known);

  Shape strides_;
  std::uint64_t size_ = 1;
  /// The last is the root.
  std::vector<std::vector<Stretch>> nodes_;
};

/// The elements at these offsets, in this order. The extent is not that of a scalar.
Selection selection_of(std::span<const Extent> runs, const Shape& extent);

}  // namespace pentad
