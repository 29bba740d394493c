#include "dataset/blocks.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "base/arithmetic.hpp"

namespace pentad {
namespace {

using Box = SmallVector<Slice, 4>;

/// The shortest length that is a whole number of both `a` and `b`, or else the whole axis.
std::uint64_t common_length(std::uint64_t extent, std::uint64_t a, std::uint64_t b) {
  const std::uint64_t factor = b / std::gcd(a, b);
  return factor > extent / a ? extent : a * factor;
}

double blocks_per_chunk_along(std::uint64_t extent, std::uint64_t chunk, std::uint64_t block) {
  const std::uint64_t cuts = (extent - 1) / block - (extent - 1) / common_length(extent, chunk, block);
  return 1 + static_cast<double>(cuts) / static_cast<double>(divide_up(extent, chunk));
}

/// Lengthens the block along the axis where that spares the most cuts. False if it cannot or need not grow.
bool widen(Shape& block, const BlockRequest& request) {
  std::size_t best_axis = 0;
  std::uint64_t best_length = 0;
  double best_gain = 0;
  for (std::size_t axis = 0; axis < block.rank(); ++axis) {
    const std::uint64_t extent = request.extent[axis];
    const std::uint64_t whole = request.whole[axis];
    const std::uint64_t other = request.other[axis];
    const std::uint64_t room = std::min(request.most / (block.elements() / block[axis]), 2 * block[axis]);
    const std::uint64_t ideal = common_length(extent, whole, other);
    const std::uint64_t length = ideal <= room ? ideal : room / whole * whole;
    if (length <= block[axis]) continue;
    const double gain =
        blocks_per_chunk_along(extent, other, block[axis]) / blocks_per_chunk_along(extent, other, length);
    if (gain <= best_gain) continue;
    best_axis = axis;
    best_length = length;
    best_gain = gain;
  }
  if (best_length > 0) block[best_axis] = best_length;
  return best_length > 0;
}

/// Visits, in row-major order, the part of `box` in each block that it reaches.
void split(const Box& box, const Shape& block, FunctionRef<void(const Box&)> visit) {
  Box part = box;
  const auto start_at = [&](std::size_t axis, std::uint64_t start) {
    part[axis].start = start;
    part[axis].stop = start + std::min(block[axis] - start % block[axis], box[axis].stop - start);
  };
  for (std::size_t axis = 0; axis < box.size(); ++axis) start_at(axis, box[axis].start);
  for (;;) {
    visit(part);
    std::size_t axis = box.size();
    for (; axis > 0 && part[axis - 1].stop == box[axis - 1].stop; --axis) start_at(axis - 1, box[axis - 1].start);
    if (axis == 0) return;
    start_at(axis - 1, part[axis - 1].stop);
  }
}

}  // namespace

Shape choose_block(const BlockRequest& request) {
  Shape block = request.whole;
  for (std::size_t axis = 0; axis < block.rank(); ++axis) block[axis] = std::min(block[axis], request.extent[axis]);
  while (widen(block, request)) {
  }
  for (std::size_t axis = block.rank(); axis-- > 0;) {
    const std::uint64_t factor = std::max<std::uint64_t>(std::min(request.least, request.most) / block.elements(), 1);
    block[axis] = std::min(block[axis] * factor, request.extent[axis]);
  }
  return block;
}

double blocks_per_chunk(const Shape& extent, const Shape& chunk, const Shape& block) {
  double blocks = 1;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    blocks *= blocks_per_chunk_along(extent[axis], chunk[axis], block[axis]);
  }
  return blocks;
}

void for_each_block_of(const Shape& extent, const Shape& block, BlockSelectionVisitor visit) {
  Box everything;
  std::uint64_t count = 1;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    everything.push_back({0, extent[axis]});
    count *= divide_up(extent[axis], block[axis]);
  }
  double done = 0;
  split(everything, block, [&](const Box& part) { visit(Selection(part), ++done / static_cast<double>(count)); });
}

void for_each_block_of(const Shape& extent, const Shape& block, const Shape& whole, const WrittenChunks& written,
                       BlockSelectionVisitor visit) {
  std::map<std::vector<std::uint64_t>, Region> regions;
  std::vector<std::uint64_t> place(extent.rank());
  for (const ChunkInfo& chunk : written.list) {
    Box box;
    for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
      const std::uint64_t start = chunk.origin[axis] / whole[axis] * whole[axis];
      const std::uint64_t length = round_up(chunk.origin[axis] - start + written.chunk[axis], whole[axis]);
      box.push_back({start, start + std::min(length, extent[axis] - start)});
    }
    split(box, block, [&](const Box& part) {
      for (std::size_t axis = 0; axis < extent.rank(); ++axis) place[axis] = part[axis].start / block[axis];
      regions[place] |= Region(part);
    });
  }
  double done = 0;
  for (const auto& [ignored, region] : regions) visit(region, ++done / static_cast<double>(regions.size()));
}

}  // namespace pentad
