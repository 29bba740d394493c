#include <cmath>
#include <limits>
#include <random>

#include "convert/converting.hpp"
#include "convert/number_format.hpp"
#include "model/bit_field.hpp"

namespace pentad {
namespace {

constexpr ByteOrder big = ByteOrder::big;
const Datatype int32 = Datatype::integer(4, true);
const Datatype float64 = Datatype::floating(8);
using Octets = std::vector<std::uint8_t>;

Datatype small_float(std::uint8_t exponent, std::uint8_t mantissa) {
  const auto sign = static_cast<std::uint8_t>(exponent + mantissa);
  return {1, FloatType{{.precision = static_cast<std::uint16_t>(sign + 1)},
                       sign,
                       mantissa,
                       exponent,
                       0,
                       mantissa,
                       (1U << (exponent - 1)) - 1}};
}

TEST(Layouts, IntegersWithOffsetAndPadding) {
  const Datatype odd(3, IntegerType{{.order = big, .offset = 4, .precision = 12, .low_padding = true}, true});
  EXPECT_EQ(convert<int>({odd, int32}, Octets{0xaa, 0x80, 0x05, 0xff, 0x12, 0x3f}), (std::vector{-2048, 0x123}));
  EXPECT_EQ(convert<std::uint8_t>({int32, odd}, std::vector{-2}), (Octets{0x00, 0xff, 0xef}));
  EXPECT_FAILURE(value_overflow, "2048", convert<std::uint8_t>({int32, odd}, std::vector{2048}));
}

Datatype random_number_type(std::mt19937_64& random) {
  const auto flip = [&] { return random() % 2 == 0; };
  const ByteOrder order = flip() ? big : ByteOrder::little;
  if (random() % 5 == 0) return Datatype::floating(std::size_t{2} << random() % 3, order);
  const std::size_t size = 1 + random() % 8;
  const auto precision = static_cast<std::uint16_t>(random() % 3 == 0 ? 8 * size : 1 + random() % (8 * size));
  const auto offset = static_cast<std::uint16_t>(random() % (8 * size - precision + 1));
  return {size, IntegerType{{order, offset, precision, flip(), flip()}, flip()}};
}

TEST(Layouts, IntegersOfAnyPrecisionConvertInWordsAsTheyDoFieldByField) {
  constexpr std::size_t count = 75;
  std::mt19937_64 random(1);
  on_every_target([&] {
    for (int round = 0; round < 3000; ++round) {
      const Datatype from = random_number_type(random);
      const Datatype to = random_number_type(random);
      if (from == to || (from.as<FloatType>() != nullptr && to.as<FloatType>() != nullptr)) continue;
      const NumberFormat source(from);
      const NumberFormat destination(to);
      std::vector<std::byte> input(count * from.size());
      std::vector<std::byte> expected(count * to.size());
      std::ranges::generate(input, [&] { return static_cast<std::byte>(random()); });
      std::optional<std::size_t> misfit;
      for (std::size_t i = 0; i < count; ++i) {
        // Values of rising size, and then any bits at all.
        std::byte* element = &input[i * from.size()];
        if (i < 64) source.encode({.is_negative = random() % 9 == 0, .significand = random() >> (63 - i)}, element);
        if (!destination.encode(source.decode(element), &expected[i * to.size()]) && !misfit) misfit = i;
      }
      SCOPED_TRACE(to_string(from) + " to " + to_string(to));
      ASSERT_EQ(convert<std::byte>({from, to, Misfit::clamp}, input), expected);
      ASSERT_EQ(refused_index([&] { convert<std::byte>({from, to}, input); }), misfit);
    }
  });
}

TEST(Layouts, WideIntegers) {
  const Datatype int128 = Datatype::integer(16, true);
  EXPECT_TRUE(convert_one<Uint128>({int32, int128}, -1) == ~Uint128{0});
  EXPECT_EQ(convert_one<double>({int128, float64}, Uint128{1} << 127), -0x1p127);
  EXPECT_TRUE(convert_one<Uint128>({float64, Datatype::integer(16, false), Misfit::clamp}, 0x1p128) == ~Uint128{0});
  EXPECT_FAILURE(value_overflow, "18446744073709551616", convert_one<int>({int128, int32}, Uint128{1} << 64));

  const Datatype int256 = Datatype::integer(32, true, big);
  Octets one(32);
  one.back() = 1;
  EXPECT_EQ(convert<std::uint8_t>({int256, int256.native()}, one), Octets(one.rbegin(), one.rend()));
  EXPECT_FAILURE(unsupported, "too wide", Conversion(int256, int32));
}

TEST(Layouts, Quad) {
  const Datatype quad = Datatype::floating(16);
  const Uint128 one = Uint128{0x3fff} << 112;
  const Uint128 half_place = Uint128{1} << 59;
  EXPECT_TRUE(convert_one<Uint128>({float64, quad}, 1.0) == one);
  EXPECT_EQ(convert_one<double>({quad, float64}, one | half_place), 1.0);
  EXPECT_EQ(convert_one<double>({quad, float64}, one | half_place | 1), 1 + 0x1p-52);
  EXPECT_EQ(convert_one<double>({quad, float64}, Uint128{1}), 0.0);
  EXPECT_TRUE(std::isnan(convert_one<double>({quad, float64}, Uint128{0x7fff} << 112 | 1)));
}

TEST(Layouts, LongDoubleMatchesTheHardware) {
  using Limits = std::numeric_limits<long double>;
  const Datatype native = Datatype::long_double();
  const Datatype quad = Datatype::floating(16, big);
  for (const long double value :
       {0.1L, -3e4000L, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()}) {
    const auto wide = convert_one<Uint128>({native, quad}, value);
    EXPECT_EQ(convert_one<long double>({quad, native}, wide), value);
    EXPECT_EQ(convert_one<double>({quad, float64, Misfit::clamp}, wide), static_cast<double>(value));
    EXPECT_EQ(convert_one<double>({native, float64, Misfit::clamp}, value), static_cast<double>(value));
  }
  EXPECT_EQ(convert_one<long double>({float64, native}, 0.1), 0.1);
  EXPECT_EQ(convert_one<long double>({type_of<std::int64_t>(), native}, INT64_MAX), 0x1p63L - 1);
  EXPECT_FAILURE(value_overflow, "1e+400", convert_one<double>({native, float64}, 1e400L));
}

TEST(Layouts, Vax) {
  const Datatype vax(4, FloatType{{.order = ByteOrder::vax, .precision = 32}, 31, 23, 8, 0, 23, 129});
  const Octets bytes{0x80, 0x40, 0x00, 0x00, 0x40, 0xc1, 0x01, 0x00, 0x80, 0x7f, 0x00, 0x00};
  const std::vector values{1.0, -3 - 0x1p-22, 0x1p126};
  EXPECT_EQ(convert<double>({vax, float64}, bytes), values);
  EXPECT_EQ(convert<std::uint8_t>({float64, vax}, values), bytes);
  EXPECT_EQ(convert<std::uint32_t>({float64, vax}, std::vector{-0.0, -1e-40}), (std::vector{0U, 0U}));
  EXPECT_FAILURE(value_overflow, "inf", convert_one<int>({float64, vax}, HUGE_VAL));
}

TEST(Layouts, SmallFloatsHaveTheirPublishedRanges) {
  EXPECT_EQ(convert<double>({small_float(2, 1), float64}, Octets{0, 1, 2, 3, 4, 5, 6, 7, 15}),
            (std::vector<double>{0, 0.5, 1, 1.5, 2, 3, 4, 6, -6}));
  EXPECT_EQ(convert_one<double>({small_float(2, 3), float64}, '\x1f'), 7.5);
  EXPECT_EQ(convert_one<double>({small_float(3, 2), float64}, '\x1f'), 28);
  EXPECT_EQ(convert<double>({small_float(5, 2), float64}, Octets{0x7b, 0x7c}), (std::vector<double>{57344, HUGE_VAL}));

  const Datatype e4m3 = small_float(4, 3);
  EXPECT_EQ(convert<double>({e4m3, float64}, Octets{0x01, 0x7e}), (std::vector<double>{0x1p-9, 448}));
  EXPECT_TRUE(std::isnan(convert_one<double>({e4m3, float64}, '\x7f')));
  EXPECT_EQ(convert<std::uint8_t>({float64, e4m3}, std::vector<double>{464, NAN}), (Octets{0x7e, 0x7f}));
  EXPECT_FAILURE(value_overflow, "465", convert_one<char>({float64, e4m3}, 465.0));
  EXPECT_FAILURE(value_overflow, "nan", convert_one<char>({float64, small_float(2, 1)}, std::nan("")));
}

TEST(Layouts, BitfieldsTimesAndOpaqueData) {
  const Datatype bits16(2, BitfieldType{{big, 0, 16}});
  const Datatype bits8(1, BitfieldType{{.precision = 8}});
  EXPECT_EQ(convert<int>({bits16, int32}, Octets{0x81, 0x02}), std::vector{0x8102});
  EXPECT_EQ(convert<std::uint8_t>({bits16, bits8, Misfit::clamp}, Octets{0x81, 0x02}), Octets{0x02});
  EXPECT_FAILURE(value_overflow, "33026", convert<std::uint8_t>({bits16, bits8}, Octets{0x81, 0x02}));
  EXPECT_FAILURE(type_mismatch, "bitfield8 to float64", Conversion(bits8, float64));
  EXPECT_EQ(convert_one<int>({Datatype(8, TimeType{{.precision = 64}}), int32}, std::int64_t{-5}), -5);

  const Datatype opaque(3, OpaqueType{"a"});
  EXPECT_TRUE(Conversion(opaque, Datatype::array(Datatype(), {3})).is_copy());
  EXPECT_TRUE(Conversion(Datatype::array(Datatype(), {3}), opaque).is_copy());
  EXPECT_FAILURE(type_mismatch, "'b'", Conversion(opaque, Datatype(3, OpaqueType{"b"})));
}

enum class Phase : std::int16_t { solid = -1, liquid = 5, gas = 30'000 };
enum class State : std::uint8_t { liquid, solid };

TEST(Enumerations, MatchByName) {
  const Datatype phase = enumeration<Phase>({{"solid", Phase::solid}, {"liquid", Phase::liquid}, {"gas", Phase::gas}});
  const Datatype state = enumeration<State>({{"liquid", State::liquid}, {"solid", State::solid}});
  EXPECT_EQ(convert<State>({phase, state}, std::vector{Phase::solid, Phase::liquid}),
            (std::vector{State::solid, State::liquid}));
  EXPECT_FAILURE(value_overflow, "30000, named 'gas'", convert_one<State>({phase, state}, Phase::gas));
  EXPECT_FAILURE(value_overflow, "7, which has no name", convert_one<State>({phase, state}, Phase{7}));
  EXPECT_EQ(convert_one<State>({phase, state, Misfit::clamp}, Phase::gas), State{0xff});

  EXPECT_EQ(convert_one<double>({phase, float64}, Phase::solid), -1);
  EXPECT_EQ(convert<Phase>({int32, phase}, std::vector{30'000, -1}), (std::vector{Phase::gas, Phase::solid}));
  EXPECT_EQ(convert_one<Phase>({int32, phase, Misfit::clamp}, 7), Phase{7});
  EXPECT_FAILURE(value_overflow, "18446744073709551615",
                 convert_one<Phase>({type_of<std::uint64_t>(), phase}, UINT64_MAX));
  EXPECT_FAILURE(type_mismatch, "float64", Conversion(float64, phase));
}

TEST(Enumerations, WithTheSameMembersPassAnyValue) {
  const Datatype narrow = enumeration<State>({{"solid", State::solid}});
  const Datatype wide(2, EnumType{Datatype::integer(2, true, big), {{"solid", {std::byte{0}, std::byte{1}}}}});
  EXPECT_EQ(convert<std::uint8_t>({narrow, wide}, Octets{9}), (Octets{0, 9}));
}

TEST(Enumerations, BooleansTakeZeroAndOne) {
  std::vector<int> flags(2000, 1);
  EXPECT_EQ(convert<std::uint8_t>({int32, type_of<bool>()}, flags), Octets(2000, 1));
  EXPECT_EQ(convert<int>({type_of<bool>(), int32}, Octets{1, 0}), (std::vector{1, 0}));
  flags[1234] = 2;
  EXPECT_EQ(refused_index([&] { convert<char>({int32, type_of<bool>()}, flags); }), 1234U);
}

}  // namespace
}  // namespace pentad
