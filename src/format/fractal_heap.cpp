#include "format/fractal_heap.hpp"

#include <algorithm>
#include <bit>

#include "format/filter_message.hpp"

namespace pentad::format {
namespace {

constexpr unsigned wrapped_flag = 0x01;
constexpr unsigned checksums_flag = 0x02;
constexpr std::size_t checksum_size = 4;

void check_table(const Cursor& in, const FractalHeapHeader& header) {
  const DoublingTable& table = header.table;
  const bool sane =
      std::has_single_bit(table.width) && std::has_single_bit(table.smallest_direct) &&
      std::has_single_bit(table.largest_direct) && table.smallest_direct <= table.largest_direct &&
      table.largest_direct <= (std::uint64_t{1} << 31) && table.address_bits <= 64 &&
      table.smallest_direct > header.direct_block_overhead(in.widths()) &&
      table.address_bits >= floor_log2(table.width * table.smallest_direct) && header.root_rows <= table.most_rows() &&
      (header.root_rows <= table.direct_rows() || 2 * table.largest_direct >= table.width * table.smallest_direct);
  if (!sane) in.corrupt("its doubling table is impossible");
}

void decode_block_prefix(Cursor& in, std::string_view signature, const HeapBlockPlace& place) {
  in.expect_signature(signature);
  in.version(0, 0);
  if (in.address() != place.heap) in.corrupt("it belongs to another heap");
  if (in.uint(place.header.table.offset_width()) != place.offset) in.corrupt("it belongs elsewhere in its heap");
}

void encode_block_prefix(Encoder& out, std::string_view signature, const HeapBlockPlace& place) {
  out.text(signature);
  out.u8(0);
  out.address(place.heap);
  out.uint(place.offset, place.header.table.offset_width());
}

/// A direct block's checksum covers the whole block, with the checksum's own bytes as zeros.
std::uint32_t renew_checksum(MutableBytes block, std::size_t position) {
  store_unaligned<std::uint32_t>(&block[position], 0);
  const std::uint32_t checksum = lookup3(block);
  store_unaligned(&block[position], checksum);
  return checksum;
}

std::size_t managed_size_width(const FractalHeapHeader& header) {
  return std::min((floor_log2(header.table.largest_direct) + 7) / 8, byte_width(header.largest_managed));
}

}  // namespace

std::size_t FractalHeapHeader::indirect_block_size(std::size_t rows, Widths widths) const {
  const std::size_t filtered_rows = filters.empty() ? 0 : std::min(rows, table.direct_rows());
  return 5 + widths.offset + table.offset_width() +
         table.width * (rows * widths.offset + filtered_rows * (widths.length + 4)) + checksum_size;
}

bool FractalHeapHeader::has_direct_huge_ids(Widths widths) const {
  return id_size > widths.offset + widths.length + (filters.empty() ? 0 : 4 + widths.length);
}

std::size_t decode_fractal_heap_header_size(Cursor in) {
  in.skip(7);
  const std::size_t filters_size = in.u16();
  return fractal_heap_header_size(in.widths()) + (filters_size == 0 ? 0 : in.widths().length + 4 + filters_size);
}

FractalHeapHeader decode_fractal_heap_header(Cursor in) {
  in.expect_signature("FRHP");
  in.version(0, 0);
  const std::size_t id_size = in.u16();
  const std::size_t filters_size = in.u16();
  const unsigned flags = in.u8();
  FractalHeapHeader header{.id_size = id_size,
                           .huge_ids_wrapped = (flags & wrapped_flag) != 0,
                           .has_block_checksums = (flags & checksums_flag) != 0,
                           .largest_managed = in.u32(),
                           .last_huge_id = in.length(),
                           .huge_tree = in.address(),
                           .free_space = in.length(),
                           .free_space_manager = in.address(),
                           .covered_space = in.length(),
                           .allocated_space = in.length(),
                           .next_block_offset = in.length(),
                           .managed_count = in.length(),
                           .huge_size = in.length(),
                           .huge_count = in.length(),
                           .tiny_size = in.length(),
                           .tiny_count = in.length(),
                           .table = {in.u16(), in.length(), in.length(), in.u16(), in.u16()},
                           .root = {in.address()},
                           .root_rows = in.u16()};
  if (filters_size > 0) {
    header.root.stored_size = in.length();
    header.root.filter_mask = in.u32();
    header.filters = decode_filters(in.take(filters_size));
  }
  in.expect_checksum();
  check_table(in, header);
  return header;
}

void encode(Encoder& out, const FractalHeapHeader& header) {
  out.text("FRHP");
  out.u8(0);
  out.u16(header.id_size);
  out.u16(0);
  out.u8((header.huge_ids_wrapped ? wrapped_flag : 0) | (header.has_block_checksums ? checksums_flag : 0));
  out.u32(header.largest_managed);
  out.length(header.last_huge_id);
  out.address(header.huge_tree);
  out.length(header.free_space);
  out.address(header.free_space_manager);
  for (const std::uint64_t figure :
       {header.covered_space, header.allocated_space, header.next_block_offset, header.managed_count, header.huge_size,
        header.huge_count, header.tiny_size, header.tiny_count}) {
    out.length(figure);
  }
  out.u16(header.table.width);
  out.length(header.table.smallest_direct);
  out.length(header.table.largest_direct);
  out.u16(header.table.address_bits);
  out.u16(header.table.starting_rows);
  out.address(header.root.address);
  out.u16(header.root_rows);
  out.checksum();
}

void verify_direct_block(MutableBytes block, const HeapBlockPlace& place) {
  Cursor in(block, place.widths, "fractal heap block");
  decode_block_prefix(in, "FHDB", place);
  if (!place.header.has_block_checksums) return;
  const std::size_t position = in.position();
  const std::uint32_t stored = in.u32();
  if (renew_checksum(block, position) != stored) in.corrupt("its checksum does not match");
}

void seal_direct_block(MutableBytes block, const HeapBlockPlace& place) {
  Encoder prefix(place.widths);
  encode_block_prefix(prefix, "FHDB", place);
  copy_bytes(prefix.view(), block.data());
  if (place.header.has_block_checksums) renew_checksum(block, prefix.size());
}

std::vector<HeapBlockPointer> decode_indirect_block(Bytes block, std::size_t rows, const HeapBlockPlace& place) {
  const DoublingTable& table = place.header.table;
  Cursor in(block, place.widths, "fractal heap block");
  decode_block_prefix(in, "FHIB", place);
  const std::size_t filtered_entries = place.header.filters.empty() ? 0 : table.direct_rows() * table.width;
  std::vector<HeapBlockPointer> entries(rows * table.width);
  for (std::size_t entry = 0; entry < entries.size(); ++entry) {
    entries[entry] = entry < filtered_entries ? HeapBlockPointer{in.address(), in.length(), in.u32()}
                                              : HeapBlockPointer{in.address()};
  }
  in.expect_checksum();
  return entries;
}

void encode_indirect_block(Encoder& out, std::span<const HeapBlockPointer> entries, const HeapBlockPlace& place) {
  encode_block_prefix(out, "FHIB", place);
  for (const HeapBlockPointer& entry : entries) out.address(entry.address);
  out.checksum();
}

HeapId decode_heap_id(Bytes id, const FractalHeapHeader& header) {
  constexpr std::size_t longest_id_with_short_length = 18;
  Cursor in(id, {}, "fractal heap ID");
  const unsigned first = in.u8();
  const auto kind = static_cast<HeapId::Kind>(first >> 4);
  switch (kind) {
    case HeapId::Kind::managed:
      return {.offset = in.uint(header.table.offset_width()), .size = in.uint(managed_size_width(header))};
    case HeapId::Kind::huge: return {.kind = kind, .payload = in.rest()};
    case HeapId::Kind::tiny: {
      std::size_t size = first & 0xf;
      if (header.id_size > longest_id_with_short_length) size = size << 8 | in.u8();
      return {.kind = kind, .size = size + 1, .payload = in.bytes(size + 1)};
    }
  }
  in.corrupt("unknown version or kind");
}

void encode_managed_id(Encoder& out, std::uint64_t offset, std::uint64_t size, const FractalHeapHeader& header) {
  out.u8(0);
  out.uint(offset, header.table.offset_width());
  out.uint(size, managed_size_width(header));
  out.pad_to(header.id_size);
}

void encode_huge_id(Encoder& out, const HugeObject& object, const FractalHeapHeader& header) {
  out.u8(static_cast<unsigned>(HeapId::Kind::huge) << 4);
  if (header.has_direct_huge_ids(out.widths())) {
    encode(out, object, header);
    out.pad_to(header.id_size);
  } else {
    out.uint(object.key, header.id_size - 1);
  }
}

std::uint8_t huge_tree_type(const FractalHeapHeader& header, Widths widths) {
  return static_cast<std::uint8_t>((header.has_direct_huge_ids(widths) ? 3 : 1) + (header.filters.empty() ? 0 : 1));
}

HugeObject decode_huge_object(Cursor in, const FractalHeapHeader& header) {
  HugeObject object{.stored = {in.address(), in.length()}};
  object.size = object.stored.stored_size;
  if (!header.filters.empty()) {
    object.stored.filter_mask = in.u32();
    object.size = in.length();
  }
  if (!header.has_direct_huge_ids(in.widths())) object.key = in.length();
  return object;
}

void encode(Encoder& out, const HugeObject& object, const FractalHeapHeader& header) {
  out.address(object.stored.address);
  out.length(object.size);
  if (!header.has_direct_huge_ids(out.widths())) out.length(object.key);
}

}  // namespace pentad::format
