#include "convert/number_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"

namespace pentad {
namespace {

using Kind = Number::Kind;
using Specials = FloatRange::Specials;

constexpr unsigned max_exponent_size = 32;

int width_of(Uint128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(value)));
}

struct Scaled {
  Uint128 value;
  bool is_exact;
};

/// `value` over two to the `shift`, rounded to nearest and ties to even. The result must fit.
Scaled round_shifted(Uint128 value, std::int64_t shift) {
  if (shift <= 0) return {value << -shift, true};
  if (shift > 128) return {0, false};
  const Uint128 kept = value >> (shift - 1) >> 1;
  const Uint128 dropped = value & low_bits(static_cast<unsigned>(shift));
  const Uint128 half = Uint128{1} << (shift - 1);
  return {dropped > half || (dropped == half && (kept & 1) != 0) ? kept + 1 : kept, dropped == 0};
}

/// The magnitude without its fraction, and at most the largest `Uint128`.
Scaled whole_part(const Number& number) {
  if (number.kind == Kind::nan) return {0, false};
  if (number.kind == Kind::infinity) return {low_bits(128), false};
  if (number.significand == 0) return {0, true};
  if (width_of(number.significand) + number.exponent > 128) return {low_bits(128), false};
  if (number.exponent >= 0) return {number.significand << number.exponent, true};
  if (number.exponent <= -128) return {0, false};
  const auto shift = static_cast<unsigned>(-number.exponent);
  return {number.significand >> shift, (number.significand & low_bits(shift)) == 0};
}

/// Sets the padding, and makes all the significant bits `inner`.
void write_blank(MutableBytes element, const Bits& bits, bool inner) {
  std::memset(element.data(), bits.high_padding ? 0xff : 0, element.size());
  if (bits.low_padding == bits.high_padding && inner == bits.high_padding) return;
  const auto fill = [&](unsigned position, unsigned stop, bool is_set) {
    for (; is_set != bits.high_padding && position < stop; position += max_field_width) {
      store_field(element, bits.order, {position, std::min(max_field_width, stop - position)},
                  is_set ? low_bits(128) : 0);
    }
  };
  fill(0, bits.offset, bits.low_padding);
  fill(bits.offset, unsigned{bits.offset} + bits.precision, inner);
}

Number decode_integer(Bytes element, const IntegerType& type) {
  const Uint128 value = load_integer(element, type);
  const bool is_negative = type.is_signed && value >> 127 != 0;
  return {.is_negative = is_negative, .significand = is_negative ? -value : value};
}

bool encode_integer(const Number& number, const IntegerType& type, MutableBytes element) {
  const Bits& bits = type.bits;
  Uint128 limit = low_bits(type.is_signed ? bits.precision - 1U : bits.precision);
  if (number.is_negative) limit = type.is_signed ? limit + 1 : 0;
  const auto [whole, is_exact] = whole_part(number);
  const Uint128 magnitude = std::min(whole, limit);
  write_blank(element, bits, bits.high_padding);
  store_field(element, bits.order, {bits.offset, bits.precision}, number.is_negative ? -magnitude : magnitude);
  return is_exact && magnitude == whole;
}

/// A float taken apart. `significand` includes the leading bit, whether or not the layout stores it.
struct FloatFields {
  bool sign;
  Uint128 exponent;
  Uint128 significand;
};

Number decode_float(Bytes element, const FloatType& type, const FloatRange& range) {
  const ByteOrder order = type.bits.order;
  const bool sign = load_field(element, order, {type.sign_position, 1}) != 0;
  const Uint128 exponent = load_field(element, order, {type.exponent_position, type.exponent_size});
  Uint128 significand = load_field(element, order, {type.mantissa_position, type.mantissa_size});
  const unsigned fraction_size = range.digits - 1;
  const Uint128 fraction = significand & low_bits(fraction_size);

  if (exponent == low_bits(type.exponent_size)) {
    if (range.specials == Specials::ieee && fraction == 0) return {Kind::infinity, sign};
    if (range.specials == Specials::ieee) return {Kind::nan, sign, fraction << (128 - fraction_size)};
    if (range.specials == Specials::one_nan && fraction == low_bits(fraction_size)) return {Kind::nan, sign};
  }
  if (exponent == 0 && range.specials == Specials::vax) return {sign ? Kind::nan : Kind::real};
  if (exponent != 0 && range.digits > type.mantissa_size) significand |= Uint128{1} << fraction_size;
  const std::int64_t scale = std::max<std::int64_t>(static_cast<std::int64_t>(exponent), 1) - type.exponent_bias;
  return {Kind::real, sign, significand, scale - fraction_size};
}

/// Finds the fields for a number, and notes whether it fits.
class FloatEncoder {
 public:
  FloatEncoder(const FloatType& type, const FloatRange& range)
      : range_(range),
        top_exponent_(low_bits(type.exponent_size)),
        fraction_size_(range.digits - 1),
        leading_bit_(Uint128{1} << fraction_size_) {}

