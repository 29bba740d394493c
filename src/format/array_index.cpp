#include "format/array_index.hpp"

#include <algorithm>
#include <bit>

namespace pentad::format {

ChunkRecordFormat ChunkRecordFormat::for_new_index(bool filtered, std::uint64_t chunk_size, unsigned layout_version,
                                                   Widths widths) {
  // Version 4 allows one byte more than a chunk needs, since a filter may make it larger.
  const std::size_t width = layout_version >= 5 ? widths.length : std::min(8U, byte_width(chunk_size) + 1);
  return {.size_width = filtered ? width : 0, .chunk_size = chunk_size, .widths = widths};
}

ChunkRecordFormat ChunkRecordFormat::sized(std::size_t element_size) const {
  if (size_width == 0 ? element_size != widths.offset : element_size <= widths.offset + 4) {
    fail(Errc::corrupt, "damaged chunk index: its entries of {} bytes do not suit the dataset's filters", element_size);
  }
  return {size_width == 0 ? 0 : element_size - widths.offset - 4, chunk_size, widths};
}

ChunkRecord ChunkRecordFormat::decode(Bytes element) const {
  Cursor in(element, widths, "chunk index");
  const Address address = in.address();
  if (size_width == 0) return {.extent = {address, chunk_size}};
  return {.extent = {address, in.uint(size_width)}, .filter_mask = in.u32()};
}

void ChunkRecordFormat::encode(Encoder& out, const ChunkRecord& record) const {
  out.address(record.extent.address);
  if (size_width == 0) return;
  out.uint(record.extent.size, size_width);
  out.u32(record.filter_mask);
}

FixedArrayHeader decode_fixed_array_header(Cursor in) {
  in.expect_signature("FAHD");
  in.version(0, 0);
  const FixedArrayHeader header{in.u8(), in.u8(), in.u8(), in.length(), in.address()};
  in.expect_checksum();
  return header;
}

void encode(Encoder& out, const FixedArrayHeader& header) {
  out.text("FAHD");
  out.u8(0);
  out.u8(header.client);
  out.u8(header.element_size);
  out.u8(header.page_bits);
  out.length(header.elements);
  out.address(header.data_block);
  out.checksum();
}

ExtensibleArrayHeader decode_extensible_array_header(Cursor in) {
  in.expect_signature("EAHD");
  in.version(0, 0);
  const ExtensibleArrayHeader header{in.u8(),     in.u8(),     in.u8(),     in.u8(),     in.u8(),
                                     in.u8(),     in.u8(),     in.length(), in.length(), in.length(),
                                     in.length(), in.length(), in.length(), in.address()};
  in.expect_checksum();
  return header;
}

void check_parameters(const ExtensibleArrayHeader& header) {
  const bool sane = std::has_single_bit(header.smallest_block) && std::has_single_bit(header.fewest_pointers) &&
                    header.index_bits <= 48 && header.index_bits >= floor_log2(header.smallest_block) &&
                    header.inline_tiers() <= header.tiers() && header.page_bits <= 24 &&
                    header.smallest_block * header.fewest_pointers <= std::uint64_t{1} << header.page_bits;
  if (!sane) fail(Errc::corrupt, "damaged extensible array: its parameters are impossible");
}

void encode(Encoder& out, const ExtensibleArrayHeader& header) {
  out.text("EAHD");
  out.u8(0);
  out.u8(header.client);
  out.u8(header.element_size);
  out.u8(header.index_bits);
  out.u8(header.inline_elements);
  out.u8(header.smallest_block);
  out.u8(header.fewest_pointers);
  out.u8(header.page_bits);
  for (const std::uint64_t figure : {header.secondary_blocks, header.secondary_bytes, header.data_blocks,
                                     header.data_bytes, header.length, header.realized_elements}) {
    out.length(figure);
  }
  out.address(header.index_block);
  out.checksum();
}

void expect_prefix(Cursor& in, const ArrayBlockPrefix& prefix) {
  in.expect_signature(prefix.signature);
  in.version(0, 0);
  if (in.u8() != prefix.client || in.address() != prefix.header) in.corrupt("it belongs to another array");
  // libhdf5 miscounts the offset of some blocks, and never reads it back.
  in.skip(prefix.offset_width);
}

void encode(Encoder& out, const ArrayBlockPrefix& prefix) {
  out.text(prefix.signature);
  out.u8(0);
  out.u8(prefix.client);
  out.address(prefix.header);
  out.uint(prefix.offset, prefix.offset_width);
}

}  // namespace pentad::format
