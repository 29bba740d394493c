#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/copy.hpp"
#include "convert/kernels.hpp"
#include "convert/number_format.hpp"
#include "convert/step.hpp"
#include "model/type_forms.hpp"

namespace pentad {
namespace {

/// The integer or float with the same bytes and values.
Datatype plain_number(const Datatype& type) {
  const bool is_plain = type.type_class() == TypeClass::integer || type.type_class() == TypeClass::floating;
  return is_plain ? type : Datatype(type.size(), *integer_form(type));
}

/// How the kernels see a number: as the first bytes of a word of `width`.
struct Lane {
  Scalar scalar;
  std::size_t width;
  bool is_swapped = false;
  /// Set for an integer that does not fill the word.
  std::optional<IntegerField> field;
};

/// The scalar of `width` bytes in the series that starts with `first`.
Scalar widened(Scalar first, std::size_t first_width, std::size_t width) {
  return static_cast<Scalar>(static_cast<unsigned>(first) + floor_log2(width / first_width));
}

Lane integer_lane(const IntegerType& type, std::size_t size) {
  const Bits& bits = type.bits;
  const std::size_t width = std::bit_ceil(size);
  const bool is_swapped = size > 1 && bits.order == ByteOrder::big;
  Lane lane{widened(type.is_signed ? Scalar::i8 : Scalar::u8, 1, width), width, is_swapped};
  if (bits.precision == 8 * width) return lane;
  // Swapping a word moves its first bytes to the top.
  const auto offset = static_cast<unsigned>(bits.offset + (is_swapped ? 8 * (width - size) : 0));
  const Uint128 padding =
      (bits.low_padding ? low_bits(offset) : 0) | (bits.high_padding ? ~low_bits(offset + bits.precision) : 0);
  lane.field = {offset, bits.precision, type.is_signed, static_cast<std::uint64_t>(padding)};
  return lane;
}

std::optional<Lane> lane_of(const Datatype& plain) {
  const std::size_t size = plain.size();
  if (size > 8) return plain == Datatype::long_double() ? std::optional(Lane{Scalar::long_double, size}) : std::nullopt;
  if (const auto* integer = plain.as<IntegerType>()) return integer_lane(*integer, size);
  const bool is_swapped = number_bits(plain)->order == ByteOrder::big;
  if (is_ieee(plain)) return Lane{widened(Scalar::f16, 2, size), size, is_swapped};
  return is_bfloat16(plain) ? std::optional(Lane{Scalar::bfloat16, size, is_swapped}) : std::nullopt;
}

bool always_fits(const Datatype& from, const Datatype& to) {
  const auto* source = from.as<IntegerType>();
  const auto* destination = to.as<IntegerType>();
  const auto digits = [](const IntegerType& type) { return type.bits.precision - (type.is_signed ? 1U : 0U); };
  if (destination != nullptr) {
    return source != nullptr && digits(*source) <= digits(*destination) &&
           (destination->is_signed || !source->is_signed);
  }
  const FloatRange range(*to.as<FloatType>());
  if (range.specials != FloatRange::Specials::ieee || range.digits < 2) return false;
  if (source == nullptr) {
    // With fewer digits, the largest number rounds up to the next power of two.
    const FloatRange given(*from.as<FloatType>());
    return given.max_exponent + (given.digits > range.digits ? 1 : 0) <= range.max_exponent;
  }
  return digits(*source) <= range.digits && digits(*source) <= range.max_exponent && range.min_exponent <= 0;
}

/// Any layout to any other, through the exact value.
class GeneralStep final : public ConversionStep {
 public:
  GeneralStep(const Datatype& from, const Datatype& to, bool can_refuse)
      : ConversionStep(can_refuse), from_(from), to_(to), to_type_(to) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext&) const override {
    for (std::size_t i = 0; i < count; ++i) {
      const Number number = from_.decode(element_at(from, i));
      if (!to_.encode(number, element_at(to, i)) && can_refuse()) {
        throw ValueError(i, fmt::format("{} cannot hold the value {}", to_string(to_type_), to_string(number)));
      }
    }
  }

 private:
  NumberFormat from_;
  NumberFormat to_;
  Datatype to_type_;
};

/// Integers wider than a word that differ only in byte order.
class ReverseStep final : public ConversionStep {
 public:
  explicit ReverseStep(std::size_t size) : ConversionStep(false), size_(size) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext&) const override {
    for_each_element(from, to, count,
                     [&](const std::byte* in, std::byte* out) { std::reverse_copy(in, in + size_, out); });
  }

 private:
  std::size_t size_;
};

