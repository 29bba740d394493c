#pragma once

#include <cstdint>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/options.hpp"

namespace pentad::format {

enum class AllocationTime : std::uint8_t { early = 1, late, incremental };
enum class FillTime : std::uint8_t { on_allocation, never, if_set };

/// What libhdf5 chooses unless it is told.
constexpr AllocationTime usual_allocation(Layout layout) {
  if (layout == Layout::compact) return AllocationTime::early;
  return layout == Layout::contiguous ? AllocationTime::late : AllocationTime::incremental;
}

/// What a Fill Value message says besides the value.
struct FillSettings {
  AllocationTime allocation = AllocationTime::late;
  FillTime time = FillTime::if_set;
  bool is_undefined = false;
};
FillSettings decode_fill_settings(Cursor in);

/// The value in a Fill Value message (format specification IV.A.2.f), or nothing if it is zero or undefined.
Bytes decode_fill_value(Cursor in);
Bytes decode_old_fill_value(Cursor in);

void encode_fill_value(Encoder& out, Bytes value, const FillSettings& settings);
void encode_old_fill_value(Encoder& out, Bytes value);

}  // namespace pentad::format
