#include "model/selection_forms.hpp"

#include <vector>

#include "base/fail.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"

namespace pentad {
namespace {

/// Index lists keep their order, which only points can express.
Selection as_points(const Selection& selection, const Shape& extent, std::uint64_t count) {
  const std::size_t rank = extent.rank();
  std::vector<std::uint64_t> coordinates;
  if (count > coordinates.max_size() / rank) fail(Errc::out_of_range, "{} points are too many to list", count);
  coordinates.resize(count * rank);
  std::uint64_t repeats = 1;
  for (std::size_t axis = rank; axis-- > 0;) {
    const std::vector<std::uint64_t>* listed = selection.indices_along(axis);
    const Slice slice = bound_slice(selection, axis, extent[axis]);
    const std::uint64_t length = listed != nullptr ? listed->size() : count_of(slice);
    for (std::uint64_t point = 0; point < count; ++point) {
      const std::uint64_t position = point / repeats % length;
      coordinates[point * rank + axis] = listed != nullptr ? (*listed)[position] : index_at(slice, position);
    }
    repeats *= length;
  }
  return Selection::points(rank, std::move(coordinates));
}

}  // namespace

Slices bound_slices(const Selection& selection, const Shape& extent) {
  Slices slices;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) slices.push_back(bound_slice(selection, axis, extent[axis]));
  return slices;
}

std::optional<Slices> slices_of(const SpanTree& region) {
  const std::vector<SpanTree::Span>& spans = region.spans;
  const std::optional<Slices> below = spans[0].below ? slices_of(*spans[0].below) : Slices();
  if (!below) return std::nullopt;
  const std::uint64_t block = spans[0].stop - spans[0].start;
  const std::uint64_t step = spans.size() > 1 ? spans[1].start - spans[0].start : block;
  for (std::size_t index = 1; index < spans.size(); ++index) {
    const SpanTree::Span& span = spans[index];
    if (span.start - spans[index - 1].start != step || span.stop - span.start != block) return std::nullopt;
    if (span.below != spans[index - 1].below && slices_of(*span.below) != below) return std::nullopt;
  }
  Slices slices;
  slices.push_back(bound_slice(Slice::blocks(spans[0].start, step, spans.size(), block), 0, unlimited));
  slices.append(*below);
  return slices;
}

Selection without_extent(const Selection& selection, const Shape& extent) {
  const std::uint64_t count = selection.shape_in(extent).elements();
  if (count == 0) return Region();
  if (selection.is_only_slices()) return Selection(bound_slices(selection, extent));
  if (selection.as_points() != nullptr || selection.as_region() != nullptr) return selection;
  return as_points(selection, extent, count);
}

}  // namespace pentad
