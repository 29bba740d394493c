#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "base/bytes.hpp"
#include "convert/converting.hpp"

namespace pentad {
namespace {

// The reference computes in `long double`, which holds every value of these types.
using Real = long double;
constexpr Real infinity = std::numeric_limits<Real>::infinity();

struct Reckoned {
  Real value;
  bool fits;
};

struct Model {
  Datatype type;
  Real (*read)(const std::byte*);
  /// Of an integer, the value bits.
  int digits;
  Real lowest;
  Real highest;
  int min_exponent = 0;

  bool is_integer() const { return type.type_class() == TypeClass::integer; }

  Reckoned store(Real value, bool from_integer) const {
    if (std::isnan(value)) return {is_integer() ? 0 : value, !is_integer()};
    if (is_integer()) {
      const Real whole = std::clamp(std::trunc(value), lowest, highest) + 0;
      return {whole, whole == value};
    }
    if (std::isinf(value) || value == 0) return {value, true};
    const int unit = std::max(std::ilogb(value), min_exponent) - digits + 1;
    const Real rounded = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
    if (std::abs(rounded) > highest) return {std::copysign(infinity, value), false};
    return {rounded, !from_integer || rounded == value};
  }
};

template <class T>
Model model_of() {
  using Limits = std::numeric_limits<T>;
  return {type_of<T>(),   [](const std::byte* bytes) -> Real { return load_unaligned<T>(bytes); },
          Limits::digits, Limits::lowest(),
          Limits::max(),  Limits::min_exponent - 1};
}

Real read_half(const std::byte* bytes) {
  const auto bits = load_unaligned<std::uint16_t>(bytes);
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  Real magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? infinity : NAN;
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

Real read_bfloat16(const std::byte* bytes) {
  return std::bit_cast<float>(std::uint32_t{load_unaligned<std::uint16_t>(bytes)} << 16);
}

std::vector<Model> all_models() {
  return {model_of<std::uint8_t>(),
          model_of<std::uint16_t>(),
          model_of<std::uint32_t>(),
          model_of<std::uint64_t>(),
          model_of<std::int8_t>(),
          model_of<std::int16_t>(),
          model_of<std::int32_t>(),
          model_of<std::int64_t>(),
          model_of<float>(),
          model_of<double>(),
          {Datatype::floating(2), read_half, 11, -65504, 65504, -14},
          {Datatype::bfloat16(), read_bfloat16, 8, -0x1.fep127L, 0x1.fep127L, -126}};
}

/// Bit patterns made of a few runs of ones, which land on the limits and ties of every type, and random ones.
std::vector<std::uint64_t> patterns_for(std::size_t size) {
  std::mt19937_64 random(size);
  const auto ones = [&] { return ~std::uint64_t{0} << random() % (8 * size); };
  std::vector<std::uint64_t> patterns{0};
  for (unsigned i = 0; i < 300; ++i) {
    const auto one_run = ones();
    const auto two_runs = one_run ^ ones();
    patterns.insert(patterns.end(), {random(), ones() - random() % 2, two_runs, two_runs ^ ones()});
  }
  for (int exponent = -26; exponent <= 128 && size >= 4; exponent += exponent == 64 ? 63 : 1) {
    for (const double fraction : {1.0, -1.0, 1 + 0x1p-11, 1 + 0x3p-11, 2 - 0x1p-11, 2 - 0x1p-24}) {
      const double value = std::ldexp(fraction, exponent);
      const std::uint64_t bits =
          size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value);
      patterns.insert(patterns.end(), {bits - 1, bits, bits + 1});
    }
  }
  return patterns;
}

/// How a model's numbers are laid out in a test.
enum class Form : std::uint8_t { little, big, strided, padded };

/// `padded` has spare bytes on top, which take it off the vector kernels.
Datatype type_in(const Model& model, Form form) {
  const auto changed = [&](auto layout) {
    layout.bits.order = form == Form::big ? ByteOrder::big : ByteOrder::little;
    return Datatype(model.type.size() + (form == Form::padded ? 8 : 0), layout);
  };
  return model.is_integer() ? changed(*model.type.as<IntegerType>()) : changed(*model.type.as<FloatType>());
}

/// Unaligned elements of one form.
class Column {
 public:
  Column(const Model& model, Form form, std::size_t count)
      : size_(model.type.size()),
        stride_(size_ + (form >= Form::strided ? 11 : 0)),
        is_big_(form == Form::big),
        bytes_(1 + count * stride_) {}

