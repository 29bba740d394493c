#include "dataset/box_tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/span_tree.hpp"

namespace pentad {
namespace {

constexpr std::size_t largest_leaf = 8;

Bounds nothing(std::size_t rank) { return {Shape::filled(rank, unlimited), Shape::filled(rank, 0)}; }

void widen(Bounds& box, std::size_t axis, std::uint64_t start, std::uint64_t stop) {
  box.start[axis] = std::min(box.start[axis], start);
  box.stop[axis] = std::max(box.stop[axis], stop);
}

void widen(Bounds& box, std::size_t axis, const SpanTree& region) {
  const SpanTree* previous = nullptr;
  for (const SpanTree::Span& span : region.spans) {
    widen(box, axis, span.start, span.stop);
    if (std::exchange(previous, span.below.get()) != span.below.get()) widen(box, axis + 1, *span.below);
  }
}

}  // namespace

bool Bounds::meets(const Bounds& other) const {
  for (std::size_t axis = 0; axis < start.rank(); ++axis) {
    if (std::max(start[axis], other.start[axis]) >= std::min(stop[axis], other.stop[axis])) return false;
  }
  return true;
}

Bounds bounds_of(const Selection& selection, std::size_t rank) {
  Bounds box = nothing(rank);
  // A selection of another rank is refused once it is checked against a shape.
  if (const SpanTree* region = selection.as_region()) {
    if (region->bounds.rank() == rank) widen(box, 0, *region);
  } else if (const Selection::Points* points = selection.as_points()) {
    for (std::size_t index = 0; points->rank == rank && index < points->coordinates.size(); ++index) {
      widen(box, index % rank, points->coordinates[index], points->coordinates[index] + 1);
    }
  } else {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (const std::vector<std::uint64_t>* listed = selection.indices_along(axis)) {
        for (const std::uint64_t index : *listed) widen(box, axis, index, index + 1);
      } else {
        const Slice slice = axis < selection.slices().size() ? selection.slices()[axis] : all;
        widen(box, axis, slice.start, slice.stop);
      }
    }
  }
  return box;
}

BoxTree::BoxTree(std::vector<Bounds> boxes) : boxes_(std::move(boxes)), order_(boxes_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  build(0, order_);
}

void BoxTree::build(std::size_t node, std::span<std::size_t> members) {
  if (members.size() <= largest_leaf) return;
  const std::size_t rank = boxes_[0].start.rank();
  Bounds around = nothing(rank);
  Shape lengths = Shape::filled(rank, 1);
  Shape last_start = Shape::filled(rank, 0);
  for (const std::size_t member : members) {
    const Bounds& box = boxes_[member];
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (box.start[axis] >= box.stop[axis]) continue;
      widen(around, axis, box.start[axis], box.stop[axis]);
      lengths[axis] = std::max(lengths[axis], box.stop[axis] - box.start[axis]);
      last_start[axis] = std::max(last_start[axis], box.start[axis]);
    }
  }
  // The axis along which the most boxes fit side by side separates them best.
  const auto spread = [&](std::size_t axis) {
    return (last_start[axis] - std::min(last_start[axis], around.start[axis])) / lengths[axis];
  };
  std::size_t best = 0;
  for (std::size_t axis = 1; axis < rank; ++axis) best = spread(axis) > spread(best) ? axis : best;
  const std::size_t half = members.size() / 2;
  if (rank > 0) {
    std::ranges::nth_element(members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::size_t member) { return boxes_[member].start[best]; });
  }
  nodes_.resize(std::max(nodes_.size(), node + 1));
  nodes_[node] = std::move(around);
  build(2 * node + 1, members.first(half));
  build(2 * node + 2, members.subspan(half));
}

void BoxTree::search(std::size_t node, std::span<const std::size_t> members, const Bounds& box,
                     std::vector<std::size_t>& found) const {
  if (members.size() <= largest_leaf) {
    for (const std::size_t member : members) {
      if (boxes_[member].meets(box)) found.push_back(member);
    }
  } else if (nodes_[node].meets(box)) {
    search(2 * node + 1, members.first(members.size() / 2), box, found);
    search(2 * node + 2, members.subspan(members.size() / 2), box, found);
  }
}

std::vector<std::size_t> BoxTree::meeting(const Bounds& box) const {
  std::vector<std::size_t> found;
  search(0, order_, box, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace pentad
