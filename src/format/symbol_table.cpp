#include "format/symbol_table.hpp"

namespace pentad::format {

SymbolTableMessage decode_symbol_table_message(Cursor in) { return {.tree = in.address(), .heap = in.address()}; }

Extent decode_local_heap(Cursor in) {
  in.expect_signature("HEAP");
  in.version(0, 0);
  in.skip(3);
  const std::uint64_t size = in.length();
  in.length();
  return {in.address(), size};
}

void encode_local_heap(Encoder& out, Extent data) {
  // The specification ends the free list with "undefined", but libhdf5 expects 1.
  constexpr std::uint64_t no_free_block = 1;
  out.text("HEAP");
  out.zeros(4);
  out.length(data.size);
  out.length(no_free_block);
  out.address(data.address);
}

Bytes decode_symbol_node(Cursor in) {
  in.expect_signature("SNOD");
  in.version(1, 1);
  in.skip(1);
  return in.bytes(in.u16() * symbol_size(in.widths()));
}

}  // namespace pentad::format
