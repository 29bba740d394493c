#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "dataset/plan.hpp"
#include "model/slice.hpp"

namespace pentad {
namespace {

/// Evenly spaced blocks of the indices that one axis takes inside one chunk.
struct Segment {
  std::uint64_t stored;
  std::uint64_t memory;
  Loop block;
  Loop blocks;
};

/// A listed index, and its place in the list.
using Listed = std::pair<std::uint64_t, std::uint64_t>;

/// What one axis needs on the heap if it has an index list.
struct ListState {
  std::vector<Listed> sorted;
  std::vector<Segment> segments;
};

/// Steps through the chunks that the selection touches on one axis.
struct Axis {
  std::span<const Segment> segments() const {
    return list != nullptr ? std::span<const Segment>(list->segments) : std::span(own.data(), own_count);
  }

  /// Moves to the chunk that holds the index in place `position`.
  void enter(std::uint64_t position) {
    const std::uint64_t index = list != nullptr ? list->sorted[position].first : index_at(slice, position);
    chunk = index / chunk_extent;
    const std::uint64_t origin = chunk * chunk_extent;
    next = list != nullptr ? take_listed(position, origin) : take_sliced(position, origin);
    taken = next - position;
  }

  std::uint64_t take_sliced(std::uint64_t position, std::uint64_t origin) {
    const std::uint64_t end = count_below(slice, origin + std::min(chunk_extent, slice.stop - origin));
    own_count = 0;
    if (slice.block == 1) {
      own[own_count++] = {(index_at(slice, position) - origin) * stored_stride,
                          position * memory_stride,
                          {end - position, slice.step * stored_stride, memory_stride},
                          {1, 0, 0}};
      return end;
    }
    while (position < end) {
      // A block that the chunk's edge cuts is a segment of its own.
      const std::uint64_t into_block = position % slice.block;
      const std::uint64_t block = std::min(slice.block - into_block, end - position);
      const std::uint64_t blocks = block < slice.block ? 1 : (end - position) / block;
      own[own_count++] = {(index_at(slice, position) - origin) * stored_stride,
                          position * memory_stride,
                          {block, stored_stride, memory_stride},
                          {blocks, slice.step * stored_stride, block * memory_stride}};
      position += blocks * block;
    }
    return end;
  }

  std::uint64_t take_listed(std::uint64_t position, std::uint64_t origin) const {
    std::vector<Segment>& segments = list->segments;
    segments.clear();
    for (; position < count && list->sorted[position].first - origin < chunk_extent; ++position) {
      const std::uint64_t stored = (list->sorted[position].first - origin) * stored_stride;
      const std::uint64_t memory = list->sorted[position].second * memory_stride;
      if (segments.empty() || !extend(segments.back(), stored, memory)) {
        segments.push_back({stored, memory, {1, 0, 0}, {1, 0, memory_stride}});
      }
    }
    return position;
  }

  static bool extend(Segment& segment, std::uint64_t stored, std::uint64_t memory) {
    Loop& loop = segment.blocks;
    if (memory != segment.memory + loop.count * loop.memory) return false;
    if (loop.count == 1) loop.stored = stored - segment.stored;
    if (stored != segment.stored + loop.count * loop.stored) return false;
    ++loop.count;
    return true;
  }

  Slice slice;
  ListState* list;
  /// How many indices the axis takes in all.
  std::uint64_t count;
  std::uint64_t chunk_extent;
  std::uint64_t stored_stride;
  std::uint64_t memory_stride;

  std::uint64_t chunk;
  std::uint64_t taken;
  /// The place of the first index past this chunk.
  std::uint64_t next;
  std::array<Segment, 3> own;
  std::size_t own_count;
  /// Which segment the piece being made uses.
  std::size_t chosen;
};

ListState sort_list(const std::vector<std::uint64_t>& indices) {
  ListState list;
  list.sorted.reserve(indices.size());
  for (const std::uint64_t index : indices) list.sorted.emplace_back(index, list.sorted.size());
  if (!std::ranges::is_sorted(indices)) std::ranges::sort(list.sorted);
  return list;
}

/// One piece for each combination of the axes' segments.
void add_part(std::span<Axis> axes, Batch& batch) {
  for (bool more = true; more;) {
    std::uint64_t stored = 0;
    std::uint64_t memory = 0;
    for (const Axis& axis : axes) {
      stored += axis.segments()[axis.chosen].stored;
      memory += axis.segments()[axis.chosen].memory;
    }
    batch.add_piece(stored, memory);
    more = false;
    for (std::size_t number = axes.size(); number-- > 0;) {
      Axis& axis = axes[number];
      batch.repeat(axis.segments()[axis.chosen].block);
      batch.repeat(axis.segments()[axis.chosen].blocks);
      if (more) continue;
      more = ++axis.chosen < axis.segments().size();
      if (!more) axis.chosen = 0;
    }
  }
  std::uint64_t elements = 1;
  for (const Axis& axis : axes) elements *= axis.taken;
  std::uint64_t* coordinates = batch.end_part(elements);
  for (const Axis& axis : axes) *coordinates++ = axis.chunk;
}

bool enter_next_chunk(std::span<Axis> axes) {
  std::size_t moved = axes.size();
  while (moved > 0 && axes[moved - 1].next == axes[moved - 1].count) --moved;
  if (moved == 0) return false;
  axes[moved - 1].enter(axes[moved - 1].next);
  for (Axis& axis : axes.subspan(moved)) {
    if (axis.taken < axis.count) axis.enter(0);
  }
  return true;
}

}  // namespace

void plan_slices(const PlanRequest& request, BatchVisitor run) {
  const std::size_t rank = request.extent.rank();
  std::vector<ListState> lists(request.selection.is_only_slices() ? 0 : rank);
  SmallVector<Axis, 4> axes;
  axes.extend(rank);
  bool may_repeat = false;
  std::uint64_t dense_stride = 1;
  for (std::size_t number = rank; number-- > 0;) {
    Axis& axis = axes[number];
    if (const std::vector<std::uint64_t>* indices = request.selection.indices_along(number)) {
      axis.list = &(lists[number] = sort_list(*indices));
      axis.count = indices->size();
      may_repeat |= std::ranges::adjacent_find(axis.list->sorted, {}, &Listed::first) != axis.list->sorted.end();
    } else {
      axis.list = nullptr;
      axis.slice = bound_slice(request.selection, number, request.extent[number]);
      axis.count = count_of(axis.slice);
    }
    axis.chunk_extent = request.grid.chunk[number];
    axis.stored_stride = request.grid.strides[number];
    axis.memory_stride = request.memory_strides != nullptr ? (*request.memory_strides)[number] : dense_stride;
    dense_stride *= axis.count;
    axis.chosen = 0;
    axis.enter(0);
  }

  Batch batch(rank, may_repeat);
  for (bool more = true; more;) {
    add_part(axes, batch);
    more = enter_next_chunk(axes);
    if (more && !batch.is_full()) continue;
    run(batch);
    batch.clear();
  }
}

}  // namespace pentad
