#include "filters/codec.hpp"
#include "filters/transpose.hpp"

namespace pentad {
namespace {

std::size_t element_size(const Filter& filter) {
  const std::size_t size = parameter(filter, 0);
  if (size == 0) fail(Errc::corrupt, "element size is 0");
  return size;
}

void configure(Filter& filter, const ChunkDescription& chunk) {
  filter.parameters = {narrow_size<std::uint32_t>(chunk.type.size())};
}

Buffer encode(Bytes chunk, const Filter& filter) {
  Buffer out(chunk.size());
  shuffle_bytes(chunk, element_size(filter), out.data());
  return out;
}

Bytes decode(Bytes stored, const Filter& filter, MutableBytes room) {
  const MutableBytes out = claim(room, stored.size());
  unshuffle_bytes(stored, element_size(filter), out.data());
  return out;
}

}  // namespace

constinit const Codec shuffle_codec = {
    .id = 2, .name = "shuffle", .fixed_growth = 0, .configure = configure, .encode = encode, .decode = decode};

Filter shuffle() { return shuffle_codec.filter(); }

}  // namespace pentad
