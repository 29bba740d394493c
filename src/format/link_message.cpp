#include "format/link_message.hpp"

#include <algorithm>

namespace pentad::format {
namespace {

constexpr unsigned name_width_mask = 0x03;
constexpr unsigned has_order = 0x04;
constexpr unsigned has_type = 0x08;
constexpr unsigned has_charset = 0x10;

constexpr unsigned hard_type = 0;
constexpr unsigned soft_type = 1;
constexpr unsigned external_type = 64;

}  // namespace

LinkView decode_link(Cursor in) {
  in.version(1, 1);
  const unsigned flags = in.u8();
  const unsigned type = (flags & has_type) != 0 ? in.u8() : hard_type;
  LinkView link;
  if ((flags & has_order) != 0) link.creation_order = static_cast<std::int64_t>(in.u64());
  if ((flags & has_charset) != 0) in.skip(1);
  link.name = as_text(in.bytes(in.uint(std::size_t{1} << (flags & name_width_mask))));
  if (link.name.empty()) in.corrupt("it has no name");
  if (type == hard_type) {
    link.address = in.address();
    return link;
  }
  Cursor value = in.take(in.u16());
  if (type == soft_type) {
    link.kind = Link::Kind::soft;
    link.path = as_text(value.rest());
  } else if (type == external_type) {
    link.kind = Link::Kind::external;
    value.version(0, 0);
    link.file = value.c_string();
    link.path = value.c_string();
  } else if (type > external_type) {
    link.kind = Link::Kind::user_defined;
    link.user_class = static_cast<std::uint8_t>(type);
    link.user_value = value.rest();
  } else {
    in.corrupt("unknown type {}", type);
  }
  return link;
}

void encode(Encoder& out, const LinkView& link) {
  const unsigned width_code = link.name.size() <= 0xff ? 0 : link.name.size() <= 0xffff ? 1 : 2;
  const bool utf8 = std::ranges::any_of(link.name, [](unsigned char byte) { return byte >= 0x80; });
  out.u8(1);
  out.u8(width_code | (link.creation_order ? has_order : 0) | (link.kind != Link::Kind::hard ? has_type : 0) |
         (utf8 ? has_charset : 0));
  if (link.kind != Link::Kind::hard) {
    out.u8(link.kind == Link::Kind::soft       ? soft_type
           : link.kind == Link::Kind::external ? external_type
                                               : link.user_class);
  }
  if (link.creation_order) out.u64(static_cast<std::uint64_t>(*link.creation_order));
  if (utf8) out.u8(1);
  out.uint(link.name.size(), std::size_t{1} << width_code);
  out.text(link.name);
  switch (link.kind) {
    case Link::Kind::hard: out.address(link.address); break;
    case Link::Kind::soft:
      out.u16(link.path.size());
      out.text(link.path);
      break;
    case Link::Kind::external:
      out.u16(link.file.size() + link.path.size() + 3);
      out.u8(0);
      out.c_string(link.file);
      out.c_string(link.path);
      break;
    case Link::Kind::user_defined:
      if (link.user_class <= external_type) fail(Errc::unsupported, "user-defined links cannot be made or moved");
      out.u16(link.user_value.size());
      out.bytes(link.user_value);
      break;
  }
}

PhaseChange decode_group_info(Cursor in) {
  constexpr unsigned has_phases = 0x01;
  in.version(0, 0);
  return (in.u8() & has_phases) != 0 ? PhaseChange{in.u16(), in.u16()} : PhaseChange{};
}

void encode_group_info(Encoder& out) { out.zeros(2); }

}  // namespace pentad::format
