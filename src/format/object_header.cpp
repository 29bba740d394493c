#include "format/object_header.hpp"

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

constexpr std::string_view first_signature = "OHDR";
constexpr std::string_view continuation_signature = "OCHK";
constexpr std::size_t checksum_size = 4;

constexpr unsigned size_width_mask = 0x03;
constexpr unsigned tracks_order = 0x04;
constexpr unsigned indexes_order = 0x08;
constexpr unsigned has_phases = 0x10;
constexpr unsigned has_times = 0x20;

/// The base 2 logarithm of the bytes that hold a first chunk's size.
unsigned size_width_code(std::size_t size) { return size <= 256 ? 0 : size <= 65536 ? 1 : 2; }

void finish_chunk(Encoder& out, const HeaderPrefix& prefix, Bytes messages, std::size_t size) {
  out.bytes(messages);
  // Spare room is a NIL message, or a bare gap if it is too small for one.
  if (const std::size_t spare = size - checksum_size - out.size(); spare >= prefix.message_overhead()) {
    out.u8(0);
    out.u16(spare - prefix.message_overhead());
  }
  out.pad_to(size - checksum_size);
  out.checksum();
}

}  // namespace

FirstChunk decode_header_prefix(Cursor in) {
  FirstChunk chunk;
  HeaderPrefix& prefix = chunk.prefix;
  if (Cursor(in).u8() == 1) {
    prefix.version = 1;
    in.skip(4);
    prefix.link_count = in.u32();
    chunk.start = 16;
    chunk.size = chunk.start + in.u32();
    return chunk;
  }
  in.expect_signature(first_signature);
  in.version(2, 2);
  const unsigned flags = in.u8();
  prefix.tracks_attribute_order = (flags & tracks_order) != 0;
  prefix.indexes_attribute_order = (flags & indexes_order) != 0;
  if ((flags & has_times) != 0) prefix.times = {in.u32(), in.u32(), in.u32(), in.u32()};
  if ((flags & has_phases) != 0) prefix.attribute_phases = {in.u16(), in.u16()};
  const std::uint64_t messages_size = in.uint(std::size_t{1} << (flags & size_width_mask));
  chunk.start = in.position();
  chunk.size = checked_add(messages_size, chunk.start + checksum_size);
  return chunk;
}

Cursor decode_header_chunk(Bytes chunk, std::size_t start, const HeaderPrefix& prefix, Widths widths) {
  Cursor in(chunk, widths, "object header");
  in.skip(start);
  if (prefix.version == 1) return in;
  if (start == 0) in.expect_signature(continuation_signature);
  const Cursor messages = in.take(in.remaining() - checksum_size);
  in.expect_checksum();
  return messages;
}

void encode(Encoder& out, const Message& message, const HeaderPrefix& prefix) {
  out.u8(static_cast<std::uint16_t>(message.type));
  out.u16(message.body.size());
  out.u8(message.flags);
  if (prefix.tracks_attribute_order) out.u16(message.creation_order);
  out.bytes(message.body);
}

std::size_t first_chunk_overhead(const HeaderPrefix& prefix, std::size_t size) {
  return first_signature.size() + 2 + (prefix.times ? 16 : 0) + (prefix.attribute_phases != PhaseChange{} ? 4 : 0) +
         (std::size_t{1} << size_width_code(size)) + checksum_size;
}

std::size_t smallest_first_chunk(const HeaderPrefix& prefix, Widths widths) {
  return first_chunk_overhead(prefix, 0) + (prefix.tracks_attribute_order ? 6 : 4) + widths.offset + widths.length;
}

void encode_first_chunk(Encoder& out, const HeaderPrefix& prefix, Bytes messages, std::size_t size) {
  const bool own_phases = prefix.attribute_phases != PhaseChange{};
  out.text(first_signature);
  out.u8(2);
  out.u8(size_width_code(size) | (prefix.tracks_attribute_order ? tracks_order : 0) |
         (prefix.indexes_attribute_order ? indexes_order : 0) | (own_phases ? has_phases : 0) |
         (prefix.times ? has_times : 0));
  if (prefix.times) {
    for (const std::uint32_t time : *prefix.times) out.u32(time);
  }
  if (own_phases) {
    out.u16(prefix.attribute_phases.most_compact);
    out.u16(prefix.attribute_phases.fewest_dense);
  }
  const std::size_t room = size - first_chunk_overhead(prefix, size);
  out.uint(room, std::size_t{1} << size_width_code(size));
  finish_chunk(out, prefix, messages, size);
}

void encode_continuation_chunk(Encoder& out, const HeaderPrefix& prefix, Bytes messages, std::size_t size) {
  out.text(continuation_signature);
  finish_chunk(out, prefix, messages, size);
}

Extent decode_continuation(Cursor in) { return {.address = in.address(), .size = in.length()}; }

void encode_continuation(Encoder& out, Extent chunk) {
  out.address(chunk.address);
  out.length(chunk.size);
}

std::uint32_t decode_reference_count(Cursor in) {
  in.version(0, 0);
  return in.u32();
}

void encode_reference_count(Encoder& out, std::uint32_t count) {
  out.u8(0);
  out.u32(count);
}

}  // namespace pentad::format
