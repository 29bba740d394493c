#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "pentad/selection.hpp"

namespace pentad {

/// A set of elements in canonical form: sorted, disjoint index ranges on one axis, each with the set that it holds on
/// the later axes. Ranges that touch differ below. Immutable once shared.
struct SpanTree {
  struct Span {
    std::uint64_t start;
    std::uint64_t stop;
    /// Null on the last axis.
    std::shared_ptr<const SpanTree> below;
  };

  std::vector<Span> spans;
  std::uint64_t elements = 0;
  /// For this axis and each later one, one past the largest index in the set. Its rank is the set's.
  Shape bounds;
  /// About how many spans the tree holds at all depths, which is what a set operation on it costs.
  std::uint64_t weight = 0;
};

}  // namespace pentad
