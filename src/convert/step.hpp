#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "convert/conversion.hpp"

namespace pentad {

/// One node of a conversion's plan. It mirrors the nesting of the types.
class ConversionStep {
 public:
  explicit ConversionStep(bool can_refuse) : can_refuse_(can_refuse) {}
  ConversionStep(const ConversionStep&) = delete;
  ConversionStep& operator=(const ConversionStep&) = delete;
  virtual ~ConversionStep() = default;

  bool can_refuse() const noexcept { return can_refuse_; }
  virtual void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const = 0;

 private:
  bool can_refuse_;
};

/// Null stands for a copy of the bytes.
using Step = std::shared_ptr<const ConversionStep>;

inline bool can_refuse(const Step& step) noexcept { return step && step->can_refuse(); }

/// Any two types. Unlike `Conversion`, it skips the gaps even of compounds that are equal.
Step plan_step(const Datatype& from, const Datatype& to, Misfit misfit);

/// Floats, and whatever has an `integer_form`, by value.
Step plan_number(const Datatype& from, const Datatype& to, Misfit misfit);
/// Whatever has an `integer_form` to an enumeration.
Step plan_enumeration(const Datatype& from, const Datatype& to, Misfit misfit);
/// Fixed and variable-length strings.
Step plan_text(const Datatype& from, const Datatype& to, Misfit misfit);
Step plan_compound(const Datatype& from, const Datatype& to, Misfit misfit);
Step plan_array(const Datatype& from, const Datatype& to, Misfit misfit);
/// Real numbers, and whatever has a `complex_form`. At least one of the types is complex.
Step plan_complex(const Datatype& from, const Datatype& to, Misfit misfit);
Step plan_sequence(const Datatype& from, const Datatype& to, Misfit misfit);
Step plan_reference(const Datatype& from, const Datatype& to);

[[noreturn]] void refuse_types(const Datatype& from, const Datatype& to);

/// Throws `Errc::unsupported` unless exactly one side of variable-length data or a reference is in a file.
void require_one_stored(bool is_source_stored, bool is_destination_stored);

/// Throws `Errc::invalid_argument` if there is none.
HeapAccess& heap_of(const ConversionContext& context);

template <class Strided>
auto* element_at(Strided elements, std::size_t index) noexcept {
  return elements.data + index * elements.stride;
}

/// Calls `action(from, to, count)` on at most `batch` elements at a time, and keeps a `ValueError`'s index true.
template <class Action>
void in_batches(StridedInput from, StridedOutput to, std::size_t count, std::size_t batch, const Action& action) {
  std::size_t done = 0;
  try {
    for (; done < count; done += batch) {
      action(StridedInput{element_at(from, done), from.stride}, StridedOutput{element_at(to, done), to.stride},
             std::min(batch, count - done));
    }
  } catch (ValueError& error) {
    error.index += done;
    throw;
  }
}

/// Calls `action(from, to)` on each element, which is then the one that a `ValueError` is about.
template <class Action>
void for_each_element(StridedInput from, StridedOutput to, std::size_t count, const Action& action) {
  std::size_t index = 0;
  try {
    for (; index < count; ++index) action(element_at(from, index), element_at(to, index));
  } catch (ValueError& error) {
    error.index = index;
    throw;
  }
}

}  // namespace pentad
