#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "pentad/datatype.hpp"

// Recognizes what a layout means.

namespace pentad {

/// An integer, bitfield, time or enumeration as the integer that it holds.
std::optional<IntegerType> integer_form(const Datatype& type);

/// The significant bits of a float, or of whatever has an `integer_form`.
std::optional<Bits> number_bits(const Datatype& type);

/// Whether it is a `Datatype::floating` or a `Datatype::bfloat16`, little- or big-endian.
bool is_ieee(const Datatype& type);
bool is_bfloat16(const Datatype& type);

/// Whether it is an enumeration of just `FALSE` = 0 and `TRUE` = 1.
bool is_boolean(const Datatype& type);

struct ComplexForm {
  Datatype part;
  std::size_t real_offset = 0;
  std::size_t imaginary_offset = 0;
};

/// The complex class, or a compound of two like floats named `r` and `i`, `re` and `im`, or `real` and `imag`.
std::optional<ComplexForm> complex_form(const Datatype& type);

/// The values of a float layout. A finite one is a whole number of at most `digits` bits, times a power of two.
struct FloatRange {
  /// What the ends of the exponent's range stand for.
  enum class Specials : std::uint8_t {
    ieee,     ///< Denormals at the bottom; infinities and NaNs at the top.
    vax,      ///< Zero at the bottom, or NaN if the sign is set; numbers at the top.
    one_nan,  ///< Denormals at the bottom; numbers at the top, except that all ones is NaN.
    none,     ///< Denormals at the bottom; numbers at the top.
  };

  explicit FloatRange(const FloatType& type);

  /// Whether every finite value of `other` is one of these.
  bool holds(const FloatRange& other) const;

  Specials specials;
  unsigned digits;
  /// The powers of two of the leading bits of the smallest and largest normal numbers.
  std::int64_t min_exponent;
  std::int64_t max_exponent;
};

}  // namespace pentad
