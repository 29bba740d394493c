#include "format/external_message.hpp"

#include "base/arithmetic.hpp"

namespace pentad::format {
namespace {

/// No system opens a longer path.
constexpr std::size_t longest_name = 4096;
/// The heap starts with an empty name.
constexpr std::size_t first_name = 8;

std::size_t footprint_of(const ExternalSegment& segment) { return round_up(segment.file.size() + 1, 8); }

std::size_t decode_count(Cursor& in) {
  in.version(1, 1);
  in.skip(5);
  return in.u16();
}

}  // namespace

Address decode_external_heap(Cursor in) {
  decode_count(in);
  return in.address();
}

std::vector<ExternalSegment> decode_external_segments(Cursor in, Bytes names) {
  const std::size_t count = decode_count(in);
  in.address();
  std::vector<ExternalSegment> segments;
  while (segments.size() < count) {
    Cursor heap(names, in.widths(), "heap of external file names");
    heap.skip(in.length());
    const std::string_view name = heap.c_string();
    if (name.empty() || name.size() > longest_name) heap.corrupt("a name has {} bytes", name.size());
    segments.push_back({std::string(name), in.length(), in.uint_or_all_ones(in.widths().length)});
  }
  return segments;
}

void encode_external_names(Encoder& out, std::span<const ExternalSegment> segments) {
  out.zeros(first_name);
  for (const ExternalSegment& segment : segments) {
    if (segment.file.empty() || segment.file.size() > longest_name || segment.file.find('\0') != std::string::npos) {
      fail(Errc::invalid_argument, "the name of an external file must have 1 to {} bytes, and no NUL", longest_name);
    }
    out.text(segment.file);
    out.zeros(footprint_of(segment) - segment.file.size());
  }
}

void encode_external_segments(Encoder& out, std::span<const ExternalSegment> segments, Address heap) {
  out.u8(1);
  out.zeros(3);
  out.u16(segments.size());
  out.u16(segments.size());
  out.address(heap);
  std::uint64_t name = first_name;
  for (const ExternalSegment& segment : segments) {
    out.length(name);
    out.length(segment.offset);
    out.uint_or_all_ones(segment.size, out.widths().length);
    name += footprint_of(segment);
  }
}

}  // namespace pentad::format
