#pragma once

#include <span>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/options.hpp"

// Format specification III.F, "Global Heap Block for Virtual Datasets".
namespace pentad::format {

std::vector<VirtualSource> decode_virtual_sources(Cursor in);

/// Writes version 0, since version 1 only shares names and needs HDF5 2.0.
void encode(Encoder& out, std::span<const VirtualSource> sources);

}  // namespace pentad::format
