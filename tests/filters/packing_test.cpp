#include <cmath>
#include <cstring>
#include <limits>

#include "filters/support.hpp"

namespace pentad::test {
namespace {

template <class T>
std::vector<T> through(const Pipeline& pipeline, std::vector<T> values) {
  const Data result = round_trip(pipeline, bytes_of(values));
  std::memcpy(values.data(), result.data(), result.size());
  return values;
}

TEST(Nbit, PacksAsABitByBitLoopDoes) {
  constexpr std::size_t count = 21;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t size = 2 + random() % 15;
    const auto precision = static_cast<std::uint16_t>(1 + random() % (8 * size - 1));
    const auto offset = static_cast<std::uint16_t>(random() % (8 * size - precision + 1));
    const ByteOrder order = round % 2 == 0 ? ByteOrder::little : ByteOrder::big;
    const Data chunk = random_bytes(size * count);

    Data packed(count * precision / 8 + 1);
    Data kept(chunk.size());
    for (std::size_t to = 0; to < count * precision; ++to) {
      const std::size_t bit = offset + precision - 1 - to % precision;
      const std::size_t at = to / precision * size + (order == ByteOrder::big ? size - 1 - bit / 8 : bit / 8);
      const std::byte value = chunk[at] >> (bit % 8) & std::byte{1};
      packed[to / 8] |= value << (7 - to % 8);
      kept[at] |= value << (bit % 8);
    }

    const Pipeline pipeline = configured({nbit()}, Datatype(size, IntegerType{{order, offset, precision}}), count);
    ASSERT_EQ(bytes_of(pipeline.encode(chunk).bytes), packed) << round;
    ASSERT_EQ(decoded(pipeline, packed, chunk.size()), kept) << round;
  }
}

TEST(ScaleOffset, KeepsIntegersOfEveryRangeWhateverWidthWasAskedFor) {
  std::mt19937_64 random(1);
  for (unsigned bits = 1; bits <= 64; ++bits) {
    std::vector<std::uint64_t> values(701);
    for (std::uint64_t& value : values) value = (random() >> (64 - bits)) - 5;
    for (const Filter& filter : {scale_offset(), scale_offset(3), mandatory(scale_offset()), scale_offset(64)}) {
      ASSERT_EQ(through(configured({filter}, Datatype::integer(8, true), values.size()), values), values) << bits;
    }
  }
}

TEST(ScaleOffset, RoundsFloatsOnceHoweverOftenAChunkIsRewritten) {
  std::mt19937 random(1);
  std::vector<double> original(1000);
  for (double& value : original) value = std::uniform_real_distribution(-0.5, 0.5)(random);
  const Pipeline pipeline = configured({scale_offset_decimal(2)}, Datatype::floating(8), original.size());
  EXPECT_LT(pipeline.encode(bytes_of(original)).bytes.size(), 1000);
  std::vector<double> values = original;
  for (int rewrite = 0; rewrite < 20; ++rewrite) {
    values[0] = original[0] = -1 - 0.0037 * rewrite;
    values = through(pipeline, values);
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_NEAR(values[i], original[i], 0.005 + 1e-12);
  }
}

TEST(ScaleOffset, StoresExactlyWhatItCannotRound) {
  using Limits = std::numeric_limits<float>;
  for (const float odd : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 1e30F, -1e6F}) {
    const Data chunk = bytes_of(std::vector{1.23456F, odd, 7.891F});
    for (const Filter& filter : {scale_offset_decimal(3), mandatory(scale_offset_decimal(3))}) {
      EXPECT_EQ(round_trip(configured({filter}, Datatype::floating(4), 3), chunk), chunk) << odd;
    }
  }
}

TEST(ScaleOffset, PacksAroundAFillValueOfNan) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Pipeline pipeline = configured({scale_offset_decimal(1)}, Datatype::floating(4), 3, bytes_of(std::vector{nan}));
  const std::vector<float> result = through<float>(pipeline, {1.52F, nan, 2});
  EXPECT_EQ(result[0], 1.5F);
  EXPECT_TRUE(std::isnan(result[1]));
}

TEST(Szip, DoesNotCutPixelsThatExceedTheirPrecision) {
  const Datatype twelve_bits(2, IntegerType{{.precision = 12}, true});
  const std::vector<std::int16_t> values(64, -3);
  EXPECT_EQ(through(configured({szip()}, twelve_bits, 64), values), values);
  EXPECT_TRUE(fails(Errc::value_overflow, "more than 12 bits",
                    [&] { through(configured({mandatory(szip())}, twelve_bits, 64), values); }));
}

}  // namespace
}  // namespace pentad::test
