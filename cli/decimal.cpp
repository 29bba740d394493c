#include "decimal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>

#include "pentad/small_vector.hpp"

namespace pentad::cli {
namespace {

bool bit_at(Bytes bytes, std::size_t position) {
  return (bytes[position / 8] >> position % 8 & std::byte{1}) != std::byte{0};
}

/// An unsigned integer of any size.
class Natural {
 public:
  explicit Natural(std::uint32_t value = 0) { multiply(0, value); }

  bool is_zero() const { return limbs_.empty(); }
  int bit_width() const {
    return is_zero() ? 0 : static_cast<int>(32 * (limbs_.size() - 1) + std::bit_width(limbs_.back()));
  }

  void multiply(std::uint32_t factor, std::uint32_t then_add = 0) {
    std::uint64_t carry = then_add;
    for (std::uint32_t& limb : limbs_) limb = take_limb(carry += std::uint64_t{limb} * factor);
    if (carry != 0) limbs_.push_back(take_limb(carry));
  }

  /// Multiplies by `base`, which is at most 10, to the power `exponent`, if that is positive.
  void scale(std::uint32_t base, int exponent) {
    while (exponent > 0) {
      std::uint32_t factor = 1;
      for (; exponent > 0 && factor < 1U << 28; --exponent) factor *= base;
      multiply(factor);
    }
  }

  /// Appends `count` bits of `bytes` from `position` on as the new low bits.
  void shift_in(Bytes bytes, std::size_t position, std::size_t count, bool inverted = false) {
    while (count > 0) multiply(2, bit_at(bytes, position + --count) != inverted ? 1 : 0);
  }

  /// Returns the remainder.
  std::uint32_t divide(std::uint32_t divisor) {
    std::uint64_t rest = 0;
    for (std::size_t i = limbs_.size(); i-- > 0; rest %= divisor) {
      rest = rest << 32 | limbs_[i];
      limbs_[i] = static_cast<std::uint32_t>(rest / divisor);
    }
    trim();
    return static_cast<std::uint32_t>(rest);
  }

  friend Natural operator+(Natural a, const Natural& b) {
    a.limbs_.resize(std::max(a.limbs_.size(), b.limbs_.size()) + 1);
    std::uint64_t carry = 0;
    for (std::size_t i = 0; i < a.limbs_.size(); ++i) a.limbs_[i] = take_limb(carry += a.limb(i) + b.limb(i));
    a.trim();
    return a;
  }

  void operator-=(const Natural& smaller) {
    std::uint64_t borrow = 0;
    for (std::size_t i = 0; i < limbs_.size(); ++i) {
      const std::uint64_t difference = limb(i) - smaller.limb(i) - borrow;
      limbs_[i] = static_cast<std::uint32_t>(difference);
      borrow = difference >> 63;
    }
    trim();
  }

  friend std::strong_ordering operator<=>(const Natural& a, const Natural& b) {
    for (std::size_t i = std::max(a.limbs_.size(), b.limbs_.size()); i-- > 0;) {
      if (a.limb(i) != b.limb(i)) return a.limb(i) <=> b.limb(i);
    }
    return std::strong_ordering::equal;
  }

 private:
  static std::uint32_t take_limb(std::uint64_t& sum) {
    return static_cast<std::uint32_t>(std::exchange(sum, sum >> 32));
  }
  std::uint64_t limb(std::size_t index) const { return index < limbs_.size() ? limbs_[index] : 0; }
  void trim() {
    while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
  }

