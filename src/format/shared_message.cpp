#include "format/shared_message.hpp"

#include <algorithm>

namespace pentad::format {
namespace {

constexpr unsigned in_heap = 1;
constexpr unsigned in_header = 2;
constexpr std::size_t heap_id_size = 8;
constexpr std::size_t signature_and_checksum = 8;

std::size_t list_entry_size(Widths widths) { return 9 + std::max(heap_id_size, widths.offset); }

}  // namespace

SharedLocation decode_shared_location(Cursor in) {
  const unsigned version = in.version(1, 3);
  const unsigned place = in.u8();
  if (version == 1) in.skip(6 + in.widths().length);
  if (version == 3 && place == in_heap) return {.heap_id = in.bytes(heap_id_size)};
  const Address header = in.address();
  if (header == no_address) in.corrupt("it is shared with no object");
  return {.header = header};
}

void encode_shared_location(Encoder& out, Address header) {
  out.u8(2);
  out.u8(in_header);
  out.address(header);
}

SharedTableInfo decode_shared_table_info(Cursor in) {
  in.version(0, 0);
  const Address table = in.address();
  const std::size_t indexes = in.u8();
  return {.table = {table, signature_and_checksum + indexes * (14 + 2 * in.widths().offset)}, .indexes = indexes};
}

std::vector<SharedIndex> decode_shared_table(Cursor in, std::size_t indexes) {
  in.expect_signature("SMTB");
  std::vector<SharedIndex> table(indexes);
  for (SharedIndex& entry : table) {
    in.version(0, 0);
    const bool is_list = in.u8() == 0;
    entry.types = in.u16();
    in.skip(4);
    const std::size_t list_capacity = in.u16();
    if (is_list) entry.list_size = signature_and_checksum + list_capacity * list_entry_size(in.widths());
    in.skip(2);
    entry.messages = in.u16();
    entry.index = in.address();
    entry.heap = in.address();
  }
  in.expect_checksum();
  return table;
}

void verify_shared_list(Cursor in, const SharedIndex& index) {
  in.expect_signature("SMLI");
  in.skip(index.messages * list_entry_size(in.widths()));
  in.expect_checksum();
}

}  // namespace pentad::format
