#include "pentad/selection.hpp"

#include "model/failure.hpp"
#include "model/selection_forms.hpp"
#include "model/slice.hpp"

namespace pentad {
namespace {

TEST(Shape, CountsElements) {
  EXPECT_EQ(Shape().elements(), 1U);
  EXPECT_EQ(Shape(3, 4, 5, 6, 7).elements(), 2520U);
  EXPECT_EQ(Shape(unlimited, unlimited, 0).elements(), 0U);
  EXPECT_FAILURE(out_of_range, "[3, unlimited]", Shape(3, unlimited).elements());
}

TEST(Slice, BlocksTakeTheIndicesOfAHyperslab) {
  for (std::uint64_t step = 1; step < 5; ++step) {
    for (std::uint64_t block = 1; block <= step; ++block) {
      const Slice slice = bound_slice(Slice::blocks(2, step, 3, block), 0, 100);
      ASSERT_EQ(count_of(slice), 3 * block);
      for (std::uint64_t i = 0; i < 3 * block; ++i) EXPECT_EQ(index_at(slice, i), 2 + i / block * step + i % block);
    }
  }
  EXPECT_EQ(Selection({Slice::blocks(1, 1, 1, 7)}).shape_in({8}), Shape(7));
  EXPECT_EQ(Selection({Slice::blocks(0, 4, unlimited, 2)}).shape_in({12}), Shape(6));
  EXPECT_EQ(Selection({Slice::blocks(3, 1, 1, unlimited)}).shape_in({12}), Shape(9));
  EXPECT_EQ(Selection({Slice::blocks(99, 4, 0, 2)}).shape_in({12}), Shape(0));
  EXPECT_FAILURE(invalid_argument, "overlap", Slice::blocks(0, 2, 2, 3));
  EXPECT_FAILURE(out_of_range, "64 bits", Slice::blocks(unlimited - 1, 1, 1, 1));
}

TEST(Selection, SlicesGiveAShape) {
  const Shape extent{10, 8, 3};
  EXPECT_EQ(Selection().shape_in(extent), extent);
  EXPECT_EQ(Selection().shape_in({}), Shape());
  EXPECT_EQ(Selection({3}).shape_in(extent), Shape(8, 3));
  EXPECT_EQ(Selection({{0, 10}, {1, 8, 2}}).shape_in(extent), Shape(10, 4, 3));
  EXPECT_EQ(Selection({all, 5, {3, 3}}).shape_in(extent), Shape(10, 0));
}

TEST(Selection, BadSlicesNameTheirPlace) {
  const Shape extent{10, 8};
  EXPECT_FAILURE(out_of_range, "index 8 is outside axis 1, whose extent is 8", Selection({0, 8}).shape_in(extent));
  EXPECT_FAILURE(out_of_range, "2:11 is outside axis 0", Selection({Slice(2, 11)}).shape_in(extent));
  EXPECT_FAILURE(out_of_range, "more slices (3)", Selection({0, 0, 0}).shape_in(extent));
  EXPECT_FAILURE(out_of_range, "-1", Slice(-1));
  EXPECT_FAILURE(invalid_argument, "step of zero", Selection({Slice(0, 4, 0)}).shape_in(extent));
  EXPECT_FAILURE(invalid_argument, "stops before", Selection({Slice(4, 2)}).shape_in(extent));
}

TEST(Selection, IndexListsReplaceSlices) {
  const Selection selection = Selection({99, {0, 2}}).along(0, {1}).along(2, {4, 0, 4}).along(0, {3, 1});
  EXPECT_EQ(selection.shape_in({4, 2, 5}), Shape(2, 2, 3));
  EXPECT_EQ(*selection.indices_along(0), (std::vector<std::uint64_t>{3, 1}));
  EXPECT_EQ(selection.indices_along(1), nullptr);
  EXPECT_EQ(Selection().along(0, {}).shape_in({0}), Shape(0));
  EXPECT_FAILURE(out_of_range, "index 4 is outside axis 2", selection.shape_in({4, 2, 4}));
  EXPECT_FAILURE(out_of_range, "axis 2", selection.shape_in({4, 2}));
}

TEST(Selection, PointsAndRegionsHaveOneAxis) {
  const Selection points = Selection::points(2, {0, 5, 3, 1, 0, 5});
  EXPECT_EQ(points.shape_in({4, 6}), Shape(3));
  EXPECT_FAILURE(out_of_range, "index 5 is outside axis 1", points.shape_in({4, 5}));
  EXPECT_FAILURE(out_of_range, "rank 2", points.shape_in({4}));
  EXPECT_FAILURE(invalid_argument, "whole points", Selection::points(2, {1}));
  EXPECT_FAILURE(invalid_argument, "points", points.along(0, {1}));

  const Selection region = Region{{0, 2}, {1, 6, 2}};
  EXPECT_EQ(region.shape_in({2, 6}), Shape(6));
  EXPECT_FAILURE(out_of_range, "index 5 is outside axis 1", region.shape_in({2, 5}));
  EXPECT_FAILURE(out_of_range, "rank 2", region.shape_in({9, 9, 9}));
  EXPECT_EQ(Selection(Region()).shape_in({1, 2, 3}), Shape(0));
  EXPECT_EQ(Selection(Region()).shape_in({}), Shape(0));
}

TEST(Selection, WithMoreCoordinatesThanCanBeCountedIsNotListed) {
  const Shape extent(std::uint64_t{1} << 31, std::uint64_t{1} << 31, 1, 1);
  EXPECT_FAILURE(out_of_range, "too many", without_extent(Selection().along(2, {0}), extent));
}

}  // namespace
}  // namespace pentad