  /// The lowest first, and no zeros on top.
  SmallVector<std::uint32_t, 4> limbs_;
};

/// The number 0.`digits` times ten to the power `point`.
struct Decimal {
  std::string digits;
  int point = 0;
};

// Steele and White's free-format method: emit digits until the result is nearer to this float than to its neighbours.
// The float is `mantissa` times two to the power `exponent`. At a power of two, the neighbour below is half as far.
Decimal shortest(const Natural& mantissa, int exponent, bool is_even, bool is_closer_below) {
  // An estimate that is never too high.
  Decimal result{.point = static_cast<int>(std::floor((mantissa.bit_width() - 1 + exponent) * std::log10(2.0)))};
  // The value and the half gaps to its neighbours, as fractions of `unit`.
  Natural rest = mantissa;
  rest.multiply(4);
  Natural above(2);
  Natural below(is_closer_below ? 1 : 2);
  Natural unit(4);
  unit.scale(2, -exponent);
  unit.scale(10, result.point);
  for (Natural* part : {&rest, &above, &below}) {
    part->scale(2, exponent);
    part->scale(10, -result.point);
  }
  // Ties round to even on reading, so an even float owns the ends of its interval.
  const auto is_within = [&](const Natural& a, const Natural& b) { return is_even ? a <= b : a < b; };
  for (; unit <= rest; ++result.point) unit.multiply(10);

  while (true) {
    for (Natural* part : {&rest, &above, &below}) part->multiply(10);
    char digit = '0';
    for (; rest >= unit; ++digit) rest -= unit;
    const bool can_round_down = is_within(rest, below);
    const bool can_round_up = is_within(unit, rest + above);
    const std::strong_ordering half = rest + rest <=> unit;
    const bool is_up_nearer = std::is_gt(half) || (std::is_eq(half) && digit % 2 != 0);
    if (can_round_up && (!can_round_down || is_up_nearer)) ++digit;
    // Only the first digit can carry: any later one would have ended the number a digit sooner.
    if (digit > '9') return {"1", result.point + 1};
    result.digits += digit;
    if (can_round_down || can_round_up) return result;
  }
}

std::string lay_out(Decimal number) {
  auto& [digits, point] = number;
  if (point <= -4 || point > 16) {
    return fmt::format("{}e{:+03}", digits.size() > 1 ? digits.insert(1, 1, '.') : digits, point - 1);
  }
  if (point <= 0) return "0." + std::string(static_cast<std::size_t>(-point), '0') + digits;
  const auto whole = static_cast<std::size_t>(point);
  return digits.size() > whole ? digits.insert(whole, 1, '.') : digits.append(whole - digits.size(), '0');
}

}  // namespace

void append_wide_integer(std::string& out, Bytes number, const Bits& bits, bool is_signed) {
  const bool is_negative = is_signed && bit_at(number, bits.offset + bits.precision - 1U);
  Natural magnitude;
  magnitude.shift_in(number, bits.offset, bits.precision, is_negative);
  if (is_negative) {
    magnitude.multiply(1, 1);
    out += '-';
  }
  std::string reversed;
  while (reversed.empty() || !magnitude.is_zero()) reversed += static_cast<char>('0' + magnitude.divide(10));
  out.append(reversed.rbegin(), reversed.rend());
}

void append_ieee_float(std::string& out, Bytes number, const FloatType& type) {
  int biased = 0;
  for (std::size_t i = 0; i < type.exponent_size; ++i) biased |= int{bit_at(number, type.exponent_position + i)} << i;
  Natural fraction;
  fraction.shift_in(number, 0, type.mantissa_size);

  if (bit_at(number, type.sign_position)) out += '-';
  if (biased == (1 << type.exponent_size) - 1) {
    out += fraction.is_zero() ? "inf" : "nan";
  } else if (biased == 0 && fraction.is_zero()) {
    out += '0';
  } else {
    Natural leading(biased == 0 ? 0 : 1);
    leading.scale(2, type.mantissa_size);
    const int exponent = std::max(biased, 1) - static_cast<int>(type.exponent_bias) - type.mantissa_size;
    out += lay_out(shortest(leading + fraction, exponent, !bit_at(number, 0), fraction.is_zero() && biased > 1));
  }
}

}  // namespace pentad::cli
