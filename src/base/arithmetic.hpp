#pragma once

#include <bit>
#include <cstdint>

#include "base/fail.hpp"

namespace pentad {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return divide_up(value, unit) * unit; }

/// The position of the highest set bit, and 0 for 0.
constexpr unsigned floor_log2(std::uint64_t value) { return static_cast<unsigned>(std::bit_width(value | 1)) - 1; }

/// The number of bytes that `value` takes, at least one.
constexpr unsigned byte_width(std::uint64_t value) { return floor_log2(value) / 8 + 1; }

/// For sizes that come from a file or a caller. Throws `code` on overflow, as does the next.
inline std::uint64_t checked_multiply(std::uint64_t a, std::uint64_t b, Errc code = Errc::corrupt) {
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) fail(code, "a size of {} times {} does not fit in 64 bits", a, b);
  return product;
}

inline std::uint64_t checked_add(std::uint64_t a, std::uint64_t b, Errc code = Errc::corrupt) {
  std::uint64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) fail(code, "a size of {} plus {} does not fit in 64 bits", a, b);
  return sum;
}

}  // namespace pentad
