#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pentad/selection.hpp"

// Along one axis of a virtual dataset, a request pairs indices with those of memory and a mapping pairs them with those
// of a source. This finds the indices that the two have in common. All slices are bound.
namespace pentad {

/// A slice, or a list where no slice will do.
struct AxisIndices {
  Slice slice;
  std::vector<std::uint64_t> list;
};

struct AxisMatch {
  std::uint64_t count = 0;
  AxisIndices source;
  AxisIndices memory;
};

/// The n-th index of `own`, in the virtual dataset, goes with the n-th of `other`.
struct AxisPairing {
  Slice own;
  Slice other;
};

struct ListedIndex {
  std::uint64_t index;
  /// In the list as it was given.
  std::uint64_t position;
};

AxisMatch match_axis(const AxisPairing& request, const AxisPairing& mapping);
/// For a request that lists its indices, which are sorted here.
AxisMatch match_axis(std::span<const ListedIndex> request, const Slice& memory, const AxisPairing& mapping);

}  // namespace pentad
