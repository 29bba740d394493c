#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

// One number to another, with no branches, so that a loop of these vectorises. Each `cast` gives the result of
// `Misfit::clamp`, and makes `misfits` non-zero if `Misfit::refuse` would have refused the value.

namespace pentad::scalar {

enum class Half : std::uint16_t {};
enum class Bfloat16 : std::uint16_t {};

/// The unsigned integer as wide as `T`.
template <class T>
using Word = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                   std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
using Limits = std::numeric_limits<T>;

/// Given `?:`, the compiler moves arithmetic that may trap into the branches, and then cannot vectorise it.
template <class T>
[[gnu::always_inline]] inline T select(bool condition, T yes, T no) {
  const auto mask = static_cast<Word<T>>(-static_cast<Word<T>>(condition));
  return std::bit_cast<T>(
      static_cast<Word<T>>((std::bit_cast<Word<T>>(yes) & mask) | (std::bit_cast<Word<T>>(no) & ~mask)));
}

template <std::floating_point Float>
constexpr Float power_of_two(int exponent) {
  Float power = 1;
  for (; exponent > 0; --exponent) power *= 2;
  for (; exponent < 0; ++exponent) power /= 2;
  return power;
}

template <std::floating_point Float>
[[gnu::always_inline]] inline bool is_infinite(Float value) {
  return (value == Limits<Float>::infinity()) | (value == -Limits<Float>::infinity());
}

template <std::integral To, std::integral From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  From clamped = value;
  if constexpr (std::cmp_less(Limits<From>::min(), Limits<To>::min())) {
    clamped = std::max<From>(clamped, Limits<To>::min());
  }
  if constexpr (std::cmp_greater(Limits<From>::max(), Limits<To>::max())) {
    clamped = std::min<From>(clamped, Limits<To>::max());
  }
  misfits |= static_cast<Word<From>>(clamped ^ value);
  return static_cast<To>(clamped);
}

template <std::floating_point To, std::integral From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  if constexpr (Limits<From>::digits > Limits<To>::digits) {
    // Exact if the bits from the lowest set one upwards fit in the mantissa.
    auto magnitude = static_cast<Word<From>>(value);
    if constexpr (std::is_signed_v<From>) magnitude = value < 0 ? -magnitude : magnitude;
    const Word<From> zeros_below_lowest = (magnitude - 1) & ~magnitude;
    misfits |= (magnitude >> Limits<To>::digits) & ~zeros_below_lowest;
  }
  return static_cast<To>(value);
}

template <std::integral To, std::floating_point From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  constexpr auto lowest = static_cast<From>(Limits<To>::min());
  constexpr auto limit = power_of_two<From>(Limits<To>::digits);
  // Only 32 and 64 bits have vector instructions.
  using Whole = std::conditional_t<(sizeof(To) < 4), std::int32_t, To>;
  const bool is_high = value >= limit;
  const From safe = select(value < lowest, lowest, select(value < limit, value, From{0}));
  const auto whole = static_cast<Whole>(safe);
  misfits |= static_cast<From>(whole) != value;
  return static_cast<To>(select<Whole>(is_high, Limits<To>::max(), whole));
}

template <std::floating_point To, std::floating_point From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  const auto result = static_cast<To>(value);
  if constexpr (sizeof(To) < sizeof(From)) misfits |= is_infinite(result) & !is_infinite(value);
  return result;
}

[[gnu::always_inline]] inline float widen(Bfloat16 value) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16);
}

[[gnu::always_inline]] inline float widen(Half value) {
  const auto bits = static_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fff;
  constexpr std::uint32_t bias_change = (127 - 15) << 23;
  const std::uint32_t normal = (magnitude << 13) + select(magnitude >= 0x7c00, 2 * bias_change, bias_change);
  const auto denormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  return std::bit_cast<float>(select(magnitude < 0x400, denormal, normal) | (bits & 0x8000) << 16);
}

template <class To, class From>
  requires std::is_enum_v<From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  return cast<To>(widen(value), misfits);
}

/// Drops the low `Shift` bits, rounding to nearest and ties to even.
template <int Shift, class T>
[[gnu::always_inline]] inline T round_off(T bits) {
  return (bits + ((T{1} << (Shift - 1)) - 1) + (bits >> Shift & 1)) >> Shift;
}

template <std::same_as<Half> To, std::floating_point From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  using Bits = Word<From>;
  constexpr int fraction = Limits<From>::digits - 1;
  constexpr int shift = fraction - 10;
  constexpr Bits half_infinity = 0x7c00;
  constexpr auto infinity = std::bit_cast<Bits>(Limits<From>::infinity());
  constexpr auto smallest_normal = std::bit_cast<Bits>(power_of_two<From>(-14));
  constexpr Bits bias_change = Bits{Limits<From>::max_exponent - 16} << fraction;
  // Its last place is a half's smallest denormal, so adding to it rounds as needed.
  constexpr auto anchor = power_of_two<From>(fraction - 24);

  const auto bits = std::bit_cast<Bits>(value);
  const Bits magnitude = bits & Limits<Bits>::max() >> 1;
  const Bits denormal = std::bit_cast<Bits>(std::bit_cast<From>(magnitude) + anchor) - std::bit_cast<Bits>(anchor);
  const Bits normal = std::min(round_off<shift>(magnitude - bias_change), half_infinity);
  const Bits number = select(magnitude < smallest_normal, denormal, normal);
  const Bits nan = 0x7e00 | (magnitude >> shift & 0x3ff);
  misfits |= (number == half_infinity) & (magnitude < infinity);
  return static_cast<Half>(select(magnitude > infinity, nan, number) | (bits >> (8 * sizeof(Bits) - 16) & 0x8000));
}

template <std::same_as<Half> To, std::integral From>
[[gnu::always_inline]] inline To cast(From value, auto& misfits) {
  // A float holds every integer that does not overflow a half.
  const auto wide = static_cast<float>(cast<std::int32_t>(value, misfits));
  const Half result = cast<Half>(wide, misfits);
  misfits |= widen(result) != wide;
  return result;
}

template <std::same_as<Bfloat16> To>
[[gnu::always_inline]] inline To cast(float value, auto& misfits) {
  constexpr std::uint32_t infinity = 0x7f80'0000;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fff'ffff;
  const std::uint32_t rounded = round_off<16>(bits);
  misfits |= ((rounded & 0x7fff) == infinity >> 16) & (magnitude < infinity);
  return static_cast<Bfloat16>(select(magnitude > infinity, bits >> 16 | 0x40, rounded));
}

}  // namespace pentad::scalar
