#include "objects/attribute.hpp"

#include "base/arithmetic.hpp"
#include "format/attribute_message.hpp"
#include "format/datatype_message.hpp"

namespace pentad {
namespace {

Message part_of(MessageType type, Bytes body, bool is_shared) {
  return {.type = type, .flags = is_shared ? format::MessageFlags::shared : std::uint8_t{0}, .body = body};
}

}  // namespace

std::uint8_t ElementType::encode_to(Encoder& out) const {
  if (named == no_address) {
    format::encode(out, type);
    return format::MessageFlags::constant;
  }
  format::encode_shared_location(out, named);
  return format::MessageFlags::constant | format::MessageFlags::shared;
}

StoredAttribute::StoredAttribute(FileState& file, NamedMessage message) : order(message.order) {
  const Cursor in(message.body, file.transaction.widths(), "attribute");
  const format::AttributeMessage parts = format::decode_attribute(in);
  name = parts.name;
  with_context(
      [&] { return fmt::format("attribute {}", name); },
      [&] {
        const Message type = part_of(MessageType::datatype, parts.type, parts.type_is_shared);
        element = {file.shared_messages.datatype(type), file.shared_messages.named_type_of(type)};
        space = file.shared_messages.dataspace(part_of(MessageType::dataspace, parts.space, parts.space_is_shared));
        const std::uint64_t size = checked_multiply(space.shape.elements(), element.type.size());
        if (size > parts.data.size()) in.corrupt("it has {} of its {} bytes", parts.data.size(), size);
        data = Buffer::copy_of(parts.data.first(size));
      });
}

void encode_attribute(Encoder& out, std::string_view name, const ElementType& element, const format::Dataspace& space,
                      Bytes data) {
  if (name.empty() || name.find('\0') != std::string_view::npos || name.size() >= 0xffff) {
    fail(Errc::invalid_argument, "an attribute's name must have 1 to 65534 bytes, and no NUL");
  }
  Encoder type(out.widths());
  element.encode_to(type);
  Encoder shape(out.widths());
  encode(shape, space);
  encode(out, format::AttributeMessage{.name = name,
                                       .type = type.view(),
                                       .space = shape.view(),
                                       .type_is_shared = element.named != no_address,
                                       .data = data});
}

}  // namespace pentad
