#include "format/dense_storage.hpp"

namespace pentad::format {
namespace {

constexpr unsigned tracks_order_flag = 0x01;
constexpr unsigned indexes_order_flag = 0x02;

}  // namespace

CollectionInfo decode_collection_info(Cursor in, const CollectionKind& kind) {
  in.version(0, 0);
  const unsigned flags = in.u8();
  CollectionInfo info{.tracks_order = (flags & tracks_order_flag) != 0,
                      .indexes_order = (flags & indexes_order_flag) != 0};
  if (info.tracks_order) info.next_order = in.uint(kind.order_width);
  info.heap = in.address();
  info.name_tree = in.address();
  if (info.indexes_order) info.order_tree = in.address();
  return info;
}

void encode(Encoder& out, const CollectionInfo& info, const CollectionKind& kind) {
  out.u8(0);
  out.u8((info.tracks_order ? tracks_order_flag : 0) | (info.indexes_order ? indexes_order_flag : 0));
  if (info.tracks_order) out.uint(info.next_order, kind.order_width);
  out.address(info.heap);
  out.address(info.name_tree);
  if (info.indexes_order) out.address(info.order_tree);
}

DenseRecord decode_dense_record(Bytes record, const CollectionKind& kind, DenseIndex index) {
  Cursor in(record, {}, "B-tree record");
  DenseRecord result;
  if (kind.message == MessageType::link) {
    if (index == DenseIndex::by_name) {
      result.name_hash = in.u32();
    } else {
      result.order = in.u64();
    }
    result.heap_id = in.bytes(kind.heap_id_size);
  } else {
    result.heap_id = in.bytes(kind.heap_id_size);
    result.message_flags = in.u8();
    result.order = in.u32();
    if (index == DenseIndex::by_name) result.name_hash = in.u32();
  }
  return result;
}

void encode(Encoder& out, const DenseRecord& record, const CollectionKind& kind, DenseIndex index) {
  if (kind.message == MessageType::link) {
    if (index == DenseIndex::by_name) {
      out.u32(record.name_hash);
    } else {
      out.u64(record.order);
    }
    out.bytes(record.heap_id);
  } else {
    out.bytes(record.heap_id);
    out.u8(record.message_flags);
    out.u32(record.order);
    if (index == DenseIndex::by_name) out.u32(record.name_hash);
  }
}

}  // namespace pentad::format
