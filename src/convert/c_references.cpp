#include "convert/c_references.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/step.hpp"
#include "model/type_check.hpp"

namespace pentad {
namespace {

using Form = ReferenceType::Form;

thread_local const std::shared_ptr<const ReferenceOrigin>* current_origin = nullptr;

/// Members of packed compounds are not aligned.
struct Held {
  const CReference* reference;
};

/// As the file that is being written must name it.
Reference for_current_file(const CReference* held) {
  if (held == nullptr) return {};
  if (current_origin == nullptr || !held->origin)
    fail(Errc::unsupported, "a reference can be written only to a dataset or an attribute");
  const bool is_foreign = held->target.file.empty() && held->origin->identity != (*current_origin)->identity;
  return is_foreign ? held->target.in_file(held->origin->name) : held->target;
}

class CReferenceStep final : public ConversionStep {
 public:
  CReferenceStep(Datatype from, Datatype to) : ConversionStep(false), from_(std::move(from)), to_(std::move(to)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    for_each_element(from, to, count, [&](const std::byte* in, std::byte* out) {
      if (!is_c_reference(from_)) return load(in, out, heap_of(context));
      if (is_c_reference(to_)) return put_c_reference(out, c_reference_at(in));
      heap_of(context).store_reference(for_current_file(c_reference_at(in)), to_.as<ReferenceType>()->form,
                                       {out, to_.size()});
    });
  }

 private:
  void load(const std::byte* in, std::byte* out, HeapAccess& heap) const {
    CReference loaded{heap.load_reference({in, from_.size()}, from_.as<ReferenceType>()->form)};
    if (current_origin != nullptr) loaded.origin = *current_origin;
    put_c_reference(out, loaded.target ? &loaded : nullptr);
  }

  Datatype from_;
  Datatype to_;
};

}  // namespace

Datatype c_reference_type() { return {c_reference_size, ReferenceType{Form::in_memory}}; }

bool is_c_reference(const Datatype& type) noexcept {
  const auto* reference = type.as<ReferenceType>();
  return reference != nullptr && reference->form == Form::in_memory && type.size() == c_reference_size;
}

bool holds_c_references(const Datatype& type) noexcept {
  if (type.is_plain()) return false;
  if (const auto* array = type.as<ArrayType>()) return holds_c_references(array->element);
  if (const auto* sequence = type.as<SequenceType>()) return holds_c_references(sequence->element);
  const auto* compound = type.as<CompoundType>();
  return compound != nullptr ? std::ranges::any_of(compound->members, holds_c_references, &Member::type)
                             : is_c_reference(type);
}

const CReference* c_reference_at(const std::byte* element) noexcept { return load_unaligned<Held>(element).reference; }

void put_c_reference(std::byte* element, const CReference* reference) {
  zero_bytes({element, c_reference_size});
  if (reference != nullptr) store_unaligned(element, Held{new CReference(*reference)});
}

void free_c_reference(std::byte* element) noexcept {
  delete c_reference_at(element);
  zero_bytes({element, c_reference_size});
}

CReferenceScope::CReferenceScope(std::shared_ptr<const ReferenceOrigin> origin) noexcept
    : origin_(std::move(origin)), outer_(std::exchange(current_origin, &origin_)) {}

CReferenceScope::~CReferenceScope() { current_origin = outer_; }

Step plan_c_reference(const Datatype& from, const Datatype& to) {
  const Datatype& other = is_c_reference(from) ? to : from;
  if (other.as<ReferenceType>()->form == Form::in_memory && !is_c_reference(other)) refuse_types(from, to);
  return std::make_shared<CReferenceStep>(from, to);
}

}  // namespace pentad
