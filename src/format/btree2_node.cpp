#include "format/btree2_node.hpp"

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

/// Signature, version, type and checksum.
constexpr std::size_t node_overhead = 10;

std::string_view node_signature(std::size_t depth) { return depth == 0 ? "BTLF" : "BTIN"; }

}  // namespace

BTree2Header decode_btree2_header(Cursor in) {
  in.expect_signature("BTHD");
  in.version(0, 0);
  const BTree2Header header{.type = in.u8(),
                            .node_size = in.u32(),
                            .record_size = in.u16(),
                            .depth = in.u16(),
                            .split_percent = in.u8(),
                            .merge_percent = in.u8(),
                            .root = {in.address(), in.u16(), in.length()}};
  in.expect_checksum();
  if (header.record_size == 0 || header.node_size < node_overhead + header.record_size || header.depth > 64) {
    in.corrupt("its sizes are impossible");
  }
  return header;
}

void encode(Encoder& out, const BTree2Header& header) {
  out.text("BTHD");
  out.u8(0);
  out.u8(header.type);
  out.u32(header.node_size);
  out.u16(header.record_size);
  out.u16(header.depth);
  out.u8(header.split_percent);
  out.u8(header.merge_percent);
  out.address(header.root.address);
  out.u16(header.root.records);
  out.length(header.root.total_records);
  out.checksum();
}

BTree2Level btree2_level(const BTree2Header& header, std::size_t depth, Widths widths) {
  const std::size_t room = header.node_size - node_overhead;
  BTree2Level level{.capacity = room / header.record_size};
  level.records_width = byte_width(level.capacity);
  std::uint64_t most_below = level.capacity;
  for (std::size_t above = 1; above <= depth; ++above) {
    level.total_width = above == 1 ? 0 : byte_width(most_below);
    const std::size_t pointer_size = widths.offset + level.records_width + level.total_width;
    level.capacity = room < pointer_size ? 0 : (room - pointer_size) / (header.record_size + pointer_size);
    most_below = (level.capacity + 1) * most_below + level.capacity;
  }
  return level;
}

BTree2Node decode_btree2_node(Cursor in, const BTree2Header& header, std::size_t depth, std::size_t records) {
  in.expect_signature(node_signature(depth));
  in.version(0, 0);
  if (in.u8() != header.type) in.corrupt("it belongs to another kind of tree");
  const BTree2Level level = btree2_level(header, depth, in.widths());
  if (records > level.capacity) in.corrupt("it has {} records in room for {}", records, level.capacity);
  BTree2Node node{.records = in.bytes(records * header.record_size)};
  if (depth > 0) node.children.resize(records + 1);
  for (BTree2Pointer& child : node.children) {
    child.address = in.address();
    child.records = in.uint(level.records_width);
    child.total_records = depth == 1 ? child.records : in.uint(level.total_width);
  }
  in.expect_checksum();
  return node;
}

void encode(Encoder& out, const BTree2Node& node, const BTree2Header& header, std::size_t depth) {
  out.text(node_signature(depth));
  out.u8(0);
  out.u8(header.type);
  out.bytes(node.records);
  const BTree2Level level = btree2_level(header, depth, out.widths());
  for (const BTree2Pointer& child : node.children) {
    out.address(child.address);
    out.uint(child.records, level.records_width);
    if (depth > 1) out.uint(child.total_records, level.total_width);
  }
  out.checksum();
  out.pad_to(header.node_size);
}

}  // namespace pentad::format
