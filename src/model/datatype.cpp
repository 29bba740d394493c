#include "pentad/datatype.hpp"

#include <array>
#include <bit>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "model/storage_type.hpp"
#include "model/type_check.hpp"

namespace pentad {
namespace {

using Node = Datatype::Node;

constexpr std::size_t usual_offset_width = 8;

Bits whole_bits(std::size_t size, ByteOrder order) {
  return {.order = order, .precision = static_cast<std::uint16_t>(8 * size)};
}

/// A sign, an exponent and a mantissa, from the top down.
FloatType packed_float(std::uint8_t exponent_size, std::uint8_t mantissa_size, ByteOrder order) {
  const auto sign_position = static_cast<std::uint8_t>(exponent_size + mantissa_size);
  return {.bits = whole_bits((sign_position + 1U) / 8, order),
          .sign_position = sign_position,
          .exponent_position = mantissa_size,
          .exponent_size = exponent_size,
          .mantissa_size = mantissa_size,
          .exponent_bias = (1U << (exponent_size - 1)) - 1};
}

FloatType ieee_float(std::size_t size, ByteOrder order) {
  switch (size) {
    case 2: return packed_float(5, 10, order);
    case 4: return packed_float(8, 23, order);
    case 8: return packed_float(11, 52, order);
    case 16: return packed_float(15, 112, order);
    default: fail(Errc::invalid_argument, "an IEEE float has 2, 4, 8 or 16 bytes, not {}", size);
  }
}

enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating };

/// The numbers of 1, 2, 4 and 8 bytes.
class CommonNodes {
 public:
  /// Never destroyed, so that static objects may use types to the end.
  static const CommonNodes& instance() noexcept {
    static const union Immortal {
      Immortal() : nodes() {}
      ~Immortal() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
      CommonNodes nodes;
    } immortal;
    return immortal.nodes;
  }

  const Node* find(Kind kind, std::size_t size, ByteOrder order) const noexcept {
    if (size > 8 || !std::has_single_bit(size) || order > ByteOrder::big) return nullptr;
    if (size == 1 && kind == Kind::floating) return nullptr;
    return &nodes_[index_of(kind, size, order)];
  }

  const Node* find_equal(const Node& node) const noexcept {
    if (const auto* integer = std::get_if<IntegerType>(&node.layout)) {
      return find_equal(integer->is_signed ? Kind::signed_integer : Kind::unsigned_integer, node.size, *integer);
    }
    const auto* floating = std::get_if<FloatType>(&node.layout);
    return floating != nullptr ? find_equal(Kind::floating, node.size, *floating) : nullptr;
  }

 private:
  CommonNodes() {
    for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
      for (std::size_t size = 1; size <= 8; size *= 2) {
        nodes_[index_of(Kind::unsigned_integer, size, order)] = {size, IntegerType{whole_bits(size, order), false}};
        nodes_[index_of(Kind::signed_integer, size, order)] = {size, IntegerType{whole_bits(size, order), true}};
        if (size > 1) nodes_[index_of(Kind::floating, size, order)] = {size, ieee_float(size, order)};
      }
    }
  }

  static std::size_t index_of(Kind kind, std::size_t size, ByteOrder order) noexcept {
    return 8 * static_cast<std::size_t>(kind) + 4 * static_cast<std::size_t>(order) + floor_log2(size);
  }

  template <class Layout>
  const Node* find_equal(Kind kind, std::size_t size, const Layout& layout) const noexcept {
    const Node* node = find(kind, size, layout.bits.order);
    return node != nullptr && *std::get_if<Layout>(&node->layout) == layout ? node : nullptr;
  }

  std::array<Node, 24> nodes_;
};

/// With no owner there is no count, so copies touch no shared memory.
std::shared_ptr<const Node> unowned(const Node* node) noexcept { return {std::shared_ptr<void>(), node}; }

Datatype stored_reference(ReferenceType::Form form) {
  return {stored_reference_size(form, usual_offset_width), ReferenceType{form}};
}

}  // namespace

Datatype::Datatype() noexcept
    : node_(unowned(CommonNodes::instance().find(Kind::unsigned_integer, 1, ByteOrder::little))) {}

Datatype Datatype::checked(Node node) {
  if (const Node* common = CommonNodes::instance().find_equal(node)) return Datatype(unowned(common));
  check_type(node);
  return Datatype(std::make_shared<const Node>(std::move(node)));
}

bool Datatype::has_same_layout(const Datatype& other) const noexcept {
  return node_->size == other.node_->size && node_->layout == other.node_->layout;
}

Datatype Datatype::integer(std::size_t size, bool is_signed, ByteOrder order) {
  const Kind kind = is_signed ? Kind::signed_integer : Kind::unsigned_integer;
  if (const Node* common = CommonNodes::instance().find(kind, size, order)) return Datatype(unowned(common));
  if (size > std::numeric_limits<decltype(Bits::precision)>::max() / 8) {
    fail(Errc::invalid_argument, "an integer cannot have {} bytes", size);
  }
  return {size, IntegerType{whole_bits(size, order), is_signed}};
}

Datatype Datatype::floating(std::size_t size, ByteOrder order) {
  if (const Node* common = CommonNodes::instance().find(Kind::floating, size, order)) return Datatype(unowned(common));
  return {size, ieee_float(size, order)};
}

Datatype Datatype::bfloat16(ByteOrder order) { return {2, packed_float(8, 7, order)}; }

Datatype Datatype::long_double() {
  constexpr std::uint8_t x87_digits = 64;
  if (std::numeric_limits<long double>::digits != x87_digits) return floating(sizeof(long double));
  FloatType x87 = packed_float(15, x87_digits, ByteOrder::little);
  x87.normalization = FloatType::Normalization::none;
  return {sizeof(long double), x87};
}

Datatype Datatype::boolean() {
  return {1, EnumType{integer(1, true), {{"FALSE", {std::byte{0}}}, {"TRUE", {std::byte{1}}}}}};
}

Datatype Datatype::complex(const Datatype& part) {
  return {array_size(part, {2}), CompoundType{{{"r", 0, part}, {"i", part.size(), part}}}};
}

Datatype Datatype::fixed_string(std::size_t size, StringPadding padding, Charset charset) {
  return {size, StringType{padding, charset}};
}

Datatype Datatype::variable_string(Charset charset) {
  return {stored_sequence_size(usual_offset_width),
          SequenceType{.is_string = true, .text = {StringPadding::null_terminated, charset}}};
}

Datatype Datatype::sequence(const Datatype& element) {
  return {stored_sequence_size(usual_offset_width), SequenceType{.element = element}};
}

Datatype Datatype::array(const Datatype& element, const Shape& shape) {
  return {array_size(element, shape), ArrayType{element, shape}};
}

Datatype Datatype::object_reference() { return stored_reference(ReferenceType::Form::object); }
Datatype Datatype::region_reference() { return stored_reference(ReferenceType::Form::region); }
Datatype Datatype::reference() { return stored_reference(ReferenceType::Form::revised_object); }

}  // namespace pentad