/// Gathers, swaps, extracts and casts, then inserts, swaps and scatters, as far as each is needed, on batches that stay
/// in the first-level cache.
class VectorStep final : public ConversionStep {
 public:
  /// With no `cast`, the lanes have the same scalar.
  VectorStep(Datatype from, Datatype to, const Lane& in, const Lane& out, CastKernel cast, bool can_refuse)
      : ConversionStep(can_refuse),
        from_(std::move(from)),
        to_(std::move(to)),
        in_(in),
        out_(out),
        cast_(cast),
        batch_(scratch_size / std::max(in.width, out.width)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    in_batches(from, to, count, batch_, [&](StridedInput in, StridedOutput out, std::size_t size) {
      // The kernel knows only that there is a misfit. The general step finds it, and throws.
      if (convert_batch(in, out, size) && can_refuse()) GeneralStep(from_, to_, true).run(in, out, size, context);
    });
  }

 private:
  static constexpr std::size_t scratch_size = 4 * kib;

  /// Returns whether there was a misfit.
  bool convert_batch(StridedInput from, StridedOutput to, std::size_t count) const {
    const bool is_widened = from_.size() != in_.width;
    const bool gathers = is_widened || from.stride != in_.width;
    const bool scatters = to_.size() != out_.width || to.stride != out_.width;
    int stages_left = int{gathers} + int{in_.is_swapped} + int{in_.field.has_value()} + int{cast_ != nullptr} +
                      int{out_.field.has_value()} + int{out_.is_swapped} + int{scatters};
    // Each stage reads what the one before wrote. The last writes the output, and the others take turns in scratch.
    alignas(64) std::array<std::array<std::byte, scratch_size>, 2> scratch;
    const std::byte* in = from.data;
    const auto stage = [&](const auto& action) {
      std::byte* out = --stages_left == 0 ? to.data : scratch[stages_left % 2].data();
      action(out);
      in = out;
    };

    bool has_misfit = false;
    if (gathers) {
      stage([&](std::byte* out) {
        if (is_widened) zero_bytes({out, count * in_.width});
        copy_strided(from, {out, in_.width}, count, from_.size());
      });
    }
    if (in_.is_swapped) stage([&](std::byte* out) { swap_bytes(in, out, count, in_.width); });
    if (in_.field) stage([&](std::byte* out) { extract_fields(in, out, count, in_.width, *in_.field); });
    if (cast_ != nullptr) stage([&](std::byte* out) { has_misfit = cast_(in, out, count); });
    if (out_.field)
      stage([&](std::byte* out) { has_misfit |= insert_fields(in, out, count, out_.width, *out_.field); });
    if (out_.is_swapped) stage([&](std::byte* out) { swap_bytes(in, out, count, out_.width); });
    if (scatters) copy_strided({in, out_.width}, to, count, to_.size());
    return has_misfit;
  }

  Datatype from_;
  Datatype to_;
  Lane in_;
  Lane out_;
  CastKernel cast_;
  std::size_t batch_;
};

bool differ_in_order_alone(const Datatype& from, const Datatype& to) {
  if (from.size() != to.size() || from.as<IntegerType>() == nullptr || to.as<IntegerType>() == nullptr) return false;
  IntegerType reordered = *from.as<IntegerType>();
  reordered.bits.order = number_bits(to)->order;
  return reordered == *to.as<IntegerType>();
}

Step plan_plain_number(const Datatype& from, const Datatype& to, Misfit misfit) {
  if (from == to) return nullptr;
  const bool can_refuse = misfit == Misfit::refuse && !always_fits(from, to);
  const std::optional<Lane> in = lane_of(from);
  const std::optional<Lane> out = lane_of(to);
  if (in && out) {
    const bool is_same_scalar = in->scalar == out->scalar;
    if (is_same_scalar && in->is_swapped == out->is_swapped && !in->field && !out->field) return nullptr;
    const CastKernel cast = find_cast_kernel(in->scalar, out->scalar);
    if (cast != nullptr || is_same_scalar) return std::make_shared<VectorStep>(from, to, *in, *out, cast, can_refuse);
  }
  if (differ_in_order_alone(from, to)) return std::make_shared<ReverseStep>(to.size());
  return std::make_shared<GeneralStep>(from, to, can_refuse);
}

}  // namespace

Step plan_number(const Datatype& from, const Datatype& to, Misfit misfit) {
  const auto* source = from.as<BitfieldType>();
  const auto* destination = to.as<BitfieldType>();
  if (source != nullptr && destination != nullptr && misfit == Misfit::clamp) {
    // libhdf5 keeps the low bits of a bitfield.
    Bits kept = source->bits;
    kept.precision = std::min(kept.precision, destination->bits.precision);
    return plan_plain_number({from.size(), IntegerType{kept}}, plain_number(to), misfit);
  }
  return plan_plain_number(plain_number(from), plain_number(to), misfit);
}

}  // namespace pentad
