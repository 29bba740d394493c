#include <lzf.h>

#include <cerrno>

#include "filters/codec.hpp"

namespace pentad {
namespace {

/// The revision of h5py's filter, which defined this one.
constexpr std::uint32_t filter_version = 4;

void configure(Filter& filter, const ChunkDescription& chunk) {
  filter.parameters = {filter_version, LZF_VERSION, chunk_size_parameter(chunk)};
}

Buffer encode(Bytes chunk, const Filter& filter) {
  // At worst, each 32 bytes take one more.
  Buffer out(filter.optional ? chunk.size() : chunk.size() + chunk.size() / 32 + 16);
  out.resize(
      lzf_compress(chunk.data(), narrow_size<unsigned>(chunk.size()), out.data(), narrow_size<unsigned>(out.size())));
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  // The library reads one byte before it looks at the length.
  if (stored.empty()) fail_damaged();
  const unsigned size = lzf_decompress(stored.data(), narrow_size<unsigned>(stored.size()), room.data(),
                                       saturate_size<unsigned>(room.size()));
  if (size == 0 && errno == E2BIG) fail_too_large(room);
  if (size == 0) fail_damaged();
  return room.first(size);
}

}  // namespace

constinit const Codec lzf_codec = {
    .id = 32000, .name = "lzf", .configure = configure, .encode = encode, .decode = decode};

Filter lzf() { return lzf_codec.filter(); }

}  // namespace pentad
