#include "format/free_space_manager.hpp"

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

constexpr unsigned heap_client = 0;
constexpr unsigned heap_section_classes = 4;
constexpr unsigned plain_section = 0;
constexpr unsigned first_row_section = 1;
constexpr unsigned shrink_percent = 80;
constexpr unsigned expand_percent = 120;
constexpr std::size_t checksum_size = 4;

std::size_t offset_width(unsigned address_bits) { return (address_bits + 7) / 8; }

std::vector<Extent> decode_sections(Cursor list, const FreeSpaceHeader& header) {
  std::vector<Extent> sections;
  for (std::uint64_t seen = 0; seen < header.sections;) {
    const std::uint64_t count = list.uint(byte_width(header.sections));
    const std::uint64_t size = list.uint(byte_width(header.largest_section));
    for (std::uint64_t i = 0; i < count; ++i, ++seen) {
      const std::uint64_t offset = list.uint(offset_width(header.address_bits));
      const unsigned kind = list.u8();
      if (!header.serves_heap || kind == plain_section) sections.push_back({offset, size});
      if (header.serves_heap && kind == first_row_section) list.skip(offset_width(header.address_bits) + 6);
    }
  }
  return sections;
}

}  // namespace

FreeSpaceHeader decode_free_space_header(Cursor in) {
  in.expect_signature("FSHD");
  in.version(0, 0);
  FreeSpaceHeader header{.serves_heap = in.u8() == heap_client, .total_space = in.length()};
  in.length();
  header.sections = in.length();
  in.skip(in.widths().length + 6);
  header.address_bits = in.u16();
  header.largest_section = in.length();
  header.list = {in.address(), in.length()};
  header.allocated_list_size = in.length();
  in.expect_checksum();
  return header;
}

std::vector<Extent> decode_free_sections(Cursor in, const FreeSpaceHeader& header) {
  Cursor list = in.take(in.remaining() - checksum_size);
  in.expect_checksum();
  list.expect_signature("FSSE");
  list.version(0, 0);
  list.address();

  try {
    return decode_sections(list, header);
  } catch (const Error&) {
    // Drafts of HDF5 1.8 wrote a heap's sizes one byte narrower. Forgetting its free space only wastes that space.
    if (!header.serves_heap) throw;
    return {};
  }
}

std::size_t heap_free_space_size(const DoublingTable& table, Widths widths) {
  Encoder sample(widths);
  encode_heap_free_space(sample, 0, {0, 0}, table);
  return sample.size();
}

void encode_heap_free_space(Encoder& out, Address address, Extent section, const DoublingTable& table) {
  Encoder list(out.widths());
  list.text("FSSE");
  list.u8(0);
  list.address(address);
  list.u8(1);
  list.uint(section.size, byte_width(table.largest_direct));
  list.uint(section.address, table.offset_width());
  list.u8(plain_section);
  list.checksum();

  out.text("FSHD");
  out.u8(0);
  out.u8(heap_client);
  out.length(section.size);
  out.length(1);  // Sections in all, those in the list, and those left out of it.
  out.length(1);
  out.length(0);
  out.u16(heap_section_classes);
  out.u16(shrink_percent);
  out.u16(expand_percent);
  out.u16(table.address_bits);
  out.length(table.largest_direct);
  out.address(address + free_space_header_size(out.widths()));
  out.length(list.size());
  out.length(list.size());
  out.checksum();
  out.bytes(list.view());
}

}  // namespace pentad::format
