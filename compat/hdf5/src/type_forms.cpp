#include <algorithm>

#include "convert/c_memory.hpp"
#include "model/storage_type.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

/// Replaces each sequence and reference, innermost first.
Datatype restate(const Datatype& type, FunctionRef<Datatype(const Datatype&)> replace) {
  if (type.is_plain()) return type;
  if (const auto* array = type.as<ArrayType>()) return Datatype::array(restate(array->element, replace), array->shape);
  if (const auto* sequence = type.as<SequenceType>())
    return replace(with_base(type, restate(sequence->element, replace)));
  const auto* compound = type.as<CompoundType>();
  if (compound == nullptr) return replace(type);

  CompoundType restated = *compound;
  std::vector<Member*> by_offset;
  by_offset.reserve(restated.members.size());
  for (Member& member : restated.members) by_offset.push_back(&member);
  std::ranges::sort(by_offset, {}, &Member::offset);
  std::size_t growth = 0;  // It wraps around when members shrink.
  for (Member* member : by_offset) {
    member->offset += growth;
    growth -= member->type.size();
    member->type = restate(member->type, replace);
    growth += member->type.size();
  }
  return {type.size() + growth, std::move(restated)};
}

template <class Entry, class Same>
bool have_alike_members(const std::vector<Entry>& a, const std::vector<Entry>& b, const Same& same) {
  const auto is_pair = [&](const Entry& x, const Entry& y) { return x.name == y.name && same(x, y); };
  return std::ranges::is_permutation(a, b, is_pair);
}

}  // namespace

Datatype c_string_type(StringType text) {
  return {sizeof(char*), SequenceType{.is_string = true, .text = text, .access = &c_string_access}};
}

Datatype c_sequence_type(const Datatype& element) {
  return {sizeof(hvl_t), SequenceType{.element = element, .access = &c_sequence_access}};
}

Datatype memory_form(const Datatype& stored) {
  return restate(stored, [](const Datatype& type) {
    if (const auto* sequence = type.as<SequenceType>())
      return sequence->is_string ? c_string_type(sequence->text) : c_sequence_type(sequence->element);
    const ReferenceType& reference = *type.as<ReferenceType>();
    return Datatype(stored_reference_size(reference.form, sizeof(haddr_t)), reference);
  });
}

Datatype stored_form(const Datatype& memory, std::size_t offset_width) {
  return restate(memory, [&](const Datatype& type) { return stored_type(type, offset_width); });
}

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
