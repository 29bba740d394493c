#include "model/bit_field.hpp"

#include <algorithm>

namespace pentad {
namespace {

/// Where the byte of the given significance lies. VAX order has little-endian 16-bit words, the highest first.
std::size_t place_of(std::size_t significance, std::size_t size, ByteOrder order) {
  if (order == ByteOrder::little) return significance;
  const std::size_t mirrored = size - 1 - significance;
  return order == ByteOrder::big ? mirrored : mirrored ^ 1U;
}

}  // namespace

// Both walk whole bytes, since shifting 128 bits by a constant is much cheaper than by a variable.

Uint128 load_field(Bytes element, ByteOrder order, BitField field) noexcept {
  const auto byte_at = [&](unsigned index) {
    return std::to_integer<unsigned>(element[place_of(index, element.size(), order)]);
  };
  const unsigned first = field.position / 8;
  const unsigned skipped = field.position % 8;
  Uint128 upper = 0;
  for (unsigned index = (field.position + field.width - 1) / 8; index > first; --index)
    upper = upper << 8 | byte_at(index);
  return (upper << (8 - skipped) | byte_at(first) >> skipped) & low_bits(field.width);
}

void store_field(MutableBytes element, ByteOrder order, BitField field, Uint128 value) noexcept {
  unsigned index = field.position / 8;
  const auto store_next = [&](unsigned shift, unsigned width) {
    const auto mask = static_cast<std::byte>(((1U << width) - 1) << shift);
    std::byte& byte = element[place_of(index++, element.size(), order)];
    byte = (byte & ~mask) | (static_cast<std::byte>(value) << shift & mask);
    value >>= width;
  };
  const unsigned head = std::min(8 - field.position % 8, field.width);
  store_next(field.position % 8, head);
  unsigned left = field.width - head;
  for (; left >= 8; left -= 8) store_next(0, 8);
  if (left > 0) store_next(0, left);
}

Uint128 load_integer(Bytes element, const IntegerType& type) noexcept {
  const Bits& bits = type.bits;
  const Uint128 value = load_field(element, bits.order, {bits.offset, bits.precision});
  const bool is_negative = type.is_signed && value >> (bits.precision - 1) != 0;
  return is_negative ? value | ~low_bits(bits.precision) : value;
}

}  // namespace pentad
