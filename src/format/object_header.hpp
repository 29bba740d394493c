#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

// Format specification IV.A, "Data Object Headers".
namespace pentad::format {

enum class MessageType : std::uint16_t {
  nil = 0,
  dataspace = 1,
  link_info = 2,
  datatype = 3,
  old_fill_value = 4,
  fill_value = 5,
  link = 6,
  external_files = 7,
  layout = 8,
  bogus = 9,
  group_info = 10,
  filters = 11,
  attribute = 12,
  comment = 13,
  old_modification_time = 14,
  shared_message_table = 15,
  continuation = 16,
  symbol_table = 17,
  modification_time = 18,
  btree_ranks = 19,
  driver_info = 20,
  attribute_info = 21,
  reference_count = 22,
  file_space_info = 23,
  cache_image = 24,
};

constexpr bool is_known(MessageType type) { return type <= MessageType::cache_image && type != MessageType::bogus; }

struct MessageFlags {
  static constexpr std::uint8_t constant = 0x01;
  /// The body only says where the real message is.
  static constexpr std::uint8_t shared = 0x02;
  static constexpr std::uint8_t unshareable = 0x04;
  static constexpr std::uint8_t needed_to_write = 0x08;
  static constexpr std::uint8_t mark_if_unknown = 0x10;
  static constexpr std::uint8_t was_unknown = 0x20;
  /// The table of shared messages may point to this copy.
  static constexpr std::uint8_t shareable = 0x40;
  static constexpr std::uint8_t needed_to_read = 0x80;
};

inline constexpr std::size_t largest_message = 0xffff;

struct Message {
  MessageType type = MessageType::nil;
  std::uint8_t flags = 0;
  std::uint16_t creation_order = 0;
  Bytes body;
};

/// When links or attributes move from the header to a heap, and back.
struct PhaseChange {
  std::uint16_t most_compact = 8;
  std::uint16_t fewest_dense = 6;
  bool operator==(const PhaseChange&) const = default;
};

/// What precedes the messages.
struct HeaderPrefix {
  std::uint8_t version = 2;
  bool tracks_attribute_order = false;
  bool indexes_attribute_order = false;
  /// Version 2 keeps this in a message.
  std::uint32_t link_count = 1;
  /// Access, modification, change and birth.
  std::optional<std::array<std::uint32_t, 4>> times;
  PhaseChange attribute_phases;

  /// The bytes in front of each message's body.
  std::size_t message_overhead() const noexcept { return version == 1 ? 8 : tracks_attribute_order ? 6 : 4; }
};

/// More than any prefix takes.
inline constexpr std::size_t largest_header_prefix = 40;

struct FirstChunk {
  HeaderPrefix prefix;
  /// Where the messages begin.
  std::size_t start = 0;
  /// Prefix and checksum included.
  std::uint64_t size = 0;
};
FirstChunk decode_header_prefix(Cursor in);

/// Checks a header chunk and returns its messages. `start` is that of the first chunk, and zero for a continuation.
Cursor decode_header_chunk(Bytes chunk, std::size_t start, const HeaderPrefix& prefix, Widths widths);

/// Returns nothing at the end of the chunk.
inline std::optional<Message> decode_message(Cursor& in, const HeaderPrefix& prefix) {
  if (in.remaining() < prefix.message_overhead()) return std::nullopt;
  Message message;
  message.type = static_cast<MessageType>(prefix.version == 1 ? in.u16() : in.u8());
  const std::uint16_t size = in.u16();
  message.flags = in.u8();
  if (prefix.version == 1) in.skip(3);
  if (prefix.tracks_attribute_order) message.creation_order = in.u16();
  message.body = in.bytes(size);
  return message;
}

// Headers are always written in version 2.

void encode(Encoder& out, const Message& message, const HeaderPrefix& prefix);

/// The bytes of a first chunk of `size` that are not messages.
std::size_t first_chunk_overhead(const HeaderPrefix& prefix, std::size_t size);
/// A first chunk that holds only a continuation.
std::size_t smallest_first_chunk(const HeaderPrefix& prefix, Widths widths);
/// Pads the chunk to `size`.
void encode_first_chunk(Encoder& out, const HeaderPrefix& prefix, Bytes messages, std::size_t size);
inline constexpr std::size_t continuation_chunk_overhead = 8;
/// Pads the chunk to `size`.
void encode_continuation_chunk(Encoder& out, const HeaderPrefix& prefix, Bytes messages, std::size_t size);

Extent decode_continuation(Cursor in);
void encode_continuation(Encoder& out, Extent chunk);

std::uint32_t decode_reference_count(Cursor in);
void encode_reference_count(Encoder& out, std::uint32_t count);

}  // namespace pentad::format
