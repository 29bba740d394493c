#include "convert/c_forms.hpp"

#include <algorithm>

#include "base/function_ref.hpp"
#include "convert/c_memory.hpp"
#include "convert/c_references.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

/// Replaces each sequence and reference, innermost first.
Datatype restate(const Datatype& type, FunctionRef<Datatype(const Datatype&)> replace) {
  if (type.is_plain()) return type;
  if (const auto* array = type.as<ArrayType>()) return Datatype::array(restate(array->element, replace), array->shape);
  if (const auto* sequence = type.as<SequenceType>()) {
    SequenceType restated = *sequence;
    restated.element = restate(sequence->element, replace);
    return replace({type.size(), std::move(restated)});
  }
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

}  // namespace

Datatype c_string_type(StringType text) {
  return {sizeof(char*), SequenceType{.is_string = true, .text = text, .access = &c_string_access}};
}

Datatype c_sequence_type(const Datatype& element) {
  return {sizeof(CSequence), SequenceType{.element = element, .access = &c_sequence_access}};
}

Datatype memory_form(const Datatype& stored) {
  return restate(stored, [](const Datatype& type) {
    if (const auto* sequence = type.as<SequenceType>())
      return sequence->is_string ? c_string_type(sequence->text) : c_sequence_type(sequence->element);
    const ReferenceType& reference = *type.as<ReferenceType>();
    if (reference.form > ReferenceType::Form::region) return c_reference_type();
    return Datatype(stored_reference_size(reference.form, sizeof(std::uint64_t)), reference);
  });
}

Datatype stored_form(const Datatype& memory, std::size_t offset_width) {
  return restate(memory, [&](const Datatype& type) { return stored_type(type, offset_width); });
}

}  // namespace pentad
