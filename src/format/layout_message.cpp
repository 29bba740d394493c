#include "format/layout_message.hpp"

#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

constexpr unsigned unfiltered_edges_flag = 0x01;
constexpr unsigned filtered_single_flag = 0x02;

/// By `IndexKind`.
constexpr std::array<std::size_t, 6> parameter_sizes = {0, 0, 0, 1, 5, 6};

Layout decode_kind(Cursor& in, unsigned version) {
  const unsigned kind = in.u8();
  if (kind > static_cast<unsigned>(version < 4 ? Layout::chunked : Layout::virtual_sources)) {
    in.corrupt("unknown class {}", kind);
  }
  return static_cast<Layout>(kind);
}

/// The element's size counts as one more axis.
void decode_chunk_shape(Cursor& in, std::size_t axes, std::size_t width, DataLayout& layout) {
  if (axes < 2 || axes > max_rank + 1 || width == 0 || width > 8) in.corrupt("its chunk shape is impossible");
  for (std::size_t axis = 0; axis + 1 < axes; ++axis) {
    layout.chunk.push_back(in.uint(width));
    if (layout.chunk.back() == 0) in.corrupt("chunks have no extent on axis {}", axis);
  }
  layout.element_size = in.uint(width);
}

void decode_original(Cursor& in, DataLayout& layout) {
  const std::size_t axes = in.u8();
  layout.kind = decode_kind(in, layout.version);
  in.skip(5);
  if (layout.kind != Layout::compact) layout.address = in.address();
  if (layout.kind == Layout::chunked) {
    decode_chunk_shape(in, axes, 4, layout);
    return;
  }
  in.skip(4 * axes);
  if (layout.kind == Layout::compact) layout.compact = in.bytes(in.u32());
}

void decode_chunked(Cursor& in, DataLayout& layout) {
  if (layout.version == 3) {
    const std::size_t axes = in.u8();
    layout.address = in.address();
    decode_chunk_shape(in, axes, 4, layout);
    return;
  }
  const unsigned flags = in.u8();
  layout.unfiltered_edges = (flags & unfiltered_edges_flag) != 0;
  const std::size_t axes = in.u8();
  decode_chunk_shape(in, axes, in.u8(), layout);
  const std::size_t index = in.u8();
  if (index == 0 || index >= parameter_sizes.size()) in.corrupt("unknown chunk index {}", index);
  layout.index = static_cast<IndexKind>(index);
  layout.index_parameters.append(in.bytes(parameter_sizes[index]));
  if (layout.index == IndexKind::single_chunk && (flags & filtered_single_flag) != 0) {
    layout.size = in.length();
    layout.filter_mask = in.u32();
  }
  layout.address = in.address();
}

void encode_chunk_shape(Encoder& out, const DataLayout& layout, std::size_t width) {
  for (const std::uint64_t extent : layout.chunk) out.uint(extent, width);
  out.uint(layout.element_size, width);
}

void encode_chunked(Encoder& out, const DataLayout& layout) {
  if (layout.version <= 3) {
    out.u8(layout.chunk.rank() + 1);
    out.address(layout.address);
    encode_chunk_shape(out, layout, 4);
    return;
  }
  const bool filtered_single = layout.index == IndexKind::single_chunk && layout.size != unknown_size;
  out.u8((layout.unfiltered_edges ? unfiltered_edges_flag : 0) | (filtered_single ? filtered_single_flag : 0));
  out.u8(layout.chunk.rank() + 1);
  const std::size_t width = byte_width(std::max(std::ranges::max(layout.chunk), layout.element_size));
  out.u8(width);
  encode_chunk_shape(out, layout, width);
  out.u8(static_cast<unsigned>(layout.index));
  out.bytes(layout.index_parameters);
  if (filtered_single) {
    out.length(layout.size);
    out.u32(layout.filter_mask);
  }
  out.address(layout.address);
}

}  // namespace

DataLayout decode_layout(Cursor in) {
  DataLayout layout;
  layout.version = in.version(1, 5);
  if (layout.version < 3) {
    decode_original(in, layout);
    return layout;
  }
  layout.kind = decode_kind(in, layout.version);
  switch (layout.kind) {
    case Layout::compact: layout.compact = in.bytes(in.u16()); break;
    case Layout::contiguous:
      layout.address = in.address();
      layout.size = in.length();
      break;
    case Layout::chunked: decode_chunked(in, layout); break;
    case Layout::virtual_sources:
      layout.address = in.address();
      layout.heap_index = in.u32();
      break;
  }
  return layout;
}

void encode(Encoder& out, const DataLayout& layout) {
  out.u8(std::max<unsigned>(layout.version, 3));
  out.u8(static_cast<unsigned>(layout.kind));
  switch (layout.kind) {
    case Layout::compact:
      out.u16(layout.compact.size());
      out.bytes(layout.compact);
      break;
    case Layout::contiguous:
      out.address(layout.address);
      out.length(layout.size);
      break;
    case Layout::chunked: encode_chunked(out, layout); break;
    case Layout::virtual_sources:
      out.address(layout.address);
      out.u32(layout.heap_index);
      break;
  }
}

}  // namespace pentad::format
