#include "dataset/element_order.hpp"

#include <utility>

#include "dataset/chunk_grid.hpp"
#include "model/selection_forms.hpp"
#include "model/span_tree.hpp"

namespace pentad {
namespace {

/// Uniting a block with a region costs as much as listing this many points.
constexpr std::uint64_t points_per_block = 16;

/// Takes the largest box off the front of a run.
Slices take_box(Extent& run, const Shape& extent, const Shape& strides) {
  Slices box;
  std::uint64_t taken = 0;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    const std::uint64_t index = run.address / strides[axis] % extent[axis];
    std::uint64_t count = taken > 0 ? extent[axis] : 1;
    if (taken == 0 && run.address % strides[axis] == 0 && run.size >= strides[axis]) {
      count = std::min(run.size / strides[axis], extent[axis] - index);
      taken = count * strides[axis];
    }
    box.push_back({index, index + count});
  }
  run = {run.address + taken, run.size - taken};
  return box;
}

}  // namespace

ElementOrder::ElementOrder(const Selection& selection, const Shape& extent) : strides_(row_major_strides(extent)) {
  if (const SpanTree* region = selection.as_region()) {
    std::map<const SpanTree*, std::size_t> known;
    add_node(*region, known);
    size_ = region->elements;
    return;
  }
  for (std::size_t axis = extent.rank(); axis-- > 0;) {
    const Slice slice = bound_slice(selection, axis, extent[axis]);
    nodes_.push_back({{slice, 0, size_, nodes_.size() - 1}});
    size_ *= count_of(slice);
  }
}

std::size_t ElementOrder::add_node(const SpanTree& region, std::map<const SpanTree*, std::size_t>& known) {
  if (const auto found = known.find(&region); found != known.end()) return found->second;
  std::vector<Stretch> stretches;
  std::uint64_t before = 0;
  for (const SpanTree::Span& span : region.spans) {
    const std::uint64_t each = span.below ? span.below->elements : 1;
    stretches.push_back({{span.start, span.stop}, before, each, span.below ? add_node(*span.below, known) : 0});
    before += (span.stop - span.start) * each;
  }
  nodes_.push_back(std::move(stretches));
  return known[&region] = nodes_.size() - 1;
}

std::uint64_t ElementOrder::count_before(std::uint64_t offset) const {
  std::uint64_t count = 0;
  std::size_t node = nodes_.size() - 1;
  for (const std::uint64_t stride : strides_) {
    const std::uint64_t index = offset / stride;
    offset %= stride;
    const auto after =
        std::ranges::upper_bound(nodes_[node], index, {}, [](const Stretch& s) { return s.slice.start; });
    if (after == nodes_[node].begin()) return count;
    const Stretch& stretch = after[-1];
    const std::uint64_t place = count_below(stretch.slice, index);
    count += stretch.before + place * stretch.each;
    if (count_below(stretch.slice, index + 1) == place) return count;
    node = stretch.below;
  }
  return count + offset;
}

Extent ElementOrder::run_at(std::uint64_t position) const {
  std::uint64_t offset = 0;
  std::size_t node = nodes_.size() - 1;
  for (const std::uint64_t stride : strides_) {
    const Stretch& stretch = std::ranges::upper_bound(nodes_[node], position, {}, &Stretch::before)[-1];
    const std::uint64_t place = (position - stretch.before) / stretch.each;
    position = (position - stretch.before) % stretch.each;
    offset += index_at(stretch.slice, place) * stride;
    if (stretch.each == stride) return {offset + position, run_length(stretch.slice, place) * stride - position};
    node = stretch.below;
  }
  return {0, 1};
}

Selection selection_of(std::span<const Extent> runs, const Shape& extent) {
  const Shape strides = row_major_strides(extent);
  if (Extent rest = runs[0]; runs.size() == 1) {
    const Slices box = take_box(rest, extent, strides);
    if (rest.size == 0) return Selection(box);
  }
  std::uint64_t count = 0;
  for (const Extent run : runs) count += run.size;
  const auto goes_back = [](Extent a, Extent b) { return b.address < a.end(); };
  if (count >= points_per_block * runs.size() && std::ranges::adjacent_find(runs, goes_back) == runs.end()) {
    Region region;
    for (Extent run : runs) {
      while (run.size > 0) region |= Region(take_box(run, extent, strides));
    }
    return region;
  }
  std::vector<std::uint64_t> coordinates;
  coordinates.reserve(count * extent.rank());
  for (const Extent run : runs) {
    for (std::uint64_t offset = run.address; offset < run.end(); ++offset) {
      for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
        coordinates.push_back(offset / strides[axis] % extent[axis]);
      }
    }
  }
  return Selection::points(extent.rank(), std::move(coordinates));
}

}  // namespace pentad
