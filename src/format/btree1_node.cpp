#include "format/btree1_node.hpp"

namespace pentad::format {

BTree1Node decode_btree1_node(Bytes bytes, const BTree1Shape& shape) {
  Cursor in(bytes, shape.widths, "B-tree node");
  in.expect_signature("TREE");
  if (in.u8() != static_cast<unsigned>(shape.type)) in.corrupt("it belongs to another kind of tree");
  const unsigned level = in.u8();
  const std::size_t children = in.u16();
  if (children > shape.capacity) in.corrupt("it has {} children in room for {}", children, shape.capacity);
  return {.level = level,
          .left = in.address(),
          .right = in.address(),
          .entries = in.bytes(children * shape.entry_size()),
          .last_key = in.bytes(shape.key_size)};
}

void encode(Encoder& out, const BTree1Node& node, const BTree1Shape& shape) {
  out.text("TREE");
  out.u8(static_cast<unsigned>(shape.type));
  out.u8(node.level);
  out.u16(node.entries.size() / shape.entry_size());
  out.address(node.left);
  out.address(node.right);
  out.bytes(node.entries);
  out.bytes(node.last_key);
  out.pad_to(shape.node_size());
}

}  // namespace pentad::format
