#include <algorithm>
#include <cstdint>

#include "base/bytes.hpp"
#include "convert/targets.hpp"
#include "filters/codec.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/fletcher32.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pentad::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The remainder by 65535, as ones' complement addition leaves it: zero only for zero.
constexpr std::uint64_t fold(std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 0xffff + 1; }

/// The checksum over little-endian words: the sum of the words, and above it the sum of their running sums.
std::uint32_t sum_words(const std::byte* data, std::size_t size) {
  const hn::ScalableTag<std::uint32_t> d;
  constexpr std::size_t lanes = hn::MaxLanes(decltype(d)());
  constexpr std::size_t vector_size = 4 * lanes;
  // The most that keeps a lane's sum of running sums within 32 bits.
  constexpr std::size_t longest_run = 255;

  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  while (size >= vector_size) {
    const std::size_t run = std::min(size / vector_size, longest_run);
    auto pair_sums = hn::Zero(d);
    auto second_word_sums = hn::Zero(d);
    auto running_sums = hn::Zero(d);
    for (std::size_t i = 0; i < run; ++i, data += vector_size) {
      const auto pairs = hn::LoadU(d, reinterpret_cast<const std::uint32_t*>(data));
      const auto second_words = hn::ShiftRight<16>(pairs);
      pair_sums = hn::Add(pair_sums, hn::Add(hn::And(pairs, hn::Set(d, 0xffff)), second_words));
      second_word_sums = hn::Add(second_word_sums, second_words);
      running_sums = hn::Add(running_sums, pair_sums);
    }
    size -= run * vector_size;

    std::uint32_t totals[3][lanes];
    hn::StoreU(pair_sums, d, totals[0]);
    hn::StoreU(second_word_sums, d, totals[1]);
    hn::StoreU(running_sums, d, totals[2]);
    sum_of_sums += sum * run * 2 * lanes;
    for (std::uint64_t lane = 0; lane < lanes; ++lane) {
      sum += totals[0][lane];
      // A word counts once per word from itself to the end: as if it led its vector, less its place there.
      sum_of_sums += 2 * lanes * totals[2][lane] - 2 * lane * totals[0][lane] - totals[1][lane];
    }
    sum = fold(sum);
    sum_of_sums = fold(sum_of_sums);
  }
  for (std::size_t at = 0; at < size; at += 2) {
    sum += at + 1 < size ? load_unaligned<std::uint16_t>(data + at) : std::to_integer<std::uint16_t>(data[at]);
    sum_of_sums += sum;
  }
  return static_cast<std::uint32_t>(fold(sum_of_sums) << 16 | fold(sum));
}

}  // namespace
}  // namespace pentad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pentad {
namespace {

HWY_EXPORT(sum_words);

constexpr std::size_t checksum_size = 4;

/// The format sums big-endian words. Swapping a word's bytes multiplies it by 256 modulo 65535, so it commutes with
/// sums.
std::uint32_t swap_word_bytes(std::uint32_t sums) { return (sums & 0x00ff00ff) << 8 | (sums >> 8 & 0x00ff00ff); }

void configure(Filter& filter, const ChunkDescription& /*chunk*/) { filter.parameters.clear(); }

void write_trailer(Bytes chunk, std::byte* trailer) {
  store_unaligned(trailer, swap_word_bytes(HWY_DYNAMIC_DISPATCH(sum_words)(chunk.data(), chunk.size())));
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes /*room*/) {
  if (stored.size() < checksum_size) fail(Errc::corrupt, "data is too short to hold a checksum");
  const Bytes chunk = take(stored, stored.size() - checksum_size);
  const auto recorded = load_unaligned<std::uint32_t>(stored.data());
  const std::uint32_t sums = HWY_DYNAMIC_DISPATCH(sum_words)(chunk.data(), chunk.size());
  // Before 1.6.3, libhdf5 summed words in the machine's order.
  if (recorded != swap_word_bytes(sums) && recorded != sums) {
    fail(Errc::corrupt, "checksum is {:#010x}, but the data gives {:#010x}", recorded, swap_word_bytes(sums));
  }
  return chunk;
}

}  // namespace

constinit const Codec fletcher32_codec = {.id = 3,
                                          .name = "fletcher32",
                                          .fixed_growth = checksum_size,
                                          .configure = configure,
                                          .decode = decode,
                                          .write_trailer = write_trailer};

Filter fletcher32() {
  Filter filter = fletcher32_codec.filter();
  filter.optional = false;
  return filter;
}

}  // namespace pentad
#endif
