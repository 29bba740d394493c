#pragma once

#include <cstdint>

#include "pentad/buffer.hpp"

namespace pentad {

/// Bob Jenkins's lookup3 hash with a seed of zero: the format's metadata checksum and name hash.
std::uint32_t lookup3(Bytes bytes) noexcept;

}  // namespace pentad
