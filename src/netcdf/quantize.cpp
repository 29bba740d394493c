#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/bytes.hpp"
#include "netcdf/encoding.hpp"

namespace pentad::netcdf {
namespace {

constexpr double bits_per_digit = std::numbers::ln10 / std::numbers::ln2;
constexpr double digits_per_bit = std::numbers::ln2 / std::numbers::ln10;

/// The mantissa bits that this one value needs for its significant digits (Delaunay et al. 2019, "Digit Rounding").
int granular_bits(double value, int digits) {
  int exponent = 0;
  const double magnitude = std::log10(std::fabs(std::frexp(value, &exponent)));
  const double digits_before_point = std::floor(exponent * digits_per_bit + magnitude) + 1;
  const double quantum = std::floor(bits_per_digit * (digits_before_point - digits));
  return static_cast<int>(std::fabs(std::floor(exponent - bits_per_digit * magnitude) - quantum)) - 1;
}

template <class Float, class Word>
void quantize_as(Quantization how, MutableBytes elements, Float fill) {
  constexpr int mantissa_bits = std::numeric_limits<Float>::digits - 1;
  const bool grooms = how.method == Quantizer::bit_groom;
  int kept = grooms ? static_cast<int>(std::ceil(how.precision * bits_per_digit)) + 1 : how.precision;
  for (std::size_t index = 0; index < elements.size() / sizeof(Float); ++index) {
    std::byte* const place = elements.data() + index * sizeof(Float);
    const auto value = load_unaligned<Float>(place);
    if (value == fill || value == 0 || !std::isfinite(value)) continue;
    if (how.method == Quantizer::granular_bit_round) kept = granular_bits(value, how.precision);
    const Word dropped = (Word{1} << (mantissa_bits - std::clamp(kept, 0, mantissa_bits))) - 1;
    const auto word = std::bit_cast<Word>(value);
    // Grooming errs up and down in turn, so that means keep their value (Zender 2016).
    const Word groomed = index % 2 == 0 ? word & ~dropped : word | dropped;
    store_unaligned<Word>(place, grooms ? groomed : (word + (dropped + 1) / 2) & ~dropped);
  }
}

}  // namespace

void quantize(Quantization how, MutableBytes elements, const Elements& fill) {
  if (fill.netcdf_type()->id == TypeId::float32) {
    quantize_as<float, std::uint32_t>(how, elements, load_unaligned<float>(fill.data()));
  } else {
    quantize_as<double, std::uint64_t>(how, elements, load_unaligned<double>(fill.data()));
  }
}

}  // namespace pentad::netcdf
