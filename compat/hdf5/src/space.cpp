#include "space.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "model/selection_forms.hpp"
#include "model/span_tree.hpp"

namespace pentad::hdf5 {
namespace {

using BlockVisitor = FunctionRef<bool(const Shape&, const Shape&)>;

Slices slices_from(const Runs& runs) {
  Slices slices;
  for (const Run& run : runs) {
    // Blocks that touch are one range, which is much cheaper to plan.
    const bool is_range = run.stride == run.block && run.count != unlimited && run.block != unlimited;
    slices.push_back(is_range
                         ? Slice::blocks(run.start, 1, checked_multiply(run.count, run.block, Errc::out_of_range), 1)
                         : Slice::blocks(run.start, run.stride, run.count, run.block));
  }
  return slices;
}

Runs runs_from(std::span<const Slice> slices) {
  Runs runs;
  for (const Slice& slice : slices) {
    const hsize_t length = slice.stop == Slice::end ? unlimited : slice.stop - slice.start;
    if (slice.step == slice.block) {
      runs.push_back({slice.start, 1, 1, length});
    } else {
      runs.push_back(
          {slice.start, slice.step, length == unlimited ? unlimited : divide_up(length, slice.step), slice.block});
    }
  }
  return runs;
}

bool visit_blocks(const Runs& runs, std::size_t axis, Shape& first, Shape& last, BlockVisitor visit) {
  if (axis == runs.size()) return visit(first, last);
  for (hsize_t index = 0; index < runs[axis].count; ++index) {
    first[axis] = runs[axis].start + index * runs[axis].stride;
    last[axis] = first[axis] + runs[axis].block - 1;
    if (!visit_blocks(runs, axis + 1, first, last, visit)) return false;
  }
  return true;
}

bool visit_blocks(const SpanTree* tree, std::size_t axis, Shape& first, Shape& last, BlockVisitor visit) {
  if (tree == nullptr) return visit(first, last);
  return std::ranges::all_of(tree->spans, [&](const SpanTree::Span& span) {
    first[axis] = span.start;
    last[axis] = span.stop - 1;
    return visit_blocks(span.below.get(), axis + 1, first, last, visit);
  });
}

bool visit_elements(const SpanTree* tree, std::size_t axis, Shape& position, FunctionRef<bool()> visit) {
  if (tree == nullptr) return visit();
  for (const SpanTree::Span& span : tree->spans) {
    for (position[axis] = span.start; position[axis] < span.stop; ++position[axis]) {
      if (!visit_elements(span.below.get(), axis + 1, position, visit)) return false;
    }
  }
  return true;
}

Region box(const Shape& first, const Shape& last) {
  Slices slices;
  for (std::size_t axis = 0; axis < first.rank(); ++axis) slices.push_back({first[axis], last[axis] + 1});
  return Region(slices);
}

hsize_t moved_back(hsize_t position, hssize_t distance) {
  if (std::cmp_less(position, distance)) fail(Errc::out_of_range, "the offset moves the selection below zero");
  return position - static_cast<hsize_t>(distance);
}

}  // namespace

Space Space::null() {
  Space space;
  space.is_null_ = true;
  return space;
}

H5S_class_t Space::extent_class() const noexcept {
  if (is_null_) return H5S_NULL;
  return shape_.empty() ? H5S_SCALAR : H5S_SIMPLE;
}

void Space::set_extent(const Space& other) {
  if (other.shape_.rank() != shape_.rank()) select_all();
  shape_ = other.shape_;
  max_shape_ = other.max_shape_;
  is_null_ = other.is_null_;
  offset_.clear();
}

void Space::reset(H5S_sel_type type) noexcept {
  type_ = type;
  runs_.clear();
  region_ = {};
  points_.clear();
}

void Space::select(H5S_seloper_t operation, const Runs& runs) {
  require(extent_class() == H5S_SIMPLE, "a scalar or null dataspace has no hyperslabs");
  bool is_empty = false;
  for (const Run& run : runs) {
    require(run.stride > 0, "a hyperslab's stride cannot be zero");
    require(run.count <= 1 || run.block <= run.stride, "the hyperslab's blocks overlap");
    is_empty |= run.count == 0 || run.block == 0;
  }
  if (operation != H5S_SELECT_SET && (operation != H5S_SELECT_OR || type_ != H5S_SEL_NONE)) {
    return select(operation, Region(slices_from(runs)));
  }
  reset(is_empty ? H5S_SEL_NONE : H5S_SEL_HYPERSLABS);
  if (!is_empty) runs_ = runs;
}

void Space::select(H5S_seloper_t operation, const Region& region) {
  require(operation >= H5S_SELECT_SET && operation <= H5S_SELECT_NOTA, "there is no such operation on hyperslabs");
  if (operation == H5S_SELECT_OR && type_ == H5S_SEL_ALL) return;
  Region result;
  if (operation != H5S_SELECT_SET) {
    require(type_ != H5S_SEL_POINTS, "points and hyperslabs cannot be combined");
    result = type_ == H5S_SEL_ALL ? Region(slices_from(whole_runs()))
             : runs_.empty()      ? region_
                                  : Region(slices_from(runs_));
  }
  switch (operation) {
    case H5S_SELECT_AND: result &= region; break;
    case H5S_SELECT_XOR: result ^= region; break;
    case H5S_SELECT_NOTB: result -= region; break;
    case H5S_SELECT_NOTA: result = region - result; break;
    default: result |= region;
  }
  // Asking whether a union is empty would merge its parts each time, and so make many unions quadratic.
  const bool has_grown = operation == H5S_SELECT_OR && type_ == H5S_SEL_HYPERSLABS;
  reset(has_grown || result.tree() ? H5S_SEL_HYPERSLABS : H5S_SEL_NONE);
  region_ = std::move(result);
}

void Space::select_points(H5S_seloper_t operation, std::span<const hsize_t> coordinates) {
  require(operation == H5S_SELECT_SET || operation == H5S_SELECT_APPEND || operation == H5S_SELECT_PREPEND,
          "there is no such operation on points");
  if (operation == H5S_SELECT_SET || type_ != H5S_SEL_POINTS) reset(H5S_SEL_POINTS);
  points_.insert(operation == H5S_SELECT_PREPEND ? points_.begin() : points_.end(), coordinates.begin(),
                 coordinates.end());
}

void Space::select(const Selection& selection) {
  if (const Selection::Points* points = selection.as_points())
    return select_points(H5S_SELECT_SET, points->coordinates);
  if (const SpanTree* tree = selection.as_region()) {
    select_none();
    Shape first = tree->bounds;
    Shape last = tree->bounds;
    visit_blocks(tree, 0, first, last, [&](const Shape&, const Shape&) {
      select(H5S_SELECT_OR, box(first, last));
      return true;
    });
  } else if (selection.slices().empty()) {
    select_all();
  } else {
    select(H5S_SELECT_SET, runs_from(selection.slices()));
  }
}

void Space::copy_selection(const Space& other) {
  require(other.shape_.rank() == shape_.rank() || other.type_ == H5S_SEL_ALL || other.type_ == H5S_SEL_NONE,
          "the dataspaces differ in rank");
  type_ = other.type_;
  runs_ = other.runs_;
  region_ = other.region_;
  points_ = other.points_;
}

void Space::set_offset(std::span<const hssize_t> offset) {
  offset_.clear();
  if (std::ranges::any_of(offset, std::identity())) offset_.assign(offset.begin(), offset.end());
}

void Space::adjust(std::span<const hssize_t> offset) {
  Space moved = *this;
  for (std::size_t axis = 0; axis < runs_.size(); ++axis)
    moved.runs_[axis].start = moved_back(runs_[axis].start, offset[axis]);
  for (std::size_t index = 0; index < points_.size(); ++index)
    moved.points_[index] = moved_back(points_[index], offset[index % offset.size()]);
  if (const auto tree = region_.tree()) {
    moved.region_ = {};
    Shape first = shape_;
    Shape last = shape_;
    visit_blocks(tree.get(), 0, first, last, [&](Shape low, Shape high) {
      for (std::size_t axis = 0; axis < low.rank(); ++axis) {
        low[axis] = moved_back(low[axis], offset[axis]);
        high[axis] = moved_back(high[axis], offset[axis]);
      }
      moved.region_ |= box(low, high);
      return true;
    });
  }
  *this = std::move(moved);
}

Space Space::shifted() const {
  Space moved = *this;
  std::vector<hssize_t> back = std::exchange(moved.offset_, {});
  for (hssize_t& distance : back) distance = -distance;
  moved.adjust(back);
  return moved;
}

Runs Space::whole_runs() const {
  Runs runs;
  for (const hsize_t length : shape_) runs.push_back({0, 1, 1, length});
  return runs;
}

Selection Space::selection() const {
  if (!offset_.empty()) return shifted().selection();
  if (type_ == H5S_SEL_ALL) return {};
  if (type_ == H5S_SEL_POINTS) return Selection::points(shape_.rank(), points_);
  return runs_.empty() ? Selection(region_) : Selection(slices_from(runs_));
}

Region Space::region() const {
  if (!offset_.empty()) return shifted().region();
  if (type_ == H5S_SEL_ALL) return Region(slices_from(whole_runs()));
  require(type_ != H5S_SEL_POINTS, "the selection is of points");
  return runs_.empty() ? region_ : Region(slices_from(runs_));
}

std::uint64_t Space::selected() const {
  if (type_ == H5S_SEL_ALL) return elements();
  if (type_ == H5S_SEL_POINTS) return points_.size() / shape_.rank();
  if (runs_.empty()) {
    const auto tree = region_.tree();
    return tree ? tree->elements : 0;
  }
  if (is_unlimited()) return unlimited;
  std::uint64_t count = 1;
  for (const Run& run : runs_)
    count = checked_multiply(count, checked_multiply(run.count, run.block, Errc::out_of_range), Errc::out_of_range);
  return count;
}

bool Space::is_unlimited() const noexcept {
  return std::ranges::any_of(runs_, [](const Run& run) { return run.count == unlimited || run.block == unlimited; });
}

std::optional<Runs> Space::regular_runs() const {
  require(type_ == H5S_SEL_HYPERSLABS, "the selection is not of hyperslabs");
  if (!runs_.empty()) return runs_;
  const std::optional<Slices> slices = slices_of(*region_.tree());
  return slices ? std::optional(runs_from(*slices)) : std::nullopt;
}

void Space::for_each_block(BlockVisitor visit) const {
  if (!offset_.empty()) return shifted().for_each_block(visit);
  require(!is_unlimited(), "the selection is unlimited");
  Shape first = shape_;
  Shape last = shape_;
  if (type_ == H5S_SEL_POINTS) {
    for (std::size_t start = 0; start < points_.size(); start += shape_.rank()) {
      first = Shape(std::span(points_).subspan(start, shape_.rank()));
      if (!visit(first, first)) return;
    }
  } else if (type_ == H5S_SEL_ALL ? elements() > 0 : !runs_.empty()) {
    visit_blocks(type_ == H5S_SEL_ALL ? whole_runs() : runs_, 0, first, last, visit);
  } else if (const auto tree = region_.tree()) {
    visit_blocks(tree.get(), 0, first, last, visit);
  }
}

std::pair<Shape, Shape> Space::bounds() const {
  if (!offset_.empty()) return shifted().bounds();
  require(selected() > 0, "nothing is selected");
  Shape low = Shape::filled(shape_.rank(), unlimited);
  Shape high = Shape::filled(shape_.rank(), 0);
  for (std::size_t axis = 0; axis < runs_.size(); ++axis) {
    const Run& run = runs_[axis];
    low[axis] = run.start;
    high[axis] = run.count == unlimited || run.block == unlimited
                     ? unlimited
                     : run.start + (run.count - 1) * run.stride + run.block - 1;
  }
  if (!runs_.empty()) return {low, high};
  for_each_block([&](const Shape& first, const Shape& last) {
    for (std::size_t axis = 0; axis < low.rank(); ++axis) {
      low[axis] = std::min(low[axis], first[axis]);
      high[axis] = std::max(high[axis], last[axis]);
    }
    return true;
  });
  return {low, high};
}

void Space::for_each_element(FunctionRef<bool(const Shape&, std::uint64_t)> visit) const {
  if (selected() == 0) return;
  selection().shape_in(shape_);
  const auto visit_at = [&](const Shape& position) {
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis < shape_.rank(); ++axis) index = index * shape_[axis] + position[axis];
    return visit(position, index);
  };
  if (type_ == H5S_SEL_POINTS || shape_.empty())
    return for_each_block([&](const Shape& point, const Shape&) { return visit_at(point); });
  Shape position = shape_;
  visit_elements(region().tree().get(), 0, position, [&] { return visit_at(position); });
}

bool Space::operator==(const Space& other) const {
  return shape_ == other.shape_ && max_shape_ == other.max_shape_ && is_null_ == other.is_null_ &&
         type_ == other.type_ && runs_ == other.runs_ && points_ == other.points_ && offset_ == other.offset_ &&
         !(region_ ^ other.region_).tree();
}

}  // namespace pentad::hdf5
