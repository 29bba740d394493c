// Feeds one decoder at a time, with no file or checksum in the way.
#include "fuzz/decoders.hpp"

#include <cstddef>
#include <cstdlib>

#include "convert/conversion.hpp"
#include "filters/pipeline.hpp"
#include "format/attribute_message.hpp"
#include "format/dataspace_message.hpp"
#include "format/datatype_message.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"
#include "format/layout_message.hpp"
#include "format/link_message.hpp"
#include "format/selection_encoding.hpp"
#include "format/virtual_sources.hpp"

namespace pentad {
namespace {

/// The input doubles as an element of the type that it describes.
void use_type(Cursor in) {
  const Datatype type = format::decode_datatype(in);
  if (to_string(type).empty()) std::abort();
  const Datatype native = type.native();
  if (!type.is_plain() || type.size() > in.remaining() || native.size() > mib) return;
  Buffer converted(native.size());
  Conversion(type, native, Misfit::clamp).run({in.rest().data(), 0}, {converted.data(), 0}, 1);
}

void decode_chunk(Cursor in) {
  const Pipeline pipeline(format::decode_filters(in.take(in.u16())));
  Buffer out(in.u16() + 1U);
  pipeline.decode(in.rest(), 0, out);
}

void decode(unsigned kind, Cursor in) {
  if (kind == chunk_input) return decode_chunk(in);
  if (kind == selection_input) format::decode_selection(in);
  if (kind == virtual_sources_input) format::decode_virtual_sources(in);
  switch (static_cast<format::MessageType>(kind)) {
    case format::MessageType::datatype: use_type(in); break;
    case format::MessageType::dataspace: format::decode_dataspace(in); break;
    case format::MessageType::fill_value: format::decode_fill_value(in); break;
    case format::MessageType::layout: format::decode_layout(in); break;
    case format::MessageType::link: format::decode_link(in); break;
    case format::MessageType::attribute: format::decode_attribute(in); break;
    default: break;
  }
}

}  // namespace
}  // namespace pentad

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const pentad::Widths widths{std::size_t{16} >> (data[1] & 3), std::size_t{16} >> (data[1] >> 2 & 3)};
  try {
    pentad::decode(data[0], {std::as_bytes(std::span(data, size)).subspan(2), widths, "input"});
  } catch (const pentad::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is the right answer to most inputs.
  }
  return 0;
}
