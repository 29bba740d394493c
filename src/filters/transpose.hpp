#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"

namespace pentad {

/// Writes the first bytes of all elements to `out`, then their second bytes, and so on. A partial element at the end
/// is copied as it is. Here and below, `out` is as large as `in` and does not overlap it.
void shuffle_bytes(Bytes in, std::size_t element_size, std::byte* out);
void unshuffle_bytes(Bytes in, std::size_t element_size, std::byte* out);

/// The same by bit, lowest first, for a multiple of eight elements. `scratch` is as large as `in`.
void shuffle_bits(Bytes in, std::size_t element_size, std::byte* scratch, std::byte* out);
void unshuffle_bits(Bytes in, std::size_t element_size, std::byte* scratch, std::byte* out);

}  // namespace pentad