  FloatFields fields_of(const Number& number) {
    if (number.kind == Kind::nan) return nan(number);
    if (number.kind == Kind::infinity) {
      fits_ = range_.specials == Specials::ieee;
      return largest(number.is_negative);
    }
    return number.significand == 0 ? zero(number.is_negative) : finite(number);
  }

  bool fits() const { return fits_; }

 private:
  FloatFields zero(bool sign) const { return {sign && range_.specials != Specials::vax, 0, 0}; }

  FloatFields largest(bool sign) const {
    if (range_.specials == Specials::ieee) return {sign, top_exponent_, leading_bit_};
    return {sign, top_exponent_, low_bits(range_.digits) - (range_.specials == Specials::one_nan ? 1 : 0)};
  }

  FloatFields nan(const Number& number) {
    if (range_.specials == Specials::vax) return {true, 0, 0};
    if (range_.specials == Specials::one_nan) return {number.is_negative, top_exponent_, low_bits(range_.digits)};
    fits_ = range_.specials == Specials::ieee && fraction_size_ > 0;
    if (!fits_) return zero(false);
    const Uint128 quiet_bit = leading_bit_ >> 1;
    return {number.is_negative, top_exponent_, leading_bit_ | quiet_bit | number.significand >> (128 - fraction_size_)};
  }

  FloatFields finite(const Number& number) {
    std::int64_t scale = number.exponent + width_of(number.significand) - 1;
    if (range_.specials != Specials::vax) scale = std::max(scale, range_.min_exponent);
    auto [significand, is_exact] = round_shifted(number.significand, scale - fraction_size_ - number.exponent);
    if (significand >> range_.digits != 0) {
      significand >>= 1;
      ++scale;
    }
    const bool underflows = scale < range_.min_exponent;
    fits_ = number.kind == Kind::real || (is_exact && !underflows);
    if (underflows) return zero(number.is_negative);
    if (significand < leading_bit_) return {number.is_negative, 0, significand};

    const bool hits_nan = range_.specials == Specials::one_nan && significand == low_bits(range_.digits);
    if (scale > range_.max_exponent || (scale == range_.max_exponent && hits_nan)) {
      fits_ = false;
      return largest(number.is_negative);
    }
    return {number.is_negative, static_cast<Uint128>(scale - range_.min_exponent + 1), significand};
  }

  const FloatRange& range_;
  Uint128 top_exponent_;
  unsigned fraction_size_;
  Uint128 leading_bit_;
  bool fits_ = true;
};

bool encode_float(const Number& number, const FloatType& type, const FloatRange& range, MutableBytes element) {
  FloatEncoder encoder(type, range);
  const FloatFields fields = encoder.fields_of(number);
  const ByteOrder order = type.bits.order;
  write_blank(element, type.bits, type.inner_padding);
  store_field(element, order, {type.sign_position, 1}, fields.sign ? 1 : 0);
  store_field(element, order, {type.exponent_position, type.exponent_size}, fields.exponent);
  store_field(element, order, {type.mantissa_position, type.mantissa_size}, fields.significand);
  return encoder.fits();
}

}  // namespace

std::string to_string(const Number& number) {
  const char* sign = number.is_negative ? "-" : "";
  if (number.kind == Kind::nan) return "nan";
  if (number.kind == Kind::infinity) return fmt::format("{}inf", sign);
  if (number.kind == Kind::integer) return fmt::format("{}{}", sign, number.significand);
  const long double value = std::scalbln(static_cast<long double>(number.significand), number.exponent);
  // The narrowest type gives the digits that the user knows the number by.
  if (static_cast<float>(value) == value && width_of(number.significand) <= std::numeric_limits<float>::digits) {
    return fmt::format("{}{}", sign, static_cast<float>(value));
  }
  if (static_cast<double>(value) == value) return fmt::format("{}{}", sign, static_cast<double>(value));
  return fmt::format("{}{}", sign, value);
}

NumberFormat::NumberFormat(const Datatype& type) : size_(type.size()) {
  bool is_too_wide = false;
  if (const std::optional<IntegerType> integer = integer_form(type)) {
    is_too_wide = integer->bits.precision > max_field_width;
    layout_ = *integer;
  } else {
    const FloatType& floating = *type.as<FloatType>();
    const FloatRange range(floating);
    is_too_wide = range.digits >= max_field_width || floating.exponent_size > max_exponent_size;
    layout_ = Float{floating, range};
  }
  if (is_too_wide) fail(Errc::unsupported, "{} is too wide to convert", to_string(type));
}

Number NumberFormat::decode(const std::byte* element) const {
  if (const auto* floating = std::get_if<Float>(&layout_)) return decode_float({element, size_}, *floating, *floating);
  return decode_integer({element, size_}, std::get<IntegerType>(layout_));
}

bool NumberFormat::encode(const Number& number, std::byte* element) const {
  if (const auto* floating = std::get_if<Float>(&layout_)) {
    return encode_float(number, *floating, *floating, {element, size_});
  }
  return encode_integer(number, std::get<IntegerType>(layout_), {element, size_});
}

}  // namespace pentad
