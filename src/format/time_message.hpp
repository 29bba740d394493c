#pragma once

#include <cstdint>

#include "base/cursor.hpp"

// Format specification IV.A.2.s and IV.A.2.o, the two Object Modification Time messages. Times are seconds since 1970.
namespace pentad::format {

std::uint32_t decode_modification_time(Cursor in);
/// Zero if the text is no date that the newer forms can hold.
std::uint32_t decode_old_modification_time(Cursor in);

}  // namespace pentad::format
