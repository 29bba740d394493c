#pragma once

#include <cstdint>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

namespace pentad::format {

enum class AllocationTime : std::uint8_t { early = 1, late, incremental };

/// The value in a Fill Value message (format specification IV.A.2.f), or nothing if it is zero or undefined.
Bytes decode_fill_value(Cursor in);
Bytes decode_old_fill_value(Cursor in);

void encode_fill_value(Encoder& out, Bytes value, AllocationTime allocation);

}  // namespace pentad::format
