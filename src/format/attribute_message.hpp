#pragma once

#include <string_view>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

namespace pentad::format {

/// Format specification IV.A.2.m, "The Attribute Message". It points into the bytes that it came from.
struct AttributeMessage {
  std::string_view name;
  /// A Datatype message and a Dataspace message, or where to find them if they are shared.
  Bytes type;
  Bytes space;
  bool type_is_shared = false;
  bool space_is_shared = false;
  /// May be followed by padding.
  Bytes data;
};

AttributeMessage decode_attribute(Cursor in);
void encode(Encoder& out, const AttributeMessage& attribute);

}  // namespace pentad::format
