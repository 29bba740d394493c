#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"

// What the n-bit and scale-offset filters share: fields of 1 to 64 bits, packed highest bit first.
namespace pentad {

/// The widest field that lies within eight bytes wherever it starts.
inline constexpr unsigned widest_single_field = 56;

constexpr std::uint64_t field_mask(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

/// Calls `action` with a constant: how many fields of `width` bits to move as one.
template <class Action>
void with_group_size(unsigned width, const Action& action) {
  if (8 * width <= widest_single_field) return action(std::integral_constant<unsigned, 8>());
  if (4 * width <= widest_single_field) return action(std::integral_constant<unsigned, 4>());
  if (2 * width <= widest_single_field) return action(std::integral_constant<unsigned, 2>());
  action(std::integral_constant<unsigned, 1>());
}

class BitReader {
 public:
  /// Throws unless `bytes` holds `total_bits`, which is all that may be read.
  BitReader(Bytes bytes, std::uint64_t total_bits) : bytes_(bytes) {
    if (divide_up(total_bits, 8) > bytes.size()) fail(Errc::corrupt, "data ends early");
  }

  [[gnu::always_inline]] std::uint64_t read(unsigned width) noexcept {
    if (width <= widest_single_field) return read_single(width);
    const std::uint64_t high = read_single(width - 32);
    return high << 32 | read_single(32);
  }

  /// Calls `store(index, field)` for each of `count` fields, in no set order.
  template <class Store>
  void read_all(std::size_t count, unsigned width, const Store& store) noexcept {
    const std::uint64_t mask = field_mask(width);
    std::size_t at = 0;
    with_group_size(width, [&](auto group) {
      for (; at + group <= count; at += group) {
        std::uint64_t joined = read(group * width);
        for (unsigned i = group - 1; i > 0; --i, joined >>= width) store(at + i, joined & mask);
        store(at, joined);
      }
    });
    for (; at < count; ++at) store(at, read(width));
  }

 private:
  std::uint64_t read_single(unsigned width) noexcept {
    const std::size_t at = position_ / 8;
    const std::uint64_t word = load_uint(bytes_.data() + at, std::min<std::size_t>(bytes_.size() - at, 8));
    const std::uint64_t field = __builtin_bswap64(word) << (position_ % 8) >> (64 - width);
    position_ += width;
    return field;
  }

  Bytes bytes_;
  std::uint64_t position_ = 0;
};

class BitWriter {
 public:
  /// What the filters store for `total_bits`: always one byte beyond the last full one.
  static std::size_t stored_size(std::uint64_t total_bits) noexcept { return total_bits / 8 + 1; }
  /// The room that a writer needs beyond that.
  static constexpr std::size_t slack = 8;

  explicit BitWriter(std::byte* out) noexcept : out_(out) { *out_ = std::byte{0}; }

  /// `field` has no bits above `width`.
  void write(std::uint64_t field, unsigned width) noexcept {
    if (width > widest_single_field) {
      write_single(field >> 32, width - 32);
      write_single(field & 0xffffffff, 32);
    } else {
      write_single(field, width);
    }
  }

  /// Writes `field_at(index)` for each index below `count`.
  template <class FieldAt>
  void write_all(std::size_t count, unsigned width, const FieldAt& field_at) noexcept {
    std::size_t at = 0;
    with_group_size(width, [&](auto group) {
      for (; at + group <= count; at += group) {
        std::uint64_t joined = field_at(at);
        for (unsigned i = 1; i < group; ++i) joined = joined << width | field_at(at + i);
        write(joined, group * width);
      }
    });
    for (; at < count; ++at) write(field_at(at), width);
  }

 private:
  void write_single(std::uint64_t field, unsigned width) noexcept {
    recent_ = recent_ << width | field;
    pending_ += width;
    store_unaligned(out_, __builtin_bswap64(recent_ << (64 - pending_)));
    out_ += pending_ / 8;
    pending_ %= 8;
  }

  std::byte* out_;
  /// Its lowest `pending_` bits belong to the byte at `out_`.
  std::uint64_t recent_ = 0;
  unsigned pending_ = 0;
};

/// Converts between the machine's byte order and a file's.
template <class Unsigned>
Unsigned swap_if(bool big_endian, Unsigned value) noexcept {
  return big_endian ? static_cast<Unsigned>(__builtin_bswap64(value) >> (64 - 8 * sizeof value)) : value;
}

/// Calls `action` with a zero of the unsigned type that has `size` bytes. Returns false if there is none.
template <class Action>
bool with_unsigned(std::size_t size, const Action& action) {
  switch (size) {
    case 1: action(std::uint8_t{}); return true;
    case 2: action(std::uint16_t{}); return true;
    case 4: action(std::uint32_t{}); return true;
    case 8: action(std::uint64_t{}); return true;
    default: return false;
  }
}

}  // namespace pentad
