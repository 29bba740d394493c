#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// The type in which a file with addresses of `offset_width` bytes stores elements of `type`. Plain types stay as they
/// are. Otherwise containers become heap pointers, a `Reference` becomes an object reference, and compounds that hold
/// either are packed. A type that is already in stored form for that width is returned unchanged.
Datatype stored_type(const Datatype& type, std::size_t offset_width);

/// Whether some bytes of an element, at any depth, belong to no compound member.
bool has_gaps(const Datatype& type);

/// Makes `count` elements of a `Datatype::native` type in `arena`, ready to be read into.
MutableBytes construct_native(const Datatype& type, std::size_t count, Arena& arena);

}  // namespace pentad
