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

Uint128 load_field(Bytes element, ByteOrder order, BitField field) noexcept {
  Uint128 value = 0;
  for (unsigned done = 0; done < field.width;) {
    const unsigned bit = field.position + done;
    value |= Uint128{std::to_integer<unsigned>(element[place_of(bit / 8, element.size(), order)]) >> bit % 8} << done;
    done += 8 - bit % 8;
  }
  return value & low_bits(field.width);
}

void store_field(MutableBytes element, ByteOrder order, BitField field, Uint128 value) noexcept {
  for (unsigned done = 0; done < field.width;) {
    const unsigned bit = field.position + done;
    const unsigned taken = std::min(8 - bit % 8, field.width - done);
    const auto mask = static_cast<std::byte>(((1U << taken) - 1) << bit % 8);
    std::byte& byte = element[place_of(bit / 8, element.size(), order)];
    byte = (byte & ~mask) | (static_cast<std::byte>(value >> done) << bit % 8 & mask);
    done += taken;
  }
}

Uint128 load_integer(Bytes element, const IntegerType& type) noexcept {
  const Bits& bits = type.bits;
  const Uint128 value = load_field(element, bits.order, {bits.offset, bits.precision});
  const bool is_negative = type.is_signed && value >> (bits.precision - 1) != 0;
  return is_negative ? value | ~low_bits(bits.precision) : value;
}

}  // namespace pentad
