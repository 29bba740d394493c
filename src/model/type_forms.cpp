#include "model/type_forms.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "model/bit_field.hpp"

namespace pentad {
namespace {

// A layout cannot say that it has no infinities, so the small formats of the Open Compute Project, which libhdf5
// predefines, are known by their fields.
FloatRange::Specials specials_of(const FloatType& type) {
  using enum FloatRange::Specials;
  if (type.bits.order == ByteOrder::vax) return vax;
  const auto is = [&](unsigned exponent_size, unsigned mantissa_size) {
    return type.exponent_size == exponent_size && type.mantissa_size == mantissa_size &&
           type.exponent_bias == (1U << (exponent_size - 1)) - 1 &&
           type.normalization == FloatType::Normalization::implied;
  };
  if (is(4, 3)) return one_nan;
  return is(2, 3) || is(3, 2) || is(2, 1) ? none : ieee;
}

}  // namespace

std::optional<IntegerType> integer_form(const Datatype& type) {
  if (const auto* integer = type.as<IntegerType>()) return *integer;
  if (const auto* bitfield = type.as<BitfieldType>()) return IntegerType{bitfield->bits, false};
  if (const auto* time = type.as<TimeType>()) return IntegerType{time->bits, true};
  if (const auto* enumeration = type.as<EnumType>()) return *enumeration->base.as<IntegerType>();
  return std::nullopt;
}

std::optional<Bits> number_bits(const Datatype& type) {
  if (const auto* floating = type.as<FloatType>()) return floating->bits;
  const std::optional<IntegerType> integer = integer_form(type);
  return integer ? std::optional(integer->bits) : std::nullopt;
}

bool is_ieee(const Datatype& type) {
  const auto* floating = type.as<FloatType>();
  const std::size_t size = type.size();
  return floating != nullptr && floating->bits.order != ByteOrder::vax &&
         (size == 2 || size == 4 || size == 8 || size == 16) && type == Datatype::floating(size, floating->bits.order);
}

bool is_bfloat16(const Datatype& type) {
  const auto* floating = type.as<FloatType>();
  return floating != nullptr && floating->bits.order != ByteOrder::vax &&
         type == Datatype::bfloat16(floating->bits.order);
}

bool is_boolean(const Datatype& type) {
  const auto* enumeration = type.as<EnumType>();
  if (enumeration == nullptr || enumeration->members.size() != 2 || type.size() > sizeof(Uint128)) return false;
  const auto has = [&](std::string_view name, unsigned value) {
    return std::ranges::any_of(enumeration->members, [&](const Enumerator& member) {
      return member.name == name && load_integer(member.value, *enumeration->base.as<IntegerType>()) == value;
    });
  };
  return has("FALSE", 0) && has("TRUE", 1);
}

std::optional<ComplexForm> complex_form(const Datatype& type) {
  if (const auto* complex = type.as<ComplexType>()) return ComplexForm{complex->part, 0, complex->part.size()};
  const auto* compound = type.as<CompoundType>();
  if (compound == nullptr || compound->members.size() != 2) return std::nullopt;
  const Member& a = compound->members[0];
  const Member& b = compound->members[1];
  if (a.type.type_class() != TypeClass::floating || a.type != b.type) return std::nullopt;

  using Names = std::pair<std::string_view, std::string_view>;
  for (const auto& [real, imaginary] : {Names{"r", "i"}, Names{"re", "im"}, Names{"real", "imag"}}) {
    if (a.name == real && b.name == imaginary) return ComplexForm{a.type, a.offset, b.offset};
    if (b.name == real && a.name == imaginary) return ComplexForm{a.type, b.offset, a.offset};
  }
  return std::nullopt;
}

FloatRange::FloatRange(const FloatType& type)
    : specials(specials_of(type)),
      digits(type.mantissa_size + (type.normalization == FloatType::Normalization::implied ? 1U : 0U)),
      min_exponent(1 - std::int64_t{type.exponent_bias}),
      // The cap keeps the arithmetic in range. No such layout converts.
      max_exponent((std::int64_t{1} << std::min<int>(type.exponent_size, 48)) - (specials == Specials::ieee ? 2 : 1) -
                   type.exponent_bias) {}

bool FloatRange::holds(const FloatRange& other) const {
  return digits >= other.digits && max_exponent >= other.max_exponent &&
         min_exponent - digits <= other.min_exponent - other.digits;
}

}  // namespace pentad
