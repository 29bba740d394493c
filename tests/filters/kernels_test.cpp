#include <hwy/targets.h>

#include <array>

#include "filters/support.hpp"
#include "filters/transpose.hpp"

namespace pentad::test {
namespace {

/// Runs once for each instruction set of this machine.
class Kernels : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam() | HWY_STATIC_TARGET); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Targets, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

TEST_P(Kernels, ShuffleBytesOfAnySize) {
  for (std::size_t size = 1; size <= 35; ++size) {
    for (const std::size_t count : {0, 1, 15, 16, 17, 64, 69, 150}) {
      const Data elements = random_bytes(size * count + size / 2);
      Data planes = elements;
      for (std::size_t i = 0; i < size * count; ++i) planes[i % size * count + i / size] = elements[i];

      Data out(elements.size());
      shuffle_bytes(elements, size, out.data());
      ASSERT_EQ(out, planes) << count << " of " << size;
      unshuffle_bytes(planes, size, out.data());
      ASSERT_EQ(out, elements) << count << " of " << size;
    }
  }
}

TEST_P(Kernels, ShuffleBitsOfAnySize) {
  for (const std::size_t size : {1, 2, 3, 4, 8, 11}) {
    for (const std::size_t count : {8, 72, 512, 1240}) {
      const Data elements = random_bytes(size * count);
      Data planes(elements.size());
      for (std::size_t bit = 0; bit < 8 * elements.size(); ++bit) {
        const std::size_t to = bit % (8 * size) * count + bit / (8 * size);
        planes[to / 8] |= (elements[bit / 8] >> (bit % 8) & std::byte{1}) << (to % 8);
      }

      Data scratch(elements.size());
      Data out(elements.size());
      shuffle_bits(elements, size, scratch.data(), out.data());
      ASSERT_EQ(out, planes) << count << " of " << size;
      unshuffle_bits(planes, size, scratch.data(), out.data());
      ASSERT_EQ(out, elements) << count << " of " << size;
    }
  }
}

/// Ones' complement sums of big-endian words.
std::uint32_t plain_fletcher32(const Data& data) {
  const auto add = [](std::uint32_t a, std::uint32_t b) { return ((a + b) & 0xffff) + ((a + b) >> 16); };
  const auto at = [&](std::size_t i) { return i < data.size() ? std::to_integer<std::uint32_t>(data[i]) : 0; };
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  for (std::size_t i = 0; i < data.size(); i += 2) {
    low = add(low, at(i) << 8 | at(i + 1));
    high = add(high, low);
  }
  return high << 16 | low;
}

TEST_P(Kernels, Fletcher32MatchesAPlainLoop) {
  for (const std::size_t size : {1, 2, 63, 64, 1021, 16320, 70001}) {
    for (const Data& data : {random_bytes(size), Data(size), Data(size, std::byte{0xff})}) {
      const Data stored = bytes_of(Pipeline({fletcher32()}).encode(data).bytes);
      ASSERT_EQ(bytes_of(std::span(stored).subspan(size)), bytes_of(std::array{plain_fletcher32(data)})) << size;
    }
  }
}

}  // namespace
}  // namespace pentad::test
