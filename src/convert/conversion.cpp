#include "convert/conversion.hpp"

#include "base/fail.hpp"
#include "convert/c_references.hpp"
#include "convert/copy.hpp"
#include "convert/step.hpp"
#include "model/storage_type.hpp"
#include "model/type_forms.hpp"

namespace pentad {
namespace {

bool is_text(const Datatype& type) {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr ? sequence->is_string : type.type_class() == TypeClass::string;
}

/// Whether floats convert to and from it.
bool is_arithmetic(const Datatype& type) {
  return type.type_class() == TypeClass::integer || type.type_class() == TypeClass::floating;
}

bool are_bytes_of_opaque(const Datatype& bytes, const Datatype& opaque) {
  const auto* array = bytes.as<ArrayType>();
  return opaque.type_class() == TypeClass::opaque && array != nullptr && array->element == Datatype() &&
         bytes.size() == opaque.size();
}

/// Copies the bytes of a number that count, and not the leftovers after them.
class LeadingBytesStep final : public ConversionStep {
 public:
  explicit LeadingBytesStep(std::size_t size) : ConversionStep(false), size_(size) {}

  void run(StridedInput from, StridedOutput to, std::size_t count,
           const ConversionContext& /*context*/) const override {
    copy_strided(from, to, count, size_);
  }

 private:
  std::size_t size_;
};

}  // namespace

Step plan_step(const Datatype& from, const Datatype& to, Misfit misfit) {
  if (from.is_plain() && from == to && !has_gaps(from)) return nullptr;
  if (const auto* number = from.as<FloatType>(); number != nullptr && from == to) {
    return std::make_shared<LeadingBytesStep>(number->bits.precision / 8);
  }

  const bool is_source_number = is_arithmetic(from) || from.type_class() == TypeClass::enumeration;
  if (is_source_number && is_arithmetic(to)) return plan_number(from, to, misfit);
  if (integer_form(from) && integer_form(to)) {
    return to.type_class() == TypeClass::enumeration ? plan_enumeration(from, to, misfit)
                                                     : plan_number(from, to, misfit);
  }
  if (is_text(from) || is_text(to)) {
    if (is_text(from) && is_text(to)) return plan_text(from, to, misfit);
    refuse_types(from, to);
  }
  if (complex_form(to) && (is_arithmetic(from) || complex_form(from))) return plan_complex(from, to, misfit);
  // libhdf5 drops the imaginary part.
  if (from.type_class() == TypeClass::complex && is_arithmetic(to) && misfit == Misfit::clamp) {
    return plan_complex(from, to, misfit);
  }
  if (are_bytes_of_opaque(from, to) || are_bytes_of_opaque(to, from)) return nullptr;

  if (from.type_class() != to.type_class()) refuse_types(from, to);
  switch (to.type_class()) {
    case TypeClass::compound: return plan_compound(from, to, misfit);
    case TypeClass::array: return plan_array(from, to, misfit);
    case TypeClass::sequence: return plan_sequence(from, to, misfit);
    case TypeClass::reference:
      if (is_c_reference(from) || is_c_reference(to)) return plan_c_reference(from, to);
      // C programs hold the older references as the bytes that the file stores.
      if (misfit == Misfit::clamp && from == to && to.as<ReferenceType>()->form <= ReferenceType::Form::region) {
        return nullptr;
      }
      return plan_reference(from, to);
    default: refuse_types(from, to);
  }
}

void refuse_types(const Datatype& from, const Datatype& to) {
  fail(Errc::type_mismatch, "cannot convert {} to {}", to_string(from), to_string(to));
}

void Conversion::plan(const Datatype& from, const Datatype& to, Misfit misfit) { step_ = plan_step(from, to, misfit); }

Conversion Conversion::skipping_gaps(const Datatype& from, const Datatype& to, Misfit misfit) {
  Conversion conversion(from, to, misfit);
  if (conversion.is_copy() && has_gaps(from)) conversion.plan(from, to, misfit);
  return conversion;
}

bool Conversion::can_refuse() const noexcept { return pentad::can_refuse(step_); }

void Conversion::run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const {
  if (step_) {
    step_->run(from, to, count, context);
  } else {
    copy_strided(from, to, count, to_size_);
  }
}

}  // namespace pentad
