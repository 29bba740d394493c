#pragma once

#include <optional>
#include <string_view>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "format/object_header.hpp"
#include "pentad/link.hpp"

// Format specification IV.A.2.g, "The Link Message", and IV.A.2.k, "The Group Info Message".
namespace pentad::format {

/// A `Link` that points into the bytes it came from, so that a lookup allocates nothing.
struct LinkView {
  std::string_view name;
  Link::Kind kind = Link::Kind::hard;
  Address address = no_address;
  std::string_view path;
  std::string_view file;
  std::optional<std::int64_t> creation_order;
  /// Of a user-defined link: the number of its class, and bytes that only that class understands.
  std::uint8_t user_class = 0;
  Bytes user_value;
};

LinkView decode_link(Cursor in);
void encode(Encoder& out, const LinkView& link);

PhaseChange decode_group_info(Cursor in);
/// Writes the defaults.
void encode_group_info(Encoder& out);

}  // namespace pentad::format
