#include "format/fill_message.hpp"

namespace pentad::format {
namespace {

constexpr unsigned time_mask = 0x03;
constexpr unsigned fill_time_shift = 2;
constexpr unsigned undefined = 0x10;
constexpr unsigned has_value = 0x20;

}  // namespace

FillSettings decode_fill_settings(Cursor in) {
  const bool has_flags = in.version(1, 3) == 3;
  const unsigned first = in.u8();
  const unsigned time = has_flags ? first >> fill_time_shift : in.u8();
  return {
      .allocation = static_cast<AllocationTime>(first & time_mask),
      .time = static_cast<FillTime>(time & time_mask),
      .is_undefined = has_flags ? (first & undefined) != 0 : in.u8() == 0 || static_cast<std::int32_t>(in.u32()) < 0};
}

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

void encode_fill_value(Encoder& out, Bytes value, const FillSettings& settings) {
  out.u8(3);
  out.u8(static_cast<unsigned>(settings.allocation) | static_cast<unsigned>(settings.time) << fill_time_shift |
         (!value.empty()          ? has_value
          : settings.is_undefined ? undefined
                                  : 0));
  if (!value.empty()) encode_old_fill_value(out, value);
}

void encode_old_fill_value(Encoder& out, Bytes value) {
  out.u32(value.size());
  out.bytes(value);
}

}  // namespace pentad::format
