#include <algorithm>

#include "types.hpp"

namespace pentad::hdf5 {
namespace {

template <class Entry, class Same>
bool have_alike_members(const std::vector<Entry>& a, const std::vector<Entry>& b, const Same& same) {
  const auto is_pair = [&](const Entry& x, const Entry& y) { return x.name == y.name && same(x, y); };
  return std::ranges::is_permutation(a, b, is_pair);
}

}  // namespace

bool are_alike(const Datatype& a, const Datatype& b) {
  if (a == b) return true;
  if (a.size() != b.size() || a.type_class() != b.type_class()) return false;
  if (const auto* compound = a.as<CompoundType>()) {
    return have_alike_members(compound->members, b.as<CompoundType>()->members, [](const Member& x, const Member& y) {
      return x.offset == y.offset && are_alike(x.type, y.type);
    });
  }
  if (const auto* enumeration = a.as<EnumType>()) {
    const EnumType& other = *b.as<EnumType>();
    return enumeration->base == other.base &&
           have_alike_members(enumeration->members, other.members,
                              [](const Enumerator& x, const Enumerator& y) { return x.value == y.value; });
  }
  // libhdf5 does not compare the character sets of variable-length text.
  if (class_of(a) == H5T_STRING && class_of(b) == H5T_STRING) return a.type_class() == TypeClass::sequence;
  const Datatype* base = base_of(a);
  return base != nullptr && are_alike(*base, *base_of(b)) && with_base(a, *base_of(b)) == b;
}

const Datatype* base_of(const Datatype& type) noexcept {
  if (const auto* enumeration = type.as<EnumType>()) return &enumeration->base;
  if (const auto* array = type.as<ArrayType>()) return &array->element;
  if (const auto* sequence = type.as<SequenceType>()) return &sequence->element;
  const auto* complex = type.as<ComplexType>();
  return complex != nullptr ? &complex->part : nullptr;
}

Datatype with_base(const Datatype& type, const Datatype& base) {
  if (const auto* array = type.as<ArrayType>()) return Datatype::array(base, array->shape);
  if (const auto* sequence = type.as<SequenceType>())
    return {type.size(), SequenceType{base, sequence->is_string, sequence->text, sequence->access}};
  if (type.type_class() == TypeClass::complex) return {2 * base.size(), ComplexType{base}};
  const auto& enumeration = layout_of<EnumType>(type);
  require(enumeration.members.empty() || base == enumeration.base, "an enumeration cannot change once it has members");
  return {base.size(), EnumType{base, enumeration.members}};
}

H5T_class_t class_of(const Datatype& type) noexcept {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr && sequence->is_string ? H5T_STRING : static_cast<H5T_class_t>(type.type_class());
}

}  // namespace pentad::hdf5
