#pragma once

#include "pentad/datatype.hpp"

namespace pentad {

/// That of `H5R_ref_t`. A reference in memory is one of those or a `Reference`, and its size says which.
inline constexpr std::size_t c_reference_size = 64;

/// Throws `Errc::invalid_argument` unless the layout agrees with itself and with the size. Sets `is_plain`, and resets
/// the fields that mean nothing for this layout, so that they do not tell equal types apart.
void check_type(Datatype::Node& node);

}  // namespace pentad
