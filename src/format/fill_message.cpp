#include "format/fill_message.hpp"

namespace pentad::format {
namespace {

constexpr unsigned written_if_set = 2 << 2;
constexpr unsigned has_value = 0x20;

}  // namespace

Bytes decode_fill_value(Cursor in) {
  if (in.version(1, 3) == 3) return (in.u8() & has_value) != 0 ? decode_old_fill_value(in) : Bytes();
  in.skip(2);
  return in.u8() != 0 ? decode_old_fill_value(in) : Bytes();
}

Bytes decode_old_fill_value(Cursor in) {
  // libhdf5 treats the size as signed, and has written -1 for an undefined value.
  const auto size = static_cast<std::int32_t>(in.u32());
  return size > 0 ? in.bytes(static_cast<std::size_t>(size)) : Bytes();
}

void encode_fill_value(Encoder& out, Bytes value, AllocationTime allocation) {
  out.u8(3);
  out.u8(static_cast<unsigned>(allocation) | written_if_set | (value.empty() ? 0 : has_value));
  if (value.empty()) return;
  out.u32(value.size());
  out.bytes(value);
}

}  // namespace pentad::format
