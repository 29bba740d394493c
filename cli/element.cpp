#include "element.hpp"

namespace pentad::cli {

Bytes sequence_at(const SequenceType& type, const std::byte* element) {
  const auto view = load_as<SequenceView>(element);
  return {static_cast<const std::byte*>(view.data), view.size * type.element.size()};
}

bool is_text(const Datatype& type) {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr ? sequence->is_string : type.type_class() == TypeClass::string;
}

std::string_view text_at(const Datatype& type, const std::byte* element) {
  const auto* sequence = type.as<SequenceType>();
  std::string_view text = as_text(sequence != nullptr ? sequence_at(*sequence, element) : Bytes(element, type.size()));
  // Variable-length text has no room to pad, whatever its type declares.
  const StringPadding padding = sequence != nullptr ? StringPadding::null_padded : type.as<StringType>()->padding;
  if (padding == StringPadding::null_terminated) return text.substr(0, text.find('\0'));
  if (padding == StringPadding::space_padded) text = text.substr(0, text.find_last_not_of(' ') + 1);
  return text.substr(0, text.find_last_not_of('\0') + 1);
}

bool is_bool(const Datatype& type) {
  const auto* enumeration = type.as<EnumType>();
  if (enumeration == nullptr || enumeration->members.size() != 2) return false;
  const auto has = [&](const char* name, std::byte low) {
    Enumerator wanted{name, {low}};
    wanted.value.resize(type.size());
    return std::ranges::find(enumeration->members, wanted) != enumeration->members.end();
  };
  return has("FALSE", std::byte{0}) && has("TRUE", std::byte{1});
}

std::optional<Datatype> complex_part(const Datatype& type) {
  if (const auto* complex = type.as<ComplexType>()) return complex->part;
  const auto* compound = type.as<CompoundType>();
  if (compound == nullptr || compound->members.size() != 2) return std::nullopt;
  const Member& real = compound->members[0];
  const Member& imaginary = compound->members[1];
  const bool matches = real.name == "r" && imaginary.name == "i" && real.type == imaginary.type;
  return matches && real.type.type_class() == TypeClass::floating ? std::optional(real.type) : std::nullopt;
}

Datatype unfold_arrays(Datatype type, Shape& shape) {
  while (const auto* array = type.as<ArrayType>()) {
    shape.append(array->shape);
    type = Datatype(array->element);
  }
  return type;
}

}  // namespace pentad::cli
