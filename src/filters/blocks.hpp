#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "filters/codec.hpp"

// What the LZ4, zstd and bitshuffle filters share.
namespace pentad {

inline std::uint32_t take_big_endian(Bytes& stored) {
  return __builtin_bswap32(load_unaligned<std::uint32_t>(take(stored, 4).data()));
}

inline void store_big_endian(std::byte* to, std::uint32_t value) noexcept {
  store_unaligned(to, __builtin_bswap32(value));
}

/// Leads a chunk that is compressed in blocks, each of which follows its own stored size.
struct BlocksHeader {
  static constexpr std::size_t size = 12;
  static constexpr std::size_t block_prefix_size = 4;

  /// Both in bytes, before compression.
  std::uint64_t total_size = 0;
  std::uint32_t block_size = 0;

  static BlocksHeader take_from(Bytes& stored) {
    const std::uint64_t high = take_big_endian(stored);
    return {.total_size = high << 32 | take_big_endian(stored), .block_size = take_big_endian(stored)};
  }

  void store(std::byte* to) const noexcept {
    store_unaligned(to, __builtin_bswap64(total_size));
    store_big_endian(to + 8, block_size);
  }
};

/// The `compress` functions need `bound` bytes of room. All four return the size of their result.
std::size_t lz4_bound(std::size_t size);
std::size_t lz4_compress(Bytes block, std::byte* room);
std::size_t lz4_decompress(Bytes stored, MutableBytes room);

std::size_t zstd_bound(std::size_t size);
std::size_t zstd_compress(Bytes block, int level, std::byte* room);
std::size_t zstd_decompress(Bytes stored, MutableBytes room);
int checked_zstd_level(std::uint32_t stored);

}  // namespace pentad
