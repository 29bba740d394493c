#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dataset/axis_match.hpp"
#include "model/selection_forms.hpp"

namespace pentad {

/// Elements that go between one source and the caller's memory, in the same order on both sides.
struct SourceTransfer {
  Selection in_source;
  /// The memory is seen as an array of this shape, which starts at element `first`.
  Shape memory_shape;
  std::uint64_t first = 0;
  Selection in_memory;
  std::uint64_t elements = 0;
};

/// Consecutive elements of an array, and the position of the first among those selected.
struct SelectedRun {
  std::uint64_t offset;
  std::uint64_t position;
  std::uint64_t length;
};

/// In no particular order. The selection has been checked, and is not empty.
std::vector<SelectedRun> runs_of(const Selection& selection, const Shape& extent);

/// A selection of a virtual dataset and the memory that goes with it, to be split among the sources. Where both are
/// boxes that have the shape of their counterparts this works axis by axis, and otherwise run by run.
class VirtualRequest {
 public:
  /// Both selections have been checked and are not empty. Without `part`, the memory is dense. All four must outlive
  /// this object.
  VirtualRequest(const Selection& selection, const Shape& extent, const Selection* part, const Shape& memory_shape);

  /// What the request takes from a mapping, whose selections are slices or regions, checked and not empty. If the
  /// source has fewer elements, the last ones are unmapped.
  std::vector<SourceTransfer> match(const Selection& in_virtual, const Selection& in_source,
                                    const Shape& source_extent);
  /// The same as if the virtual dataset were its own source.
  std::vector<SourceTransfer> match(const Selection& in_virtual) { return match(in_virtual, in_virtual, extent_); }

 private:
  /// The slices of memory or of a source, and which of them goes with each axis of the virtual dataset. An axis with
  /// one index needs none.
  struct Counterpart {
    Slices slices;
    SmallVector<std::optional<std::size_t>, 4> axes;

    Slice on(std::size_t axis) const { return axes[axis] ? slices[*axes[axis]] : Slice(0, 1); }
    Selection narrowed(std::vector<AxisMatch>& matches, AxisIndices AxisMatch::* side) const;
  };

  static std::optional<Counterpart> pair_up(const Shape& counts, const Selection& other, const Shape& other_extent);
  std::optional<SourceTransfer> match_axes(const Selection& in_virtual, const Selection& in_source,
                                           const Shape& source_extent) const;
  std::vector<SourceTransfer> match_runs(const Selection& in_virtual, const Selection& in_source,
                                         const Shape& source_extent);
  void list_runs();

  const Selection& selection_;
  const Shape& extent_;
  /// Null if the memory is dense from `first_` on.
  const Selection* part_;
  Shape memory_shape_;
  std::uint64_t first_ = 0;

  std::optional<Counterpart> memory_;
  /// By axis. Empty where the selection has a slice.
  std::vector<std::vector<ListedIndex>> lists_;

  /// Sorted by offset, and listed only when a mapping needs them. Here a position is an offset in memory.
  std::vector<SelectedRun> runs_;
  /// The largest end of the runs up to each.
  std::vector<std::uint64_t> reach_;
};

}  // namespace pentad
