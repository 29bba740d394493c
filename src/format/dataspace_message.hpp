#pragma once

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/shape.hpp"

namespace pentad::format {

/// Format specification IV.A.2.b.
struct Dataspace {
  /// A null dataspace has the shape `[0]`, so that code which counts elements needs no special case.
  Shape shape;
  Shape max_shape;
  bool is_null = false;

  static Dataspace null() { return {.shape = {0}, .max_shape = {0}, .is_null = true}; }
};

Dataspace decode_dataspace(Cursor in);
void encode(Encoder& out, const Dataspace& space);

}  // namespace pentad::format
