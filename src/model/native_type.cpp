#include <algorithm>
#include <bit>
#include <cstddef>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "model/bit_field.hpp"
#include "model/storage_type.hpp"
#include "model/type_forms.hpp"
#include "pentad/datatype.hpp"
#include "pentad/reference.hpp"

namespace pentad {
namespace {

std::size_t native_alignment(const Datatype& type) {
  switch (type.type_class()) {
    case TypeClass::string:
    case TypeClass::opaque: return 1;
    case TypeClass::reference: return alignof(Reference);
    case TypeClass::sequence: return alignof(SequenceView);
    case TypeClass::array: return native_alignment(type.as<ArrayType>()->element);
    case TypeClass::complex: return native_alignment(type.as<ComplexType>()->part);
    case TypeClass::compound: {
      std::size_t alignment = 1;
      for (const Member& member : type.as<CompoundType>()->members) {
        alignment = std::max(alignment, native_alignment(member.type));
      }
      return alignment;
    }
    default: return std::min(std::size_t{1} << std::countr_zero(type.size()), alignof(std::max_align_t));
  }
}

/// Visits a layout, and returns its native type.
struct NativeType {
  Datatype operator()(const StringType& /*layout*/) const { return type; }
  Datatype operator()(const OpaqueType& /*layout*/) const { return type; }
  Datatype operator()(const ArrayType& layout) const { return Datatype::array(layout.element.native(), layout.shape); }

  /// Integers, bitfields and times.
  template <class Layout>
  Datatype operator()(Layout layout) const {
    const std::size_t size = type.size() <= 8 ? std::bit_ceil(type.size()) : type.size();
    if (size <= sizeof(Uint128)) layout.bits = {.precision = static_cast<std::uint16_t>(8 * size)};
    layout.bits.order = ByteOrder::little;
    return {size, layout};
  }

  Datatype operator()(const FloatType& layout) const {
    const FloatRange range(layout);
    const auto holds = [&](const Datatype& candidate) { return FloatRange(*candidate.as<FloatType>()).holds(range); };
    for (const std::size_t size : {2U, 4U, 8U}) {
      if (Datatype candidate = Datatype::floating(size); holds(candidate)) return candidate;
    }
    const Datatype extended = Datatype::long_double();
    return holds(extended) ? extended : Datatype::floating(16);
  }

  Datatype operator()(const CompoundType& layout) const {
    CompoundType native = layout;
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (Member& member : native.members) {
      member.type = member.type.native();
      const std::size_t member_alignment = native_alignment(member.type);
      alignment = std::max(alignment, member_alignment);
      member.offset = round_up(size, member_alignment);
      size = checked_add(member.offset, member.type.size(), Errc::invalid_argument);
    }
    if (native.members.empty() || (size == type.size() && size % alignment == 0 && native == layout)) return type;
    return {round_up(size, alignment), std::move(native)};
  }

  Datatype operator()(const ReferenceType& /*layout*/) const {
    return {sizeof(Reference), ReferenceType{ReferenceType::Form::in_memory}};
  }

  Datatype operator()(const EnumType& layout) const {
    const Datatype base = layout.base.native();
    if (base == layout.base || base.size() > sizeof(Uint128)) return type;
    EnumType native{base};
    for (const Enumerator& member : layout.members) {
      const Uint128 value = load_integer(member.value, *layout.base.as<IntegerType>());
      const Bytes bytes = std::as_bytes(std::span(&value, 1)).first(base.size());
      native.members.push_back({member.name, {bytes.begin(), bytes.end()}});
    }
    return {base.size(), std::move(native)};
  }

  Datatype operator()(const SequenceType& layout) const {
    return {sizeof(SequenceView),
            SequenceType{layout.element.native(), layout.is_string, layout.text, &sequence_view_access}};
  }

  Datatype operator()(const ComplexType& layout) const {
    const Datatype part = layout.part.native();
    return {2 * part.size(), ComplexType{part}};
  }

  const Datatype& type;
};

/// Zeros make a valid element of every other native type.
void construct_references(const Datatype& type, std::byte* first, std::size_t stride, std::size_t count, Arena& arena) {
  if (type.is_plain()) return;
  if (type.type_class() == TypeClass::reference) {
    for (std::size_t i = 0; i < count; ++i) arena.construct_at<Reference>(first + i * stride);
  } else if (const auto* compound = type.as<CompoundType>()) {
    for (const Member& member : compound->members) {
      construct_references(member.type, first + member.offset, stride, count, arena);
    }
  } else if (const auto* array = type.as<ArrayType>()) {
    const std::size_t size = array->element.size();
    for (std::size_t i = 0; i < count; ++i) {
      construct_references(array->element, first + i * stride, size, type.size() / size, arena);
    }
  }
}

}  // namespace

Datatype Datatype::native() const { return std::visit(NativeType{*this}, node_->layout); }

MutableBytes construct_native(const Datatype& type, std::size_t count, Arena& arena) {
  if (count == 0) return {};
  const std::size_t size = checked_multiply(count, type.size(), Errc::out_of_range);
  const MutableBytes elements(arena.allocate(size, native_alignment(type)), size);
  if (!type.is_plain() || has_gaps(type)) zero_bytes(elements);
  construct_references(type, elements.data(), type.size(), count, arena);
  return elements;
}

}  // namespace pentad
