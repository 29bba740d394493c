#include "format/attribute_message.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

constexpr unsigned shared_type_flag = 0x01;
constexpr unsigned shared_space_flag = 0x02;

}  // namespace

AttributeMessage decode_attribute(Cursor in) {
  const unsigned version = in.version(1, 3);
  const unsigned flags = in.u8();
  const std::size_t name_size = in.u16();
  const std::size_t type_size = in.u16();
  const std::size_t space_size = in.u16();
  if (version == 3) in.skip(1);
  const std::size_t unit = version == 1 ? 8 : 1;
  return {.name = in.padded_string(round_up(name_size, unit)).substr(0, name_size),
          .type = in.bytes(round_up(type_size, unit)),
          .space = in.bytes(round_up(space_size, unit)),
          .type_is_shared = version > 1 && (flags & shared_type_flag) != 0,
          .space_is_shared = version > 1 && (flags & shared_space_flag) != 0,
          .data = in.rest()};
}

void encode(Encoder& out, const AttributeMessage& attribute) {
  out.u8(3);
  out.u8((attribute.type_is_shared ? shared_type_flag : 0) | (attribute.space_is_shared ? shared_space_flag : 0));
  out.u16(attribute.name.size() + 1);
  out.u16(attribute.type.size());
  out.u16(attribute.space.size());
  out.u8(std::ranges::any_of(attribute.name, [](unsigned char byte) { return byte >= 0x80; }) ? 1 : 0);
  out.c_string(attribute.name);
  out.bytes(attribute.type);
  out.bytes(attribute.space);
  out.bytes(attribute.data);
}

}  // namespace pentad::format
