#include "model/type_check.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "model/bit_field.hpp"
#include "model/storage_type.hpp"
#include "pentad/reference.hpp"

namespace pentad {
namespace {

constexpr Errc invalid = Errc::invalid_argument;
constexpr std::size_t min_offset_width = 2;
constexpr std::size_t max_offset_width = 32;

class LayoutCheck {
 public:
  explicit LayoutCheck(Datatype::Node& node) : size_(node.size), is_plain_(node.is_plain) {}

  void operator()(const IntegerType& type) const { check_bits(type.bits); }
  void operator()(const TimeType& type) const { check_bits(type.bits); }
  void operator()(const BitfieldType& type) const { check_bits(type.bits); }
  void operator()(const OpaqueType& /*type*/) const {}

  void operator()(const FloatType& type) const {
    check_bits(type.bits, size_ % 2 == 0 ? ByteOrder::vax : ByteOrder::big);
    const BitField sign{type.sign_position, 1};
    const BitField exponent{type.exponent_position, type.exponent_size};
    const BitField mantissa{type.mantissa_position, type.mantissa_size};
    check_field("sign", sign);
    check_field("exponent", exponent);
    check_field("mantissa", mantissa);
    if (overlap(sign, exponent) || overlap(sign, mantissa) || overlap(exponent, mantissa)) {
      fail(invalid, "the sign, exponent and mantissa of a float overlap");
    }
    if (type.normalization > FloatType::Normalization::implied) fail(invalid, "a float has an unknown normalization");
  }

  void operator()(const StringType& type) const {
    if (type.padding > StringPadding::space_padded) fail(invalid, "a string has an unknown padding");
    if (type.charset > Charset::utf8) fail(invalid, "a string has an unknown character set");
  }

  void operator()(const CompoundType& type) const {
    SmallVector<const Member*, 16> members;
    for (const Member& member : type.members) {
      if (member.offset > size_ || member.type.size() > size_ - member.offset) {
        fail(invalid, "member '{}' of {} bytes at offset {} lies outside a compound of {} bytes", member.name,
             member.type.size(), member.offset, size_);
      }
      is_plain_ = is_plain_ && member.type.is_plain();
      members.push_back(&member);
    }

    std::ranges::sort(members, {}, &Member::offset);
    const auto* clash = std::ranges::adjacent_find(
        members, [](const Member* a, const Member* b) { return a->offset + a->type.size() > b->offset; });
    if (clash != members.end()) fail(invalid, "members '{}' and '{}' overlap", clash[0]->name, clash[1]->name);

    std::ranges::sort(members, {}, &Member::name);
    clash = std::ranges::adjacent_find(members, {}, &Member::name);
    if (clash != members.end()) fail(invalid, "two members are named '{}'", clash[0]->name);
  }

  void operator()(const ReferenceType& type) const {
    using Form = ReferenceType::Form;
    static_assert(sizeof(Reference) != c_reference_size);
    if (type.form > Form::in_memory) fail(invalid, "a reference has an unknown form");
    // Only a lower limit for stored ones: before 1.12, libhdf5 declared 8-byte addresses whatever the file's width.
    if (type.form == Form::in_memory ? size_ != sizeof(Reference) && size_ != c_reference_size
                                     : size_ < stored_reference_size(type.form, min_offset_width)) {
      fail(invalid, "a reference of this form cannot have {} bytes", size_);
    }
    is_plain_ = false;
  }

  void operator()(const EnumType& type) const {
    if (type.base.type_class() != TypeClass::integer || type.base.size() != size_) {
      fail(invalid, "an enumeration of {} bytes cannot be based on {}", size_, to_string(type.base));
    }
    for (const Enumerator& member : type.members) {
      if (member.value.size() != size_) {
        fail(invalid, "the value of '{}' has {} bytes in an enumeration of {}", member.name, member.value.size(),
             size_);
      }
    }
  }

  void operator()(SequenceType& type) const {
    if (type.is_string) {
      if (type.element.size() != 1) fail(invalid, "text cannot be made of {}", to_string(type.element));
      (*this)(type.text);
      type.element = Datatype();
    } else {
      type.text = {};
    }
    const std::size_t width = size_ - stored_sequence_size(0);
    const bool is_stored_size = std::has_single_bit(width) && width >= min_offset_width && width <= max_offset_width;
    if (type.access == nullptr ? !is_stored_size
                               : type.access == &sequence_view_access && size_ != sizeof(SequenceView)) {
      fail(invalid, "a variable-length element cannot have {} bytes", size_);
    }
    is_plain_ = false;
  }

  void operator()(const ArrayType& type) const {
    if (type.shape.empty() || type.shape.rank() > max_rank) {
      fail(invalid, "an array has 1 to {} axes, not {}", max_rank, type.shape.rank());
    }
    if (array_size(type.element, type.shape) != size_) {
      fail(invalid, "an array {} of {} does not have {} bytes", to_string(type.shape), to_string(type.element), size_);
    }
    is_plain_ = type.element.is_plain();
  }

  void operator()(const ComplexType& type) const {
    if (type.part.type_class() != TypeClass::floating || size_ % 2 != 0 || size_ / 2 != type.part.size()) {
      fail(invalid, "a complex number of {} bytes cannot be a pair of {}", size_, to_string(type.part));
    }
  }

 private:
  static bool overlap(BitField a, BitField b) {
    return a.position < b.position + b.width && b.position < a.position + a.width;
  }

  void check_field(const char* name, BitField field) const {
    if (field.width == 0 || divide_up(field.position + field.width, 8) > size_) {
      fail(invalid, "a number of {} bytes cannot have {} {} bits at bit {}", size_, field.width, name, field.position);
    }
  }

  void check_bits(const Bits& bits, ByteOrder last_order = ByteOrder::big) const {
    check_field("significant", {bits.offset, bits.precision});
    if (bits.order > last_order) fail(invalid, "a number of this class and size must be little- or big-endian");
  }

  std::size_t size_;
  bool& is_plain_;
};

}  // namespace

void check_type(Datatype::Node& node) {
  if (node.size == 0) fail(invalid, "a datatype cannot have a size of zero");
  node.is_plain = true;
  std::visit(LayoutCheck(node), node.layout);
}

}  // namespace pentad
