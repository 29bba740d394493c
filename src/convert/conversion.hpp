#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"
#include "pentad/error.hpp"
#include "pentad/reference.hpp"

namespace pentad {

/// The file behind stored variable-length elements and references. One thread uses it at a time.
class HeapAccess {
 public:
  virtual ~HeapAccess() = default;

  /// The elements, each of `element_size` bytes, of the sequence or string that `stored` points to. They stay valid as
  /// long as this object.
  virtual Bytes load_sequence(Bytes stored, std::size_t element_size) = 0;
  /// Puts `count` elements in the heap, and makes `stored` point to them.
  virtual void store_sequence(Bytes elements, std::size_t count, MutableBytes stored) = 0;

  virtual Reference load_reference(Bytes stored, ReferenceType::Form form) = 0;
  virtual void store_reference(const Reference& reference, ReferenceType::Form form, MutableBytes stored) = 0;
};

/// What types that are not plain need besides their bytes.
struct ConversionContext {
  HeapAccess* heap = nullptr;
  Arena* arena = nullptr;
};

/// An `Errc::value_overflow` that knows which element it is about.
class ValueError : public Error {
 public:
  ValueError(std::size_t element, std::string message)
      : Error(Errc::value_overflow, std::move(message)), index(element) {}

  /// Counted from the start of the call that threw.
  std::size_t index;
};

/// Elements that lie `stride` bytes apart, at any alignment.
struct StridedInput {
  const std::byte* data;
  std::size_t stride;
};
struct StridedOutput {
  std::byte* data;
  std::size_t stride;
};

class ConversionStep;

/// Turns elements of one type into another while it copies them. The plan is worked out once. Immutable, so any number
/// of threads may run it.
class Conversion {
 public:
  /// Allocates nothing if the types are equal and plain. Throws `Errc::type_mismatch` if there is no such conversion.
  Conversion(const Datatype& from, const Datatype& to, Misfit misfit = Misfit::refuse)
      : from_size_(from.size()), to_size_(to.size()) {
    if (!from.is_plain() || from != to) plan(from, to, misfit);
  }

  /// The same, except that equal compounds with gaps are not copied whole. A struct's padding holds leftover memory,
  /// and this keeps it out of an output that was zeroed.
  static Conversion skipping_gaps(const Datatype& from, const Datatype& to, Misfit misfit = Misfit::refuse);

  /// Passes elements of any type through unchanged.
  static Conversion copying(std::size_t size) noexcept { return Conversion(size); }

  std::size_t from_size() const noexcept { return from_size_; }
  std::size_t to_size() const noexcept { return to_size_; }

  /// Whether the bytes pass through unchanged.
  bool is_copy() const noexcept { return step_ == nullptr; }
  /// Whether some value could make `run` throw `ValueError`.
  bool can_refuse() const noexcept;

  /// Input and output must not overlap. Bytes of an output compound that belong to no member are left as they are.
  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context = {}) const;

 private:
  explicit Conversion(std::size_t size) noexcept : from_size_(size), to_size_(size) {}
  void plan(const Datatype& from, const Datatype& to, Misfit misfit);

  std::size_t from_size_;
  std::size_t to_size_;
  std::shared_ptr<const ConversionStep> step_;
};

}  // namespace pentad
