#pragma once

#include <cstdint>
#include <optional>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

// The original form of groups: format specification III.B to III.D, and IV.A.2.r.
namespace pentad::format {

struct SymbolTableMessage {
  Address tree = no_address;
  Address heap = no_address;
};
SymbolTableMessage decode_symbol_table_message(Cursor in);

constexpr std::size_t local_heap_header_size(Widths widths) { return 8 + 2 * widths.length + widths.offset; }
/// Returns where the heap's data is.
Extent decode_local_heap(Cursor in);
/// Writes a heap with no free space.
void encode_local_heap(Encoder& out, Extent data);

struct Symbol {
  /// Offsets in the group's local heap.
  std::uint64_t name = 0;
  std::optional<std::uint32_t> soft_link;
  Address header = no_address;
};

constexpr std::size_t symbol_size(Widths widths) { return widths.length + widths.offset + 24; }
constexpr std::size_t symbol_node_size(std::size_t rank, Widths widths) { return 8 + 2 * rank * symbol_size(widths); }

/// Returns the node's entries, `symbol_size` bytes each.
Bytes decode_symbol_node(Cursor in);

inline Symbol decode_symbol(Cursor in) {
  constexpr std::uint32_t caches_soft_link = 2;
  Symbol symbol{.name = in.length(), .header = in.address()};
  const std::uint32_t cached = in.u32();
  in.skip(4);
  if (cached == caches_soft_link) symbol.soft_link = in.u32();
  return symbol;
}

}  // namespace pentad::format
