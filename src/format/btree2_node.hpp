#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

// Format specification III.A.2, "Version 2 B-trees".
namespace pentad::format {

struct BTree2Pointer {
  Address address = no_address;
  /// In the node itself, and with all below it.
  std::size_t records = 0;
  std::uint64_t total_records = 0;
};

struct BTree2Header {
  std::uint8_t type = 0;
  std::size_t node_size = 512;
  std::size_t record_size = 0;
  std::size_t depth = 0;
  std::uint8_t split_percent = 100;
  std::uint8_t merge_percent = 40;
  BTree2Pointer root;
};

constexpr std::size_t btree2_header_size(Widths widths) { return 22 + widths.offset + widths.length; }
BTree2Header decode_btree2_header(Cursor in);
void encode(Encoder& out, const BTree2Header& header);

/// The sizes that follow from a header, for the nodes at one depth. Leaves are at depth 0.
struct BTree2Level {
  std::size_t capacity = 0;
  /// Of the two counts in each child pointer.
  std::size_t records_width = 0;
  std::size_t total_width = 0;
};
BTree2Level btree2_level(const BTree2Header& header, std::size_t depth, Widths widths);

struct BTree2Node {
  Bytes records;
  /// One more than the records, or none in a leaf.
  std::vector<BTree2Pointer> children;
};

/// The parent knows how many records a node has.
BTree2Node decode_btree2_node(Cursor in, const BTree2Header& header, std::size_t depth, std::size_t records);
void encode(Encoder& out, const BTree2Node& node, const BTree2Header& header, std::size_t depth);

}  // namespace pentad::format
