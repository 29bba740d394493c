#pragma once

#include <cstddef>
#include <cstdint>

// Loops that are compiled once per instruction set. Input and output have any alignment, and must not overlap.

namespace pentad {

/// The numbers that have kernels, in the machine's byte order.
enum class Scalar : std::uint8_t { u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64, bfloat16, long_double };

/// Converts adjacent numbers as `Misfit::clamp` does, and returns whether `Misfit::refuse` would have refused any.
using CastKernel = bool (*)(const std::byte* from, std::byte* to, std::size_t count);

/// Null for equal types, and for some pairs with `bfloat16` or `long_double`.
CastKernel find_cast_kernel(Scalar from, Scalar to);

/// Reverses the bytes of adjacent numbers whose `size` is 2, 4 or 8.
void swap_bytes(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept;

/// The bits of a word that hold an integer.
struct IntegerField {
  unsigned offset = 0;
  unsigned precision = 0;
  bool is_signed = false;
  /// What the word's other bits are set to.
  std::uint64_t padding = 0;
};

/// Widens the field of adjacent words to the whole word, whose `size` is 1, 2, 4 or 8.
void extract_fields(const std::byte* from, std::byte* to, std::size_t count, std::size_t size,
                    const IntegerField& field) noexcept;
/// The reverse. Clamps values that the field cannot hold, and returns whether there were any.
bool insert_fields(const std::byte* from, std::byte* to, std::size_t count, std::size_t size,
                   const IntegerField& field) noexcept;

/// Packs every second element, for a `size` of 1, 2, 4 or 8.
void gather_alternate(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept;

}  // namespace pentad
