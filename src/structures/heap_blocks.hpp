#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "format/fractal_heap.hpp"
#include "structures/block_loader.hpp"

namespace pentad {

/// Reads and unfilters a fractal heap's direct block or huge object.
Buffer load_heap_bytes(Transaction& file, const format::FractalHeapHeader& header, format::HeapBlockPointer stored,
                       std::uint64_t size);

/// A fractal heap's managed space: a tree of blocks, loaded as it is used. Changed blocks move at `write_out`. It keeps
/// the header's record of that tree up to date. Not thread-safe.
class HeapBlocks {
 public:
  HeapBlocks(Transaction& file, Address heap, format::FractalHeapHeader& header);
  HeapBlocks(const HeapBlocks&) = delete;
  HeapBlocks& operator=(const HeapBlocks&) = delete;
  ~HeapBlocks();

  /// `range` is in the heap's own address space. The bytes stay in place as long as this object.
  Bytes read(Extent range) { return locate(range, false); }
  MutableBytes change(Extent range) { return locate(range, true); }

  /// Adds a direct block with room for at least `size` bytes, and returns that room.
  Extent add_block(std::uint64_t size);
  /// The room in all the direct blocks that the root can hold.
  std::uint64_t capacity();

  void for_each_block(BlockVisitor visit);
  void write_out();

 private:
  struct Block;

  format::HeapBlockPlace place(std::uint64_t offset) const { return {header_, heap_, offset, file_.widths()}; }
  std::unique_ptr<Block> load(format::HeapBlockPointer stored, std::uint64_t offset, std::size_t rows,
                              std::uint64_t size);
  Block* root();
  Block* child(Block& parent, std::size_t entry);
  MutableBytes locate(Extent range, bool changing);
  std::uint64_t room_in(std::size_t rows) const;
  std::uint64_t direct_size_at(std::uint64_t offset) const;
  void widen_root(std::uint64_t offset);
  std::unique_ptr<Block>& slot_for(std::uint64_t offset);
  void visit_subtree(Block& block, BlockVisitor visit);
  void write_block(Block& block);

  Transaction& file_;
  BlockLoader loader_;
  Address heap_;
  format::FractalHeapHeader& header_;
  std::unique_ptr<Block> root_;
  /// The last answer of `capacity`, and the number of rows that it was for.
  std::pair<std::size_t, std::uint64_t> known_capacity_{0, 0};
};

}  // namespace pentad
