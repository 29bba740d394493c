#pragma once

#include <cstdint>
#include <string>

#include "format/dataspace_message.hpp"
#include "objects/dense_messages.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// What describes the elements of a dataset or an attribute.
struct ElementType {
  /// As stored.
  Datatype type;
  /// The named datatype that `type` comes from, if any.
  Address named = no_address;

  /// Writes the body of a Datatype message, and returns that message's flags.
  std::uint8_t encode_to(Encoder& out) const;
};

/// An attribute's own copy of its message.
class StoredAttribute {
 public:
  StoredAttribute(FileState& file, NamedMessage message);

  std::string name;
  ElementType element;
  format::Dataspace space;
  /// In stored form.
  Buffer data;
  std::uint64_t order;
};

void encode_attribute(Encoder& out, std::string_view name, const ElementType& element, const format::Dataspace& space,
                      Bytes data);

}  // namespace pentad
