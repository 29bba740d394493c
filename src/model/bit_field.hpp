#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

using Uint128 = __uint128_t;

/// The most bits of a number that Pentad computes with.
inline constexpr unsigned max_field_width = 128;

constexpr Uint128 low_bits(unsigned width) { return width >= 128 ? ~Uint128{0} : (Uint128{1} << width) - 1; }

/// One to `max_field_width` bits of an element, counted from its least significant bit.
struct BitField {
  unsigned position = 0;
  unsigned width = 0;
};

Uint128 load_field(Bytes element, ByteOrder order, BitField field) noexcept;
/// Leaves the other bits as they are.
void store_field(MutableBytes element, ByteOrder order, BitField field, Uint128 value) noexcept;

/// The value of an integer, in two's complement if the type is signed.
Uint128 load_integer(Bytes element, const IntegerType& type) noexcept;

}  // namespace pentad
