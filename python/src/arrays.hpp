#pragma once

#include "base/function_ref.hpp"
#include "element_form.hpp"
#include "pentad/memory.hpp"

// NumPy arrays as the engine's memory. The caller holds Python's lock.
namespace pentad::python {

/// A contiguous array whose numbers are unset. A large one lies in a `Buffer`, and so on huge pages.
nb::object new_array(nb::handle dtype, const Shape& shape);

/// An array over memory that `owner` keeps alive. The dtype holds no Python objects.
nb::object array_over(const void* data, nb::handle dtype, const Shape& shape, nb::handle owner, bool writable);

/// Hands a value over to Python, as an `owner` for the above.
template <class T>
nb::object owner_of(T value) {
  return nb::capsule(new T(std::move(value)), [](void* held) noexcept { delete static_cast<T*>(held); });
}

Shape shape_of(nb::handle array);

/// An array of numbers, or a number, as an array. Invalid for any other value.
nb::object as_numbers(nb::handle value);

/// Raises `TypeError` unless NumPy would assign data of the shape `given` to `wanted`.
void require_broadcast(const Shape& given, const Shape& wanted);

/// The array, or its one element if it has no axes.
nb::object array_or_scalar(nb::object array);

/// A new array that `read` fills. That runs without Python's lock, and straight into the array unless it holds objects.
nb::object read_array(const ElementForm& form, const Shape& shape, FunctionRef<void(const Target&)> read,
                      const Decoding& decoding = {});

/// An array, ready to be written without Python's lock. It is copied only if it is not contiguous or holds objects.
class ArraySource {
 public:
  /// `stored` is the type that it will be written to, if known.
  ArraySource(nb::handle array, const Datatype* stored);

  Source source() const { return {form_.type(), data_, shape_, nullptr, form_.writing_misfit()}; }

 private:
  nb::object array_;
  ElementForm form_;
  Shape shape_;
  Arena arena_;
  const void* data_;
};

}  // namespace pentad::python
