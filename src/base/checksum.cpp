#include "base/checksum.hpp"

#include <array>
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

  const auto absorb = [&](const std::byte* block) {
    a += load_unaligned<std::uint32_t>(block);
    b += load_unaligned<std::uint32_t>(block + 4);
    c += load_unaligned<std::uint32_t>(block + 8);
  };
  for (; bytes.size() > block_size; bytes = bytes.subspan(block_size)) {
    absorb(bytes.data());
    mix_step(a, b, c, 4);
    mix_step(b, c, a, 6);
    mix_step(c, a, b, 8);
    mix_step(a, b, c, 16);
    mix_step(b, c, a, 19);
    mix_step(c, a, b, 4);
  }
  std::array<std::byte, block_size> last{};
  copy_bytes(bytes, last.data());
  absorb(last.data());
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
