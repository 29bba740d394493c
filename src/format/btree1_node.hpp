#pragma once

#include <cstdint>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

// Format specification III.A.1, "Version 1 B-trees".
namespace pentad::format {

struct BTree1Shape {
  enum class Type : std::uint8_t { group, chunks };

  Type type = Type::group;
  std::size_t key_size = 0;
  /// The most children of one node.
  std::size_t capacity = 0;
  Widths widths;

  /// A key and the child after it.
  std::size_t entry_size() const { return key_size + widths.offset; }
  std::size_t left_sibling_position() const { return 8; }
  std::size_t right_sibling_position() const { return 8 + widths.offset; }
  std::size_t node_size() const { return 8 + 2 * widths.offset + capacity * entry_size() + key_size; }
};

struct BTree1Node {
  unsigned level = 0;
  Address left = no_address;
  Address right = no_address;
  Bytes entries;
  Bytes last_key;
};

BTree1Node decode_btree1_node(Bytes bytes, const BTree1Shape& shape);
void encode(Encoder& out, const BTree1Node& node, const BTree1Shape& shape);

/// A key in a tree of chunks is the chunk's size and filter mask, its position in elements on each axis, and a zero.
constexpr std::size_t chunk_key_size(std::size_t rank) { return 8 + 8 * (rank + 1); }
inline std::uint32_t chunk_key_stored_size(Bytes key) { return load_unaligned<std::uint32_t>(key.data()); }
inline std::uint32_t chunk_key_filter_mask(Bytes key) { return load_unaligned<std::uint32_t>(key.data() + 4); }
inline std::uint64_t chunk_key_position(Bytes key, std::size_t axis) {
  return load_unaligned<std::uint64_t>(key.data() + 8 + 8 * axis);
}

}  // namespace pentad::format
