#pragma once

#include <span>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/options.hpp"

// Format specification IV.A.2.h, "The External Data Files Message". The files' names are in a local heap.
namespace pentad::format {

Address decode_external_heap(Cursor in);
/// `names` is the data of that heap.
std::vector<ExternalSegment> decode_external_segments(Cursor in, Bytes names);

void encode_external_names(Encoder& out, std::span<const ExternalSegment> segments);
void encode_external_segments(Encoder& out, std::span<const ExternalSegment> segments, Address heap);

}  // namespace pentad::format
