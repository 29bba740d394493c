#include <lzf.h>

#include "filters/support.hpp"

namespace pentad::test {
namespace {

/// Repeats of every length and of short and long distances, between stretches of noise.
Data with_repeats(std::mt19937& random, std::size_t size) {
  Data data = random_bytes(size);
  for (std::size_t at = 1; at < size; at += random() % 40) {
    const std::size_t distance = 1 + random() % std::min<std::size_t>(at, random() % 2 == 0 ? 70 : 9000);
    const std::size_t end = std::min<std::size_t>(size, at + random() % (random() % 4 == 0 ? 300 : 20));
    for (; at < end; ++at) data[at] = data[at - distance];
  }
  return data;
}

TEST(Lzf, DecodesAndRefusesWhatLiblzfDoes) {
  const Pipeline pipeline({lzf()});
  int refused = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const unsigned size = 1 + random() % 12000;
    Data stored(2 * size + 16);
    stored.resize(lzf_compress(with_repeats(random, size).data(), size, stored.data(), stored.size()));
    if (seed % 2 == 1) stored[random() % stored.size()] = static_cast<std::byte>(random());

    Data expected(size);
    if (lzf_decompress(stored.data(), stored.size(), expected.data(), size) == size) {
      ASSERT_EQ(decoded(pipeline, stored, size), expected) << seed;
    } else {
      ASSERT_TRUE(fails(Errc::corrupt, "", [&] { decoded(pipeline, stored, size); })) << seed;
      ++refused;
    }
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace pentad::test
