#pragma once

#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "pentad/options.hpp"

// Divides an array into blocks that fit in memory, for moving it from one grid of chunks to another. Pure arithmetic,
// counted in elements. No array here is empty.
namespace pentad {

struct BlockRequest {
  const Shape& extent;
  /// A block is made of whole chunks of this shape.
  const Shape& whole;
  /// It cuts through as few of these as it can.
  const Shape& other;
  /// A smaller block is not worth its calls.
  std::uint64_t least;
  /// Only a block of one chunk is larger.
  std::uint64_t most;
};

Shape choose_block(const BlockRequest& request);

/// How many blocks a chunk lies in, on average.
double blocks_per_chunk(const Shape& extent, const Shape& chunk, const Shape& block);

/// `done` is the share of the blocks that have been visited once this one has.
using BlockSelectionVisitor = FunctionRef<void(const Selection& selection, double done)>;

void for_each_block_of(const Shape& extent, const Shape& block, BlockSelectionVisitor visit);

/// The chunks that have been written, of an array that has others too.
struct WrittenChunks {
  const Shape& chunk;
  std::span<const ChunkInfo> list;
};

/// Selects only those chunks of the shape `whole` that hold written elements, and skips the blocks that have none.
void for_each_block_of(const Shape& extent, const Shape& block, const Shape& whole, const WrittenChunks& written,
                       BlockSelectionVisitor visit);

}  // namespace pentad
