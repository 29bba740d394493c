#pragma once

#include <cstdint>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/cursor.hpp"
#include "base/encoder.hpp"

// Format specification III.E, "Global Heap".
namespace pentad::format {

struct GlobalHeapId {
  /// Zero where there is no object.
  Address collection = 0;
  std::uint32_t index = 0;
};

inline GlobalHeapId decode_global_heap_id(Cursor& in) { return {.collection = in.address(), .index = in.u32()}; }
inline void encode(Encoder& out, GlobalHeapId id) {
  out.address(id.collection);
  out.u32(id.index);
}

inline constexpr std::size_t smallest_collection = 4096;
inline constexpr std::size_t most_collection_objects = 0xffff;

/// A collection and each of its objects begin with a header of this size.
constexpr std::size_t heap_header_size(Widths widths) { return round_up(8 + widths.length, 8); }
constexpr std::uint64_t heap_object_footprint(std::uint64_t size, Widths widths) {
  return heap_header_size(widths) + round_up(size, 8);
}

std::uint64_t decode_collection_size(Cursor in);

/// The objects by index. Those that do not exist have null data.
std::vector<Bytes> decode_collection(Cursor in);

void encode_collection_header(Encoder& out, std::uint64_t size);
/// Object 0 is the free space, and its size includes its header.
void encode_heap_object_header(Encoder& out, std::size_t index, std::uint64_t size);

}  // namespace pentad::format
