#include <bitset>
#include <random>

#include "model/failure.hpp"
#include "model/span_tree.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t side = 8;
constexpr std::size_t cells = side * side * side;
using Bitmap = std::bitset<cells>;

Bitmap bitmap_of(const SpanTree* tree) {
  if (tree == nullptr) return {};
  const std::size_t stride = Shape::filled(tree->bounds.rank() - 1, side).elements();
  Bitmap bitmap;
  for (const SpanTree::Span& span : tree->spans) {
    const Bitmap below = span.below ? bitmap_of(span.below.get()) : Bitmap(1);
    for (std::uint64_t index = span.start; index < span.stop; ++index) bitmap |= below << index * stride;
  }
  return bitmap;
}

void expect_canonical(const SpanTree& tree) {
  const Bitmap bitmap = bitmap_of(&tree);
  ASSERT_TRUE(bitmap.any());
  EXPECT_EQ(tree.elements, bitmap.count());

  Shape bounds = Shape::filled(tree.bounds.rank(), 0);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (std::size_t axis = bounds.rank(), rest = cell; bitmap[cell] && axis-- > 0; rest /= side) {
      bounds[axis] = std::max(bounds[axis], rest % side + 1);
    }
  }
  EXPECT_EQ(tree.bounds, bounds);

  const SpanTree::Span* previous = nullptr;
  for (const SpanTree::Span& span : tree.spans) {
    EXPECT_LT(span.start, span.stop);
    if (span.below) expect_canonical(*span.below);
    if (previous != nullptr && previous->stop >= span.start) {
      EXPECT_EQ(previous->stop, span.start);
      EXPECT_NE(bitmap_of(previous->below.get()), bitmap_of(span.below.get()));
    }
    previous = &span;
  }
}

struct Modelled {
  Region region;
  Bitmap bitmap;
};

Modelled random_block(std::size_t rank, std::mt19937_64& random) {
  std::vector<Slice> slices(rank);
  for (Slice& slice : slices) {
    slice.start = random() % side;
    slice.stop = side - random() % (side - slice.start + 1) * (random() % 2);
    slice.step = 1 + random() % 3;
    slice.block = 1 + random() % slice.step;
  }
  Bitmap bitmap;
  for (std::size_t cell = 0; cell < Shape::filled(rank, side).elements(); ++cell) {
    bitmap[cell] = true;
    for (std::size_t axis = rank, rest = cell; axis-- > 0; rest /= side) {
      const Slice& slice = slices[axis];
      const std::uint64_t index = rest % side;
      if (index < slice.start || index >= slice.stop || (index - slice.start) % slice.step >= slice.block)
        bitmap[cell] = false;
    }
  }
  return {Region(slices), bitmap};
}

Modelled random_region(std::size_t rank, unsigned depth, std::mt19937_64& random) {
  if (depth == 0) return random_block(rank, random);
  const Modelled a = random_region(rank, depth - 1, random);
  const Modelled b = random() % 10 == 0 ? a : random_region(rank, depth - 1, random);
  switch (random() % 5) {
    case 0: return {a.region & b.region, a.bitmap & b.bitmap};
    case 1: return {a.region - b.region, a.bitmap & ~b.bitmap};
    case 2: return {a.region ^ b.region, a.bitmap ^ b.bitmap};
    default: return {a.region | b.region, a.bitmap | b.bitmap};
  }
}

TEST(Region, SetOperationsMatchABitmap) {
  std::mt19937_64 random(1);
  for (unsigned trial = 0; trial < 1500; ++trial) {
    const auto [region, bitmap] = random_region(1 + trial % 3, trial % 5, random);
    const auto tree = region.tree();
    ASSERT_EQ(bitmap_of(tree.get()), bitmap) << "trial " << trial;
    if (tree) expect_canonical(*tree);
  }
}

TEST(Region, UnitesManyBlocksOneByOne) {
  constexpr std::uint64_t count = 100'000;
  Region row;
  Region column;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t scattered = i * 7919 % count;
    row |= Region{0, 2 * scattered};
    column |= Region{scattered, 3};
  }
  EXPECT_EQ(row.tree()->spans[0].below->spans.size(), count);
  EXPECT_EQ(column.tree()->spans.size(), 1U);
  EXPECT_EQ(column.tree()->elements, count);
}

TEST(Region, KeepsSharedSubtreesShared) {
  const Slice halves(0, 60'000, 2);
  const Slice thirds(0, 60'000, 3);
  const auto tree = (Region{halves, halves, halves} & Region{thirds, thirds, thirds}).tree();
  EXPECT_EQ(tree->elements, 1'000'000'000'000U);
  EXPECT_EQ(tree->spans.front().below, tree->spans.back().below);
}

TEST(Region, RefusesWhatIsNoSet) {
  EXPECT_FAILURE(invalid_argument, "axis 1 has no stop", Region{0, all});
  EXPECT_FAILURE(invalid_argument, "rank 1 and 2", Region{0} | Region{0, 0});
  EXPECT_FAILURE(invalid_argument, "rank 1 and 2", Region{0} - Region{0, 0});
  EXPECT_FAILURE(out_of_range, "64 bits", Region{{0, 1ULL << 40}, {0, 1ULL << 40}});
}

}  // namespace
}  // namespace pentad
