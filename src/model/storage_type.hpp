#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// A count, then the address of a heap collection and an index in it.
constexpr std::size_t stored_sequence_size(std::size_t offset_width) { return 4 + offset_width + 4; }

constexpr std::size_t stored_reference_size(ReferenceType::Form form, std::size_t offset_width) {
  if (form == ReferenceType::Form::object) return offset_width;
  if (form == ReferenceType::Form::region) return offset_width + 4;
  return 2 + stored_sequence_size(offset_width);
}

/// The bytes in an array. Throws `Errc::invalid_argument` if they cannot be counted.
std::size_t array_size(const Datatype& element, const Shape& shape);

/// The type in which a file with addresses of `offset_width` bytes stores elements of `type`. Plain types stay as they
/// are. Otherwise containers become heap pointers, a `Reference` becomes an object reference, and compounds that hold
/// either are packed. A type that is already in stored form for that width is returned unchanged.
Datatype stored_type(const Datatype& type, std::size_t offset_width);

/// Whether some bytes of an element, at any depth, belong to no compound member, or are spare in a `long double`.
bool has_gaps(const Datatype& type);

/// Makes `count` elements of a `Datatype::native` type in `arena`, ready to be read into.
MutableBytes construct_native(const Datatype& type, std::size_t count, Arena& arena);

}  // namespace pentad
