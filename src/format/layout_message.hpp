#pragma once

#include <cstdint>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/options.hpp"
#include "pentad/shape.hpp"

namespace pentad::format {

enum class IndexKind : std::uint8_t { btree1, single_chunk, implicit, fixed_array, extensible_array, btree2 };

/// A `DataLayout::size` that old files leave out.
inline constexpr std::uint64_t unknown_size = no_address;

/// Format specification IV.A.2.i, "The Data Layout Message".
struct DataLayout {
  std::uint8_t version = 3;
  Layout kind = Layout::contiguous;
  /// Of the contiguous data, the chunk index, the only chunk, or the collection that lists a virtual dataset's sources.
  Address address = no_address;
  /// Of the contiguous data, or of the only chunk if that is filtered.
  std::uint64_t size = unknown_size;
  /// The elements of a compact dataset, inside the message.
  Bytes compact;
  /// Which object of its collection lists a virtual dataset's sources.
  std::uint32_t heap_index = 0;

  Shape chunk;
  std::uint64_t element_size = 0;
  IndexKind index = IndexKind::btree1;
  /// Chunks that reach past the dataset's edge skip the filters.
  bool unfiltered_edges = false;
  /// Of the only chunk.
  std::uint32_t filter_mask = 0;
  /// How to create the index. An index that exists has the same in its own header.
  SmallVector<std::byte, 8> index_parameters;
};

DataLayout decode_layout(Cursor in);

/// Versions 1 and 2 are written as 3, which needs `size`.
void encode(Encoder& out, const DataLayout& layout);

}  // namespace pentad::format
