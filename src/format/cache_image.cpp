#include "format/cache_image.hpp"

namespace pentad::format {

Extent decode_cache_image_message(Cursor in) {
  in.version(0, 0);
  return {.address = in.address(), .size = in.length()};
}

std::map<Address, Buffer> decode_cache_image(Cursor in) {
  in.expect_signature("MDCI");
  in.version(0, 0);
  in.skip(1 + in.widths().length);
  std::map<Address, Buffer> structures;
  for (std::uint32_t left = in.u32(); left > 0; --left) {
    // All but an entry's place and bytes is the state of the cache.
    in.skip(8);
    const std::size_t parents = in.u16();
    in.skip(4);
    const Extent place{in.address(), in.length()};
    in.skip(parents * in.widths().offset);
    structures[place.address] = Buffer::copy_of(in.bytes(place.size));
  }
  in.expect_checksum();
  return structures;
}

}  // namespace pentad::format
