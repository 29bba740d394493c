#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pentad/selection.hpp"

namespace pentad {

/// On each axis, the indices from `start` and below `stop`.
struct Bounds {
  Shape start;
  Shape stop;

  bool meets(const Bounds& other) const;
};

/// The box around a selection. Where the selection runs to the end of an axis, the stop is `unlimited`.
Bounds bounds_of(const Selection& selection, std::size_t rank);

/// Finds which of many boxes meet another, in time that depends on how many do.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::vector<Bounds> boxes);

  const Bounds& operator[](std::size_t index) const { return boxes_[index]; }
  /// Their indices, in ascending order.
  std::vector<std::size_t> meeting(const Bounds& box) const;

 private:
  void build(std::size_t node, std::span<std::size_t> members);
  void search(std::size_t node, std::span<const std::size_t> members, const Bounds& box,
              std::vector<std::size_t>& found) const;

  std::vector<Bounds> boxes_;
  /// Each node has a stretch of these, and each of its two children half of that.
  std::vector<std::size_t> order_;
  /// The box around each node's members, in the order of a binary heap.
  std::vector<Bounds> nodes_;
};

}  // namespace pentad
