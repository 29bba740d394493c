#include "pentad/selection.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"

namespace pentad {

/// One of index lists, points or a region. The largest indices are found once, so that checking a selection against an
/// extent does not depend on its size.
struct Selection::Irregular {
  struct List : IndexList {
    std::uint64_t largest = 0;
  };

  std::vector<std::shared_ptr<const List>> lists;
  std::optional<Points> points;
  Shape largest_coordinates;
  std::shared_ptr<const SpanTree> region;
};

namespace {

void require_rank(const char* subject, std::size_t rank, const Shape& extent) {
  if (rank != extent.rank()) {
    fail(Errc::out_of_range, "{} of rank {} cannot select from the shape {}", subject, rank, to_string(extent));
  }
}

void require_inside(std::uint64_t index, std::size_t axis, const Shape& extent) {
  if (index >= extent[axis]) refuse_index(index, axis, extent[axis]);
}

Shape shape_of_region(const SpanTree& region, const Shape& extent) {
  if (region.spans.empty()) return {0};
  require_rank("a region", region.bounds.rank(), extent);
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) require_inside(region.bounds[axis] - 1, axis, extent);
  return {region.elements};
}

Shape shape_of_points(const Selection::Points& points, const Shape& largest, const Shape& extent) {
  require_rank("points", points.rank, extent);
  if (points.coordinates.empty()) return {0};
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) require_inside(largest[axis], axis, extent);
  return {points.coordinates.size() / points.rank};
}

void check_list(const Selection::Irregular::List& list, const Shape& extent) {
  if (list.axis >= extent.rank()) {
    fail(Errc::out_of_range, "indices are listed for axis {}, which the shape {} lacks", list.axis, to_string(extent));
  }
  if (!list.indices.empty()) require_inside(list.largest, list.axis, extent);
}

Shape shape_of_slices(const Selection& selection, const Shape& extent) {
  const std::span<const Slice> slices = selection.slices();
  if (slices.size() > extent.rank()) {
    fail(Errc::out_of_range, "the selection has more slices ({}) than the shape {} has axes", slices.size(),
         to_string(extent));
  }
  Shape shape;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    if (const auto* indices = selection.indices_along(axis)) {
      shape.push_back(indices->size());
    } else if (axis >= slices.size()) {
      shape.push_back(extent[axis]);
    } else if (const Slice slice = bound_slice(slices[axis], axis, extent[axis]); slice.keeps_axis) {
      shape.push_back(count_of(slice));
    }
  }
  return shape;
}

}  // namespace

Selection::Selection(const Region& region) {
  auto irregular = std::make_shared<Irregular>();
  irregular->region = region.tree();
  if (!irregular->region) irregular->region = std::make_shared<SpanTree>();
  irregular_ = std::move(irregular);
}

Selection Selection::points(std::size_t rank, std::vector<std::uint64_t> coordinates) {
  if (rank == 0 || rank > max_rank) fail(Errc::invalid_argument, "points have 1 to {} axes, not {}", max_rank, rank);
  if (coordinates.size() % rank != 0) {
    fail(Errc::invalid_argument, "{} coordinates do not make whole points of rank {}", coordinates.size(), rank);
  }
  auto irregular = std::make_shared<Irregular>();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::uint64_t largest = 0;
    for (std::size_t i = axis; i < coordinates.size(); i += rank) largest = std::max(largest, coordinates[i]);
    irregular->largest_coordinates.push_back(largest);
  }
  irregular->points = Points{rank, std::move(coordinates)};

  Selection selection;
  selection.irregular_ = std::move(irregular);
  return selection;
}

Selection Selection::along(std::size_t axis, std::vector<std::uint64_t> indices) const {
  if (as_points() != nullptr || as_region() != nullptr) {
    fail(Errc::invalid_argument, "an index list cannot be combined with points or a region");
  }
  auto irregular = irregular_ ? std::make_shared<Irregular>(*irregular_) : std::make_shared<Irregular>();
  std::erase_if(irregular->lists, [&](const auto& list) { return list->axis == axis; });
  const std::uint64_t largest = indices.empty() ? 0 : std::ranges::max(indices);
  irregular->lists.push_back(std::make_shared<Irregular::List>(Irregular::List{{axis, std::move(indices)}, largest}));

  Selection selection(slices());
  if (axis < slices_.size()) selection.slices_[axis] = all;
  selection.irregular_ = std::move(irregular);
  return selection;
}

Shape Selection::shape_in(const Shape& extent) const {
  if (irregular_) [[unlikely]] {
    if (irregular_->region) return shape_of_region(*irregular_->region, extent);
    if (const auto& points = irregular_->points)
      return shape_of_points(*points, irregular_->largest_coordinates, extent);
    for (const auto& list : irregular_->lists) check_list(*list, extent);
  }
  return shape_of_slices(*this, extent);
}

const Selection::Points* Selection::as_points() const noexcept {
  if (!irregular_) return nullptr;
  const std::optional<Points>& points = irregular_->points;
  return points ? &*points : nullptr;
}

const SpanTree* Selection::as_region() const noexcept { return irregular_ ? irregular_->region.get() : nullptr; }

const std::vector<std::uint64_t>* Selection::find_indices(std::size_t axis) const noexcept {
  for (const auto& list : irregular_->lists) {
    if (list->axis == axis) return &list->indices;
  }
  return nullptr;
}

}  // namespace pentad
