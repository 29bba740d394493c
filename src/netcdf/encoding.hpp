#pragma once

#include "netcdf/nodes.hpp"

namespace pentad::netcdf {

/// Makes the variable chunked, in libnetcdf's default shape unless it has one.
void use_chunks(VariableNode& variable);

/// Quantizes `float` or `double` elements in place. Zeros, NaNs and those equal to `fill` stay as they are.
void quantize(Quantization how, MutableBytes elements, const Elements& fill);

}  // namespace pentad::netcdf
