#pragma once

#include "pentad/datatype.hpp"

namespace pentad {

/// Throws `Errc::invalid_argument` unless the layout agrees with itself and with the size. Sets `is_plain`, and resets
/// the fields that mean nothing for this layout, so that they do not tell equal types apart.
void check_type(Datatype::Node& node);

}  // namespace pentad
