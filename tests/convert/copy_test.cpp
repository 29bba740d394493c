#include "convert/copy.hpp"

#include <algorithm>
#include <random>

#include "convert/converting.hpp"

namespace pentad {
namespace {

void expect_copy(std::size_t size, std::size_t count, std::size_t from_stride, std::size_t to_stride, bool is_uniform) {
  // Both end with the last run, so that a sanitizer sees any access beyond it.
  const auto extent = [&](std::size_t stride) { return 1 + (count == 0 ? 0 : (count - 1) * stride + size); };
  std::vector<std::byte> input(extent(from_stride));
  std::minstd_rand random(size);
  std::ranges::generate(input, [&] { return static_cast<std::byte>(is_uniform ? 7 : random()); });
  std::vector<std::byte> output(extent(to_stride), std::byte{0xee});
  std::vector<std::byte> expected = output;
  for (std::size_t i = 0; i < count * size; ++i) {
    expected[1 + i / size * to_stride + i % size] = input[1 + i / size * from_stride + i % size];
  }
  copy_strided({input.data() + 1, from_stride}, {output.data() + 1, to_stride}, count, size);
  ASSERT_TRUE(output == expected) << count << " runs of " << size << ", strides " << from_stride << " and "
                                  << to_stride;
}

TEST(CopyStrided, MatchesAByteLoop) {
  on_every_target([] {
    for (std::size_t size = 1; size < 135; ++size) {
      for (const std::size_t count : {0U, 1U, 5U, 32U, 128U, 259U}) {
        for (const std::size_t from_stride : {std::size_t{0}, size, 2 * size, size + 3}) {
          expect_copy(size, count, from_stride, size, false);
          expect_copy(size, count, from_stride, size + 1, false);
        }
      }
    }
  });
}

TEST(CopyStrided, FillsLongOutputs) {
  for (const std::size_t size : {1U, 3U, 8U, 700U}) {
    expect_copy(size, 200'000 / size, 0, size, false);
    expect_copy(size, 200'000 / size, 0, size, true);
  }
}

}  // namespace
}  // namespace pentad
