#pragma once

#include <cstdint>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "format/object_header.hpp"

// Links and attributes are kept alike: as messages in the header while they are few, and then in a fractal heap with
// B-trees by name and by creation order. This is what the two share, and where they differ.
namespace pentad::format {

struct CollectionKind {
  const char* what;
  MessageType message;
  MessageType info_message;
  /// Of the creation order in the info message.
  std::size_t order_width;
  std::size_t heap_id_size;
  std::uint8_t name_tree_type;
  std::uint8_t order_tree_type;
};

inline constexpr CollectionKind link_collection{"link", MessageType::link, MessageType::link_info, 8, 7, 5, 6};
inline constexpr CollectionKind attribute_collection{
    "attribute", MessageType::attribute, MessageType::attribute_info, 2, 8, 8, 9};

/// The Link Info and Attribute Info messages: format specification IV.A.2.c and IV.A.2.v.
struct CollectionInfo {
  bool tracks_order = false;
  bool indexes_order = false;
  std::uint64_t next_order = 0;
  /// Undefined while the messages are in the header.
  Address heap = no_address;
  Address name_tree = no_address;
  Address order_tree = no_address;
};

CollectionInfo decode_collection_info(Cursor in, const CollectionKind& kind);
void encode(Encoder& out, const CollectionInfo& info, const CollectionKind& kind);

enum class DenseIndex : std::uint8_t { by_name, by_order };

/// A B-tree record of type 5, 6, 8 or 9. Each holds only some of the fields.
struct DenseRecord {
  Bytes heap_id;
  std::uint32_t name_hash = 0;
  std::uint64_t order = 0;
  std::uint8_t message_flags = 0;
};

constexpr std::size_t dense_record_size(const CollectionKind& kind, DenseIndex index) {
  if (kind.message == MessageType::link) return index == DenseIndex::by_name ? 11 : 15;
  return index == DenseIndex::by_name ? 17 : 13;
}

/// `record` has `dense_record_size` bytes, here and below.
inline std::uint32_t name_hash_in(Bytes record, const CollectionKind& kind) {
  return load_unaligned<std::uint32_t>(record.data() + (kind.message == MessageType::link ? 0 : 13));
}
DenseRecord decode_dense_record(Bytes record, const CollectionKind& kind, DenseIndex index);
void encode(Encoder& out, const DenseRecord& record, const CollectionKind& kind, DenseIndex index);

}  // namespace pentad::format