  StridedOutput output() { return {&bytes_[1], stride_}; }
  StridedInput input() const { return {&bytes_[1], stride_}; }
  void set(std::size_t index, std::uint64_t bits) { store_uint(&bytes_[1 + index * stride_], ordered(bits), size_); }
  std::uint64_t get(std::size_t index) const { return ordered(load_uint(&bytes_[1 + index * stride_], size_)); }

 private:
  std::uint64_t ordered(std::uint64_t bits) const {
    return is_big_ ? __builtin_bswap64(bits) >> (64 - 8 * size_) : bits;
  }

  std::size_t size_;
  std::size_t stride_;
  bool is_big_;
  std::vector<std::byte> bytes_;
};

Real value_of(const Model& model, std::uint64_t bits) { return model.read(reinterpret_cast<const std::byte*>(&bits)); }

bool is_same(Real a, Real b) { return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b); }

void expect_reference_results(const Model& from, Form from_form, const Model& to, Form to_form) {
  SCOPED_TRACE(to_string(type_in(from, from_form)) + " to " + to_string(type_in(to, to_form)));
  const std::vector<std::uint64_t> patterns = patterns_for(from.type.size());
  const std::size_t count = patterns.size();
  Column input(from, from_form, count);
  Column output(to, to_form, count);
  for (std::size_t i = 0; i < count; ++i) input.set(i, patterns[i]);
  Conversion(type_in(from, from_form), type_in(to, to_form), Misfit::clamp).run(input.input(), output.output(), count);

  std::vector<std::uint64_t> misfits;
  for (std::size_t i = 0; i < count; ++i) {
    const Real value = value_of(from, patterns[i]);
    const Reckoned expected = to.store(value, from.is_integer());
    const Real result = value_of(to, output.get(i));
    ASSERT_TRUE(is_same(result, expected.value)) << value << " became " << result << ", not " << expected.value;
    if (expected.fits) continue;
    misfits.push_back(patterns[i]);
    input.set(i, 0);
  }

  const Conversion strict(type_in(from, from_form), type_in(to, to_form));
  EXPECT_EQ(strict.can_refuse(), !misfits.empty());
  ASSERT_EQ(refused_index([&] { strict.run(input.input(), output.output(), count); }), std::nullopt);
  for (std::size_t i = 0; i < misfits.size(); i += 1 + misfits.size() / 20) {
    const std::size_t index = i * 997 % count;
    input.set(index, misfits[i]);
    ASSERT_EQ(refused_index([&] { strict.run(input.input(), output.output(), count); }), index)
        << value_of(from, misfits[i]);
    input.set(index, 0);
  }
}

void expect_all_pairs(Form from_form, Form to_form) {
  for (const Model& from : all_models()) {
    for (const Model& to : all_models()) expect_reference_results(from, from_form, to, to_form);
  }
}

TEST(Numbers, EveryPairOnEveryTarget) {
  on_every_target([] {
    expect_all_pairs(Form::little, Form::little);
    expect_all_pairs(Form::big, Form::big);
  });
}

TEST(Numbers, EveryPairWithStrides) {
  expect_all_pairs(Form::strided, Form::big);
  expect_all_pairs(Form::big, Form::strided);
}

TEST(Numbers, EveryPairFieldByField) {
  expect_all_pairs(Form::padded, Form::big);
  expect_all_pairs(Form::big, Form::padded);
}

TEST(Numbers, MisfitsNameTheValueAndTheType) {
  EXPECT_FAILURE(value_overflow, "uint8 cannot hold the value -3", convert_one<char>({type_of<int>(), Datatype()}, -3));
  EXPECT_FAILURE(value_overflow, "int32 cannot hold the value 0.1",
                 convert_one<int>({type_of<float>(), type_of<int>()}, 0.1F));
  EXPECT_FAILURE(value_overflow, "float32 cannot hold the value 1e+300",
                 convert_one<float>({type_of<double>(), type_of<float>()}, 1e300));
}

}  // namespace
}  // namespace pentad
