#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/jld/value.hpp"

namespace pentad::jld {

struct Form;
using FormPtr = std::shared_ptr<const Form>;

struct FormField {
  std::string name;
  std::size_t offset = 0;
  FormPtr form;
};

/// A Julia type, and how a value of it lies in memory once its dataset is read in its native type. Every version of the
/// format comes down to this.
struct Form {
  enum class Encoding : std::uint8_t {
    /// Numbers, Julia's `Char`, and fields at their offsets.
    in_place,
    /// A `Reference` to a dataset, which has a form of its own.
    reference,
    /// A `SequenceView` of text, or of the elements that `fields[0]` describes.
    sequence,
    /// Text up to the first NUL.
    terminated,
    /// Text of the form's whole size.
    exact,
    /// A character's number in Unicode.
    code_point,
  };

  Kind kind = Kind::unsupported;
  /// The stored name.
  std::string name;
  std::size_t size = 0;
  Encoding encoding = Encoding::in_place;
  /// As `Numbers::type`, where there is one.
  std::optional<Datatype> numbers;
  /// A dictionary has two: its keys and its values.
  std::vector<FormField> fields;
  bool holds_references = false;
};

inline FormPtr make_form(Form form) { return std::make_shared<const Form>(std::move(form)); }
/// Sets what follows from the fields.
FormPtr make_composite(Form form);

/// For `nothing`, `undefined`, a character, a string or a symbol, as JLD writes it today.
FormPtr basic_form(Kind kind) noexcept;
/// `name` is the type that the place is declared to hold.
FormPtr reference_form(std::string_view name);
FormPtr unsupported_form(std::string_view name);

/// Null unless Julia has such a number. The type is native.
FormPtr number_form(const Datatype& type);
/// Null unless the stored name is that of a number.
FormPtr number_form(std::string_view name);

}  // namespace pentad::jld
