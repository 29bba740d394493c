#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <compare>
#include <numeric>
#include <vector>

#include "dataset/chunk_key.hpp"
#include "dataset/plan.hpp"
#include "model/span_tree.hpp"

namespace pentad {
namespace {

/// Collects pieces in any order, and hands them out chunk by chunk. Within a chunk they keep their order.
class PieceSorter {
 public:
  PieceSorter(std::size_t rank, bool may_repeat) : rank_(rank), may_repeat_(may_repeat) {}

  void reserve(std::size_t pieces) { items_.reserve(pieces); }

  /// `loops` are innermost first.
  void add(const Shape& chunk, std::uint64_t stored, std::uint64_t memory, std::span<const Loop> loops) {
    if (buckets_.empty() || !ChunkEqual()(buckets_[latest_].chunk, chunk)) {
      const auto [found, is_new] = numbers_.try_emplace(chunk, buckets_.size());
      if (is_new) buckets_.push_back({.chunk = chunk});
      latest_ = found->second;
    }
    ++buckets_[latest_].items;
    items_.push_back({latest_, stored, memory, loops_.size()});
    loops_.insert(loops_.end(), loops.begin(), loops.end());
  }

  void hand_out(BatchVisitor run) {
    std::vector<std::size_t> order(buckets_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
      return std::ranges::lexicographical_compare(buckets_[a].chunk, buckets_[b].chunk);
    });
    std::size_t start = 0;
    for (const std::size_t number : order) {
      buckets_[number].end = start;
      start += buckets_[number].items;
    }
    std::vector<std::size_t> sorted(items_.size());
    for (std::size_t item = 0; item < items_.size(); ++item) sorted[buckets_[items_[item].bucket].end++] = item;

    Batch batch(rank_, may_repeat_);
    for (const std::size_t number : order) {
      const Bucket& bucket = buckets_[number];
      std::uint64_t elements = 0;
      for (std::size_t next = bucket.end - bucket.items; next < bucket.end; ++next)
        elements += emit(sorted[next], batch);
      std::ranges::copy(bucket.chunk, batch.end_part(elements));
      if (number != order.back() && !batch.is_full()) continue;
      run(batch);
      batch.clear();
    }
  }

 private:
  struct Bucket {
    Shape chunk;
    std::size_t items = 0;
    std::size_t end = 0;
  };
  struct Item {
    std::size_t bucket;
    std::uint64_t stored;
    std::uint64_t memory;
    std::size_t first_loop;
  };

  std::uint64_t emit(std::size_t item, Batch& batch) const {
    batch.add_piece(items_[item].stored, items_[item].memory);
    const std::size_t end = item + 1 < items_.size() ? items_[item + 1].first_loop : loops_.size();
    std::uint64_t elements = 1;
    for (std::size_t loop = items_[item].first_loop; loop < end; ++loop) {
      batch.repeat(loops_[loop]);
      elements *= loops_[loop].count;
    }
    return elements;
  }

  std::size_t rank_;
  bool may_repeat_;
  tsl::robin_map<Shape, std::size_t, ChunkHash, ChunkEqual> numbers_;
  std::vector<Bucket> buckets_;
  std::size_t latest_ = 0;
  std::vector<Item> items_;
  std::vector<Loop> loops_;
};

/// Each path through a span tree is a box. This cuts the boxes at the chunks' edges.
class RegionCutter {
 public:
  RegionCutter(const ChunkGrid& grid, PieceSorter& sorter) : grid_(grid), sorter_(sorter), chunk_(grid.chunk) {}

  void cut(const SpanTree& tree, std::size_t axis, std::uint64_t stored, std::uint64_t memory) {
    const std::uint64_t extent = grid_.chunk[axis];
    const std::size_t level = chunk_.rank() - 1 - axis;
    for (const SpanTree::Span& span : tree.spans) {
      const std::uint64_t each = span.below ? span.below->elements : 1;
      for (std::uint64_t index = span.start; index < span.stop;) {
        chunk_[axis] = index / extent;
        const std::uint64_t within = index % extent;
        const std::uint64_t count = std::min(span.stop - index, extent - within);
        loops_[level] = {count, grid_.strides[axis], each};
        const std::uint64_t start = stored + within * grid_.strides[axis];
        if (span.below) {
          cut(*span.below, axis + 1, start, memory);
        } else {
          sorter_.add(chunk_, start, memory, std::span(loops_).first(chunk_.rank()));
        }
        index += count;
        memory += count * each;
      }
    }
  }

 private:
  const ChunkGrid& grid_;
  PieceSorter& sorter_;
  Shape chunk_;
  std::array<Loop, max_rank> loops_{};
};

/// Finds each point's chunk, and divides only where that is not the chunk of the point before.
class PointLocator {
 public:
  PointLocator(const Selection::Points& points, const ChunkGrid& grid)
      : coordinates_(points.coordinates.data()), grid_(grid), chunk_(Shape::filled(points.rank, 0)) {}

  struct Place {
    std::uint64_t stored = 0;
    /// Of the point's chunk to the one before, in row-major order.
    std::strong_ordering move = std::strong_ordering::equal;
  };

  Place next() {
    Place place;
    for (std::size_t axis = 0; axis < chunk_.rank(); ++axis) {
      const std::uint64_t index = *coordinates_++;
      const std::uint64_t extent = grid_.chunk[axis];
      std::uint64_t within = index - chunk_[axis] * extent;
      if (within >= extent) {
        if (place.move == 0) place.move = index / extent <=> chunk_[axis];
        chunk_[axis] = index / extent;
        within = index % extent;
      }
      place.stored += within * grid_.strides[axis];
    }
    return place;
  }

  const Shape& chunk() const noexcept { return chunk_; }

 private:
  const std::uint64_t* coordinates_;
  const ChunkGrid& grid_;
  Shape chunk_;
};

bool are_in_chunk_order(PointLocator locator, std::size_t count) {
  while (count-- > 0) {
    if (locator.next().move < 0) return false;
  }
  return true;
}

void plan_ordered_points(PointLocator locator, std::size_t count, BatchVisitor run) {
  Batch batch(locator.chunk().rank(), true);
  PointLocator::Place place = locator.next();
  for (std::size_t point = 0; point < count;) {
    const Shape chunk = locator.chunk();
    const std::size_t first = point;
    do {
      batch.add_piece(place.stored, point);
    } while (++point < count && (place = locator.next()).move == 0);
    std::ranges::copy(chunk, batch.end_part(point - first));
    if (point < count && !batch.is_full()) continue;
    run(batch);
    batch.clear();
  }
}

}  // namespace

void plan_points(const Selection::Points& points, const ChunkGrid& grid, BatchVisitor run) {
  const std::size_t count = points.coordinates.size() / points.rank;
  PointLocator locator(points, grid);
  if (are_in_chunk_order(locator, count)) return plan_ordered_points(locator, count, run);
  PieceSorter sorter(points.rank, true);
  sorter.reserve(count);
  for (std::size_t point = 0; point < count; ++point) {
    const std::uint64_t stored = locator.next().stored;
    sorter.add(locator.chunk(), stored, point, {});
  }
  sorter.hand_out(run);
}

void plan_region(const SpanTree& region, const ChunkGrid& grid, BatchVisitor run) {
  PieceSorter sorter(grid.chunk.rank(), false);
  RegionCutter(grid, sorter).cut(region, 0, 0, 0);
  sorter.hand_out(run);
}

}  // namespace pentad
