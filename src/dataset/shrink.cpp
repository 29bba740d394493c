#include "dataset/shrink.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "dataset/plan.hpp"
#include "dataset/transfer.hpp"

namespace pentad {
namespace {

/// Beyond this many places to look, walking the index is cheaper, since a huge dataset may be nearly empty.
constexpr std::uint64_t most_probes = 65536;

/// The stored chunks that lose elements.
std::vector<Shape> find_affected(IndexedStore& store, const Shape& old_shape, const Shape& kept) {
  const ChunkGrid& grid = store.grid();
  std::vector<Shape> affected;
  Shape counts = old_shape;
  Shape untouched = old_shape;
  for (std::size_t axis = 0; axis < counts.rank(); ++axis) {
    counts[axis] = divide_up(old_shape[axis], grid.chunk[axis]);
    untouched[axis] = kept[axis] < old_shape[axis] ? kept[axis] / grid.chunk[axis] : counts[axis];
  }
  if (counts.elements() - untouched.elements() > most_probes) {
    store.for_each([&](ChunkCoordinates chunk, const ChunkRecord&) {
      if (!std::ranges::equal(chunk, untouched, std::less())) affected.emplace_back(chunk);
    });
    return affected;
  }

  // On a grid whose elements are the chunks, each axis that shrinks cuts off a slab of what the earlier axes left.
  const ChunkGrid unit(Shape::filled(counts.rank(), 1));
  std::vector<Slice> slab(counts.rank());
  for (std::size_t axis = 0; axis < counts.rank(); ++axis) {
    slab[axis] = {untouched[axis], counts[axis]};
    if (const Selection selection(slab); selection.shape_in(counts).elements() > 0) {
      plan({selection, counts, unit}, [&](const Batch& batch) {
        for (std::size_t index = 0; index < batch.size(); ++index) {
          if (store.locate(batch[index].chunk)) affected.emplace_back(batch[index].chunk);
        }
      });
    }
    slab[axis] = {0, untouched[axis]};
  }
  return affected;
}

/// The chunk moves even if it is unfiltered, since the published dataset still has the elements that it loses.
void trim(ChunkedArray& array, IndexedStore& store, const Shape& chunk, const Shape& kept) {
  const ChunkGrid& grid = store.grid();
  Buffer bytes(store.chunk_size());
  array.load(chunk, store.locate(chunk).value(), bytes);

  const Shape origin = grid.origin_of(chunk);
  std::vector<Slice> inside(chunk.rank());
  for (std::size_t axis = 0; axis < chunk.rank(); ++axis) {
    inside[axis] = {0, std::min(grid.chunk[axis], kept[axis] - origin[axis])};
  }
  RawChunk trimmed{Buffer(bytes.size())};
  array.fill.spread(trimmed.bytes);
  plan({Selection(inside), grid.chunk, grid, &grid.strides}, [&](const Batch& batch) {
    copy_to_chunk(batch[0], bytes.data(), trimmed.bytes.data(), Conversion::copying(store.element_size()));
  });
  if (store.is_filtered()) trimmed = store.pipeline().encode(trimmed.bytes);
  const Bytes stored = trimmed.bytes;
  store.write(store.place(chunk, stored.size(), trimmed.filter_mask).address, {&stored, 1});
}

}  // namespace

void cut_down(ChunkedArray& array, IndexedStore& store, const Shape& kept) {
  const std::vector<Shape> affected = find_affected(store, array.space.shape, kept);
  // Taking the last chunk first keeps each removal from an index cheap.
  for (const Shape& chunk : affected | std::views::reverse) {
    if (store.grid().elements_inside(chunk, kept) == 0) {
      store.discard(chunk);
    } else {
      trim(array, store, chunk, kept);
    }
  }
}

}  // namespace pentad
