#include <algorithm>
#include <array>
#include <bit>
#include <optional>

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

const Bits& bits_of(const Datatype& plain) {
  const auto* integer = plain.as<IntegerType>();
  return integer != nullptr ? integer->bits : plain.as<FloatType>()->bits;
}

/// The integer or float with the same bytes and values.
Datatype plain_number(const Datatype& type) {
  const bool is_plain = type.type_class() == TypeClass::integer || type.type_class() == TypeClass::floating;
  return is_plain ? type : Datatype(type.size(), *integer_form(type));
}

std::optional<Scalar> scalar_of(const Datatype& plain) {
  const std::size_t size = plain.size();
  if (size > 8 || !std::has_single_bit(size)) {
    return plain == Datatype::long_double() ? std::optional(Scalar::long_double) : std::nullopt;
  }
  const Bits& bits = bits_of(plain);
  if (bits.precision != 8 * size || bits.order == ByteOrder::vax) return std::nullopt;
  const auto widened = [&](Scalar first, std::size_t first_size) {
    return static_cast<Scalar>(static_cast<unsigned>(first) + floor_log2(size / first_size));
  };
  if (const auto* integer = plain.as<IntegerType>()) return widened(integer->is_signed ? Scalar::i8 : Scalar::u8, 1);
  if (size > 1 && plain == Datatype::floating(size, bits.order)) return widened(Scalar::f16, 2);
  return plain == Datatype::bfloat16(bits.order) ? std::optional(Scalar::bfloat16) : std::nullopt;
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

/// Integers of any width that differ only in byte order.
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

/// Gathers, swaps, casts, swaps and scatters, as far as each is needed, on batches that stay in the first-level cache.
class VectorStep final : public ConversionStep {
 public:
  /// With no `cast`, the types differ in byte order alone.
  VectorStep(const Datatype& from, const Datatype& to, CastKernel cast, bool can_refuse)
      : ConversionStep(can_refuse),
        from_(from),
        to_(to),
        cast_(cast),
        swaps_input_(from.size() > 1 && bits_of(from).order == ByteOrder::big),
        swaps_output_(to.size() > 1 && bits_of(to).order == ByteOrder::big),
        batch_(scratch_size / std::max(from.size(), to.size())) {}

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
    const bool gathers = from.stride != from_.size();
    const bool scatters = to.stride != to_.size();
    int stages_left = int{gathers} + int{swaps_input_} + int{cast_ != nullptr} + int{swaps_output_} + int{scatters};

    // Each stage reads what the one before wrote. The last writes the output, and the others take turns in scratch.
    alignas(64) std::array<std::array<std::byte, scratch_size>, 2> scratch;
    const std::byte* in = from.data;
    const auto stage = [&](const auto& action) {
      std::byte* out = --stages_left == 0 ? to.data : scratch[stages_left % 2].data();
      action(out);
      in = out;
    };

    bool has_misfit = false;
    if (gathers) stage([&](std::byte* out) { copy_strided(from, {out, from_.size()}, count, from_.size()); });
    if (swaps_input_) stage([&](std::byte* out) { swap_bytes(in, out, count, from_.size()); });
    if (cast_ != nullptr) stage([&](std::byte* out) { has_misfit = cast_(in, out, count); });
    if (swaps_output_) stage([&](std::byte* out) { swap_bytes(in, out, count, to_.size()); });
    if (scatters) copy_strided({in, to_.size()}, to, count, to_.size());
    return has_misfit;
  }

  Datatype from_;
  Datatype to_;
  CastKernel cast_;
  bool swaps_input_;
  bool swaps_output_;
  std::size_t batch_;
};

bool differ_in_order_alone(const Datatype& from, const Datatype& to) {
  if (from.size() != to.size() || from.as<IntegerType>() == nullptr || to.as<IntegerType>() == nullptr) return false;
  IntegerType reordered = *from.as<IntegerType>();
  reordered.bits.order = bits_of(to).order;
  return reordered == *to.as<IntegerType>();
}

Step plan_plain_number(const Datatype& from, const Datatype& to, Misfit misfit) {
  if (from == to) return nullptr;
  const bool can_refuse = misfit == Misfit::refuse && !always_fits(from, to);
  const std::optional<Scalar> source = scalar_of(from);
  const std::optional<Scalar> destination = scalar_of(to);
  if (source && destination) {
    if (*source == *destination && (to.size() == 1 || bits_of(from).order == bits_of(to).order)) return nullptr;
    const CastKernel cast = find_cast_kernel(*source, *destination);
    if (cast != nullptr || *source == *destination) return std::make_shared<VectorStep>(from, to, cast, can_refuse);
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
