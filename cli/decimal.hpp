#pragma once

#include <string>

#include "pentad/datatype.hpp"

// Decimal forms of the numbers that C++ has no portable type for. The bytes are little-endian.

namespace pentad::cli {

/// An integer of any width.
void append_wide_integer(std::string& out, Bytes number, const Bits& bits, bool is_signed);

/// An IEEE 754 float of any width, in the fewest digits that read back as the same, laid out as fmt does a `double`.
void append_ieee_float(std::string& out, Bytes number, const FloatType& type);

}  // namespace pentad::cli
