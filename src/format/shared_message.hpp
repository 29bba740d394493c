#pragma once

#include <cstdint>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "format/object_header.hpp"

// Format specification IV.A.2, on shared messages, and III.I, "Shared Object Header Message Table".
namespace pentad::format {

/// Where a shared message really is: in another object's header, or else in the file's heap of shared messages.
struct SharedLocation {
  Address header = no_address;
  Bytes heap_id;
};

SharedLocation decode_shared_location(Cursor in);
void encode_shared_location(Encoder& out, Address header);

struct SharedTableInfo {
  Extent table;
  std::size_t indexes = 0;
};
/// The Shared Message Table message.
SharedTableInfo decode_shared_table_info(Cursor in);

struct SharedIndex {
  /// Bit n is set if messages of type n are kept here.
  std::uint16_t types = 0;
  /// A version 2 B-tree, unless `list_size` is set.
  Address index = no_address;
  std::uint64_t list_size = 0;
  std::size_t messages = 0;
  Address heap = no_address;

  bool holds(MessageType type) const {
    const MessageType filed_as = type == MessageType::old_fill_value ? MessageType::fill_value : type;
    return filed_as <= MessageType::attribute && (types >> static_cast<unsigned>(filed_as) & 1) != 0;
  }
};
std::vector<SharedIndex> decode_shared_table(Cursor in, std::size_t indexes);
void verify_shared_list(Cursor in, const SharedIndex& index);

}  // namespace pentad::format
