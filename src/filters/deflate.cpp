#include <libdeflate.h>

#include "base/bytes.hpp"
#include "filters/codec.hpp"
#include "filters/deflate_encoders.hpp"
#include "filters/deflate_history.hpp"

namespace pentad {
namespace {

int level_of(const Filter& filter) { return checked_level(parameter(filter, 0), 0, 9); }

void configure(Filter& filter, const ChunkDescription& /*chunk*/) {
  level_of(filter);
  filter.parameters.resize(1);
}

Buffer encode(Bytes chunk, const Filter& filter) {
  DeflateHistory none;
  return encode_deflate(chunk, filter, none);
}

/// Near the end of its input, libdeflate copies matches byte by byte. Where a chunk ends in a long run, as most
/// shuffled ones do, that takes up to 50 microseconds, so a stream that costs much less to copy is given a longer end.
Buffer with_padding(Bytes stored) {
  constexpr std::size_t padding = 64;
  if (stored.size() > 128 * kib) return {};
  Buffer padded(stored.size() + padding);
  copy_bytes(stored, padded.data());
  zero_bytes(MutableBytes(padded).last(padding));
  return padded;
}

// ISA-L inflates more slowly, at nearly every size and compression ratio.
Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  thread_local const auto decompressor = own_context(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const Buffer padded = with_padding(stored);
  const Bytes in = padded.empty() ? stored : padded;
  std::size_t used = 0;
  std::size_t size = 0;
  const auto result =
      libdeflate_zlib_decompress_ex(decompressor.get(), in.data(), in.size(), room.data(), room.size(), &used, &size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
    fail(Errc::corrupt, "data is damaged, or decodes to more than {} bytes", room.size());
  if (result != LIBDEFLATE_SUCCESS || used > stored.size()) fail_damaged();
  return room.first(size);
}

}  // namespace

Buffer encode_deflate(Bytes chunk, const Filter& filter, DeflateHistory& history) {
  Buffer out(deflate_bound(chunk.size()));
  out.resize(history.encode(chunk, level_of(filter), out));
  return out;
}

constinit const Codec deflate_codec = {
    .id = 1, .name = "deflate", .configure = configure, .describe = describe_level, .encode = encode, .decode = decode};

Filter deflate(int level) { return deflate_codec.filter({static_cast<std::uint32_t>(level)}); }

}  // namespace pentad
