#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interpreter.hpp"
#include "pentad/datatype.hpp"

namespace pentad::python {

/// How variable-length text comes back: as `bytes`, unless there is an encoding.
struct Decoding {
  const char* encoding = nullptr;
  const char* errors = nullptr;
};

/// How the elements of a dtype pass to and from the engine. Most do so as they are. Those that hold Python objects are
/// staged as `SequenceView`s and `Reference`s, so that the engine's part needs no Python lock. Everything here does.
class ElementForm {
 public:
  /// `stored` is the type on the other side, if known. It says what a bare `object` stands for.
  ElementForm(nb::handle dtype, const Datatype* stored);
  /// For reading elements as h5py would.
  explicit ElementForm(const Datatype& stored);

  nb::handle dtype() const noexcept { return dtype_; }
  /// What the engine is given.
  const Datatype& type() const noexcept { return type_; }
  bool is_staged() const noexcept { return kind_ != Kind::plain; }

  /// Integers round to the nearest float, as wider floats do. Any other value that does not fit is refused.
  Misfit reading_misfit() const noexcept { return reading_misfit_; }
  Misfit writing_misfit() const noexcept { return writing_misfit_; }

  /// Fills a new array from as many staged elements.
  void box(const std::byte* staged, nb::handle array, const Decoding& decoding) const;
  /// Stages the elements of a contiguous array. The result refers to nothing of Python's.
  const std::byte* unbox(nb::handle array, Arena& arena) const;

 private:
  enum class Kind : std::uint8_t { plain, text, numpy_text, sequence, reference, region_reference, parts };
  struct Part;

  void describe_object(const Datatype* stored);
  void describe_fields(const Datatype* stored);
  void describe_array(const Datatype* stored);
  void box_one(const std::byte* staged, std::byte* item, const Decoding& decoding) const;
  nb::object box_object(const std::byte* staged, const Decoding& decoding) const;
  void unbox_one(const std::byte* item, std::byte* staged, Arena& arena) const;
  SequenceView unbox_text(nb::handle value, Arena& arena) const;
  SequenceView unbox_sequence(nb::handle value, Arena& arena) const;
  std::size_t count_in(nb::handle array) const;

  nb::object dtype_;
  Datatype type_;
  Kind kind_ = Kind::plain;
  Misfit reading_misfit_ = Misfit::refuse;
  Misfit writing_misfit_ = Misfit::refuse;
  /// A record's fields, or the one kind of element in an array or a sequence.
  std::vector<Part> parts_;
};

struct ElementForm::Part {
  ElementForm form;
  std::size_t item_offset = 0;
  std::size_t staged_offset = 0;
  std::size_t count = 1;
};

}  // namespace pentad::python
