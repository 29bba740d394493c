#include "base/checksum.hpp"

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"

namespace pentad {
namespace {

constexpr std::size_t block_size = 12;

void mix_step(std::uint32_t& x, std::uint32_t y, std::uint32_t& z, int rotation) {
  x = (x - z) ^ std::rotl(z, rotation);
  z += y;
}

void final_step(std::uint32_t& x, std::uint32_t y, int rotation) { x = (x ^ y) - std::rotl(y, rotation); }

}  // namespace

std::uint32_t lookup3(Bytes bytes) noexcept {
  std::uint32_t a = 0xdeadbeef + static_cast<std::uint32_t>(bytes.size());
  std::uint32_t b = a;
  std::uint32_t c = a;
  if (bytes.empty()) return c;

  for (; bytes.size() > block_size; bytes = bytes.subspan(block_size)) {
    a += load_unaligned<std::uint32_t>(bytes.data());
    b += load_unaligned<std::uint32_t>(&bytes[4]);
    c += load_unaligned<std::uint32_t>(&bytes[8]);
    mix_step(a, b, c, 4);
    mix_step(b, c, a, 6);
    mix_step(c, a, b, 8);
    mix_step(a, b, c, 16);
    mix_step(b, c, a, 19);
    mix_step(c, a, b, 4);
  }
  const auto word_at = [&](std::size_t offset) {
    return offset < bytes.size() ? load_uint(&bytes[offset], std::min<std::size_t>(bytes.size() - offset, 4)) : 0;
  };
  a += static_cast<std::uint32_t>(word_at(0));
  b += static_cast<std::uint32_t>(word_at(4));
  c += static_cast<std::uint32_t>(word_at(8));
  final_step(c, b, 14);
  final_step(a, c, 11);
  final_step(b, a, 25);
  final_step(c, b, 16);
  final_step(a, c, 4);
  final_step(b, a, 14);
  final_step(c, b, 24);
  return c;
}

}  // namespace pentad
