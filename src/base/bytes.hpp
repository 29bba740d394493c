#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pentad/buffer.hpp"

namespace pentad {

static_assert(std::endian::native == std::endian::little, "Pentad runs on little-endian machines");

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

/// Reads a `T` that need not be aligned.
template <class T>
T load_unaligned(const std::byte* from) noexcept {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store_unaligned(std::byte* to, T value) noexcept {
  std::memcpy(to, &value, sizeof value);
}

/// Reads a little-endian number of up to 8 bytes.
inline std::uint64_t load_uint(const std::byte* from, std::size_t width) noexcept {
  if (width == 8) return load_unaligned<std::uint64_t>(from);
  if (width == 4) return load_unaligned<std::uint32_t>(from);
  std::uint64_t value = 0;
  while (width-- > 0) value = value << 8 | std::to_integer<std::uint64_t>(from[width]);
  return value;
}

/// Writes a little-endian number of up to 8 bytes.
inline void store_uint(std::byte* to, std::uint64_t value, std::size_t width) noexcept {
  if (width == 8) {
    store_unaligned(to, value);
    return;
  }
  for (std::size_t i = 0; i < width; ++i) to[i] = static_cast<std::byte>(value >> (8 * i));
}

/// Like `memcpy`, but defined for empty spans.
inline void copy_bytes(Bytes from, std::byte* to) noexcept {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
}

inline void zero_bytes(MutableBytes bytes) noexcept {
  if (!bytes.empty()) std::memset(bytes.data(), 0, bytes.size());
}

inline Bytes as_bytes(std::string_view text) noexcept { return std::as_bytes(std::span(text)); }

inline std::string_view as_text(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace pentad
