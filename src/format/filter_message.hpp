#pragma once

#include <span>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/filter.hpp"

// Format specification IV.A.2.l, "The Data Storage - Filter Pipeline Message".
namespace pentad::format {

std::vector<Filter> decode_filters(Cursor in);
void encode(Encoder& out, std::span<const Filter> filters);

}  // namespace pentad::format
