#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>

#include "pentad/datatype.hpp"

// Looking inside elements of the types that `Datatype::native` returns.

namespace pentad::cli {

template <class T>
T load_as(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline bool is_empty(const Shape& shape) { return std::ranges::find(shape, 0U) != shape.end(); }

Bytes sequence_at(const SequenceType& type, const std::byte* element);

/// Whether it is a string, of fixed or variable length.
bool is_text(const Datatype& type);
/// The string without its padding.
std::string_view text_at(const Datatype& type, const std::byte* element);

/// Whether it is an enumeration of `FALSE` as 0 and `TRUE` as 1.
bool is_bool(const Datatype& type);

/// The type of the parts, if this is a complex number: of that class, or a compound of the floats `r` and `i`.
std::optional<Datatype> complex_part(const Datatype& type);

/// Adds the axes of an array type to `shape`, and returns the type of its innermost elements.
Datatype unfold_arrays(Datatype type, Shape& shape);

}  // namespace pentad::cli
