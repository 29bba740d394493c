#pragma once

#include <cstdint>

namespace pentad {

/// An input's first byte is the type of an object header message, or one of these. The next gives the field widths.
enum FuzzedDecoder : std::uint8_t {
  /// A Filter Pipeline message with its size in front, the decoded size, and a stored chunk.
  chunk_input = 32,
  selection_input,
  virtual_sources_input,
};

}  // namespace pentad
