#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/filter.hpp"

// Format specification III.G, "Fractal Heap".
namespace pentad::format {

/// How a heap's address space divides into blocks: rows of `width` blocks that double in size from the third row on.
/// A block larger than `largest_direct` is an indirect block, which divides its own space in the same way.
struct DoublingTable {
  struct Cell {
    std::size_t row;
    /// Counted through all rows.
    std::size_t entry;
    std::uint64_t offset;
  };

  std::size_t width = 4;
  std::uint64_t smallest_direct = 1024;
  std::uint64_t largest_direct = 16384;
  unsigned address_bits = 32;
  unsigned starting_rows = 1;

  std::uint64_t block_size(std::size_t row) const { return row == 0 ? smallest_direct : smallest_direct << (row - 1); }
  /// The space that the rows before `row` cover.
  std::uint64_t row_offset(std::size_t row) const { return row == 0 ? 0 : width * block_size(row); }
  std::size_t direct_rows() const { return floor_log2(largest_direct / smallest_direct) + 2; }
  /// The rows of an indirect block that covers `size`.
  std::size_t rows_in(std::uint64_t size) const { return floor_log2(size) + 1 - floor_log2(width * smallest_direct); }
  std::size_t most_rows() const { return address_bits + 1 - floor_log2(width * smallest_direct); }
  std::size_t offset_width() const { return (address_bits + 7) / 8; }

  /// The block that holds `offset`, counted from the start of an indirect block.
  Cell cell_at(std::uint64_t offset) const {
    const std::size_t row = offset < row_offset(1) ? 0 : rows_in(offset);
    const std::size_t column = (offset - row_offset(row)) >> floor_log2(block_size(row));
    return {row, row * width + column, row_offset(row) + column * block_size(row)};
  }
};

struct HeapBlockPointer {
  Address address = no_address;
  /// For direct blocks and huge objects in a heap with filters.
  std::uint64_t stored_size = 0;
  std::uint32_t filter_mask = 0;
};

struct FractalHeapHeader {
  std::size_t id_size = 0;
  bool huge_ids_wrapped = false;
  bool has_block_checksums = true;
  std::uint32_t largest_managed = 4096;
  std::uint64_t last_huge_id = 0;
  Address huge_tree = no_address;
  /// In all the direct blocks that the root can hold, allocated or not.
  std::uint64_t free_space = 0;
  Address free_space_manager = no_address;
  std::uint64_t covered_space = 0;
  std::uint64_t allocated_space = 0;
  /// Where the next direct block goes, once the root is indirect.
  std::uint64_t next_block_offset = 0;
  std::uint64_t managed_count = 0;
  std::uint64_t huge_size = 0;
  std::uint64_t huge_count = 0;
  std::uint64_t tiny_size = 0;
  std::uint64_t tiny_count = 0;
  DoublingTable table;
  HeapBlockPointer root;
  /// Zero if the root is a direct block.
  std::size_t root_rows = 0;
  std::vector<Filter> filters;

  std::size_t direct_block_overhead(Widths widths) const {
    return 5 + widths.offset + table.offset_width() + (has_block_checksums ? 4 : 0);
  }
  std::size_t indirect_block_size(std::size_t rows, Widths widths) const;
  /// Whether a huge object's ID holds its place, and not a key to it.
  bool has_direct_huge_ids(Widths widths) const;
};

/// Without filters.
constexpr std::size_t fractal_heap_header_size(Widths widths) { return 26 + 12 * widths.length + 3 * widths.offset; }
/// With any filters, from the header's first bytes.
std::size_t decode_fractal_heap_header_size(Cursor in);
FractalHeapHeader decode_fractal_heap_header(Cursor in);
/// The heap must have no filters, here and in the other encoders.
void encode(Encoder& out, const FractalHeapHeader& header);

/// Each block records its heap and its offset in that heap.
struct HeapBlockPlace {
  const FractalHeapHeader& header;
  Address heap;
  std::uint64_t offset;
  Widths widths;
};

/// The block is left as it was.
void verify_direct_block(MutableBytes block, const HeapBlockPlace& place);
/// Fills in the prefix in front of the block's objects.
void seal_direct_block(MutableBytes block, const HeapBlockPlace& place);

std::vector<HeapBlockPointer> decode_indirect_block(Bytes block, std::size_t rows, const HeapBlockPlace& place);
void encode_indirect_block(Encoder& out, std::span<const HeapBlockPointer> entries, const HeapBlockPlace& place);

struct HeapId {
  enum class Kind : std::uint8_t { managed, huge, tiny };

  Kind kind = Kind::managed;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// A tiny object itself, or what identifies a huge one.
  Bytes payload;
};
HeapId decode_heap_id(Bytes id, const FractalHeapHeader& header);
void encode_managed_id(Encoder& out, std::uint64_t offset, std::uint64_t size, const FractalHeapHeader& header);

/// A B-tree record of type 1 to 4, or a direct ID, which is the same without the key.
struct HugeObject {
  HeapBlockPointer stored;
  std::uint64_t size = 0;
  std::uint64_t key = 0;
};
std::uint8_t huge_tree_type(const FractalHeapHeader& header, Widths widths);
HugeObject decode_huge_object(Cursor in, const FractalHeapHeader& header);
void encode(Encoder& out, const HugeObject& object, const FractalHeapHeader& header);
void encode_huge_id(Encoder& out, const HugeObject& object, const FractalHeapHeader& header);

}  // namespace pentad::format
