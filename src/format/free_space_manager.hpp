#pragma once

#include <cstdint>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "format/fractal_heap.hpp"

// Format specification III.H, "Free-space Manager".
namespace pentad::format {

struct FreeSpaceHeader {
  bool serves_heap = true;
  std::uint64_t total_space = 0;
  std::uint64_t sections = 0;
  unsigned address_bits = 0;
  std::uint64_t largest_section = 0;
  Extent list;
  std::uint64_t allocated_list_size = 0;
};

constexpr std::size_t free_space_header_size(Widths widths) { return 18 + 7 * widths.length + widths.offset; }
FreeSpaceHeader decode_free_space_header(Cursor in);

/// The plain free ranges in the list. A heap's records of blocks that were never made are left out.
std::vector<Extent> decode_free_sections(Cursor in, const FreeSpaceHeader& header);

/// Writes a heap's manager at `address`, with its list right after it, holding one free range.
void encode_heap_free_space(Encoder& out, Address address, Extent section, const DoublingTable& table);
std::size_t heap_free_space_size(const DoublingTable& table, Widths widths);

}  // namespace pentad::format
