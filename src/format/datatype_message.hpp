#pragma once

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/datatype.hpp"

// Format specification IV.A.2.d, "The Datatype Message".
namespace pentad::format {

Datatype decode_datatype(Cursor in);

/// Writes the oldest version from 1.8 on that can hold the type, which must be in stored form.
void encode(Encoder& out, const Datatype& type);

}  // namespace pentad::format
