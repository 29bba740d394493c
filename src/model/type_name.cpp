#include <fmt/core.h>

#include <string>

#include "model/type_forms.hpp"
#include "pentad/datatype.hpp"

namespace pentad {
namespace {

const char* order_suffix(ByteOrder order) {
  if (order == ByteOrder::little) return "";
  return order == ByteOrder::big ? " big-endian" : " vax";
}

std::string number_name(const char* stem, std::size_t size, const Bits& bits) {
  std::string name = fmt::format("{}{}{}", stem, 8 * size, size > 1 ? order_suffix(bits.order) : "");
  if (bits.offset != 0) return fmt::format("{} ({} bits at {})", name, bits.precision, bits.offset);
  return bits.precision == 8 * size ? name : fmt::format("{} ({} bits)", name, bits.precision);
}

std::string float_name(const Datatype& type) {
  const FloatType& layout = *type.as<FloatType>();
  const char* order = order_suffix(layout.bits.order);
  if (is_ieee(type)) return fmt::format("float{}{}", 8 * type.size(), order);
  if (is_bfloat16(type)) return fmt::format("bfloat16{}", order);
  return fmt::format("float{} e{}m{}{}", layout.bits.precision, layout.exponent_size, layout.mantissa_size, order);
}

std::string complex_name(const Datatype& part) {
  if (!is_ieee(part)) return fmt::format("complex<{}>", to_string(part));
  return fmt::format("complex{}{}", 16 * part.size(), order_suffix(part.as<FloatType>()->bits.order));
}

template <class Members, class Describe>
std::string member_list(const Members& members, const Describe& describe) {
  std::string text;
  for (const auto& member : members) text += (&member == members.data() ? "" : ", ") + describe(member);
  return "{" + text + "}";
}

std::string compound_name(const Datatype& type) {
  const auto complex = complex_form(type);
  if (complex && type == Datatype::complex(complex->part)) return complex_name(complex->part);
  return member_list(type.as<CompoundType>()->members,
                     [](const Member& member) { return member.name + ": " + to_string(member.type); });
}

std::string enumeration_name(const Datatype& type) {
  if (type.size() == 1 && is_boolean(type)) return "bool";
  const EnumType& layout = *type.as<EnumType>();
  return fmt::format("enum {} {}", to_string(layout.base),
                     member_list(layout.members, [](const Enumerator& member) { return member.name; }));
}

const char* reference_name(ReferenceType::Form form) {
  if (form == ReferenceType::Form::object) return "object reference";
  // A revised reference says in each element what it points to, whatever its type declares.
  return form == ReferenceType::Form::region ? "region reference" : "reference";
}

}  // namespace

std::string to_string(const Datatype& type) {
  const std::size_t size = type.size();
  switch (type.type_class()) {
    case TypeClass::integer: {
      const IntegerType& layout = *type.as<IntegerType>();
      return number_name(layout.is_signed ? "int" : "uint", size, layout.bits);
    }
    case TypeClass::floating: return float_name(type);
    case TypeClass::time: return number_name("time", size, type.as<TimeType>()->bits);
    case TypeClass::string: return fmt::format("string({})", size);
    case TypeClass::bitfield: return number_name("bitfield", size, type.as<BitfieldType>()->bits);
    case TypeClass::opaque: {
      const std::string& tag = type.as<OpaqueType>()->tag;
      return tag.empty() ? fmt::format("opaque({})", size) : fmt::format("opaque({}, '{}')", size, tag);
    }
    case TypeClass::compound: return compound_name(type);
    case TypeClass::reference: return reference_name(type.as<ReferenceType>()->form);
    case TypeClass::enumeration: return enumeration_name(type);
    case TypeClass::sequence: {
      const SequenceType& layout = *type.as<SequenceType>();
      return layout.is_string ? "string" : fmt::format("sequence<{}>", to_string(layout.element));
    }
    case TypeClass::array: return to_string(type.as<ArrayType>()->element) + to_string(type.as<ArrayType>()->shape);
    case TypeClass::complex: break;
  }
  return complex_name(type.as<ComplexType>()->part);
}

}  // namespace pentad
