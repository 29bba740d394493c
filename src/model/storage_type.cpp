#include "model/storage_type.hpp"

#include "base/arithmetic.hpp"
#include "model/type_check.hpp"

namespace pentad {
namespace {

Datatype stored_compound(const Datatype& type, CompoundType compound, std::size_t offset_width) {
  bool is_changed = false;
  std::size_t size = 0;
  for (Member& member : compound.members) {
    Datatype stored = stored_type(member.type, offset_width);
    is_changed = is_changed || stored != member.type;
    member.type = std::move(stored);
    member.offset = size;
    size = checked_add(size, member.type.size(), Errc::invalid_argument);
  }
  return is_changed ? Datatype(size, std::move(compound)) : type;
}

}  // namespace

std::size_t array_size(const Datatype& element, const Shape& shape) {
  std::size_t size = element.size();
  for (const std::uint64_t extent : shape) size = checked_multiply(size, extent, Errc::invalid_argument);
  return size;
}

Datatype stored_type(const Datatype& type, std::size_t offset_width) {
  if (type.is_plain()) return type;
  if (const auto* compound = type.as<CompoundType>()) return stored_compound(type, *compound, offset_width);
  if (const auto* array = type.as<ArrayType>()) {
    const Datatype element = stored_type(array->element, offset_width);
    return element == array->element ? type : Datatype::array(element, array->shape);
  }
  if (const auto* sequence = type.as<SequenceType>()) {
    const SequenceType stored{stored_type(sequence->element, offset_width), sequence->is_string, sequence->text};
    const std::size_t size = stored_sequence_size(offset_width);
    return size == type.size() && stored == *sequence ? type : Datatype(size, stored);
  }
  using Form = ReferenceType::Form;
  const Form given = type.as<ReferenceType>()->form;
  const Form usual = type.size() == c_reference_size ? Form::revised_object : Form::object;
  const Form form = given == Form::in_memory ? usual : given;
  return {stored_reference_size(form, offset_width), ReferenceType{form}};
}

bool has_gaps(const Datatype& type) {
  if (const auto* array = type.as<ArrayType>()) return has_gaps(array->element);
  if (const auto* complex = type.as<ComplexType>()) return has_gaps(complex->part);
  if (const auto* number = type.as<FloatType>()) {
    return number->bits.precision < 8 * type.size() && type == Datatype::long_double();
  }
  const auto* compound = type.as<CompoundType>();
  if (compound == nullptr) return false;
  std::size_t covered = 0;
  for (const Member& member : compound->members) {
    if (has_gaps(member.type)) return true;
    covered += member.type.size();
  }
  return covered != type.size();
}

}  // namespace pentad
