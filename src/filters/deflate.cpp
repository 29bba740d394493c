#include <libdeflate.h>

#include <array>
#include <memory>
#include <new>

#include "filters/codec.hpp"

namespace pentad {
namespace {

int level_of(const Filter& filter) { return checked_level(parameter(filter, 0), 0, 9); }

void configure(Filter& filter, const ChunkDescription& /*chunk*/) {
  level_of(filter);
  filter.parameters.resize(1);
}

Buffer encode(Bytes chunk, const Filter& filter) {
  const int level = level_of(filter);
  thread_local std::array<std::shared_ptr<libdeflate_compressor>, 10> compressors;
  auto& compressor = compressors[level];
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Buffer out(libdeflate_zlib_compress_bound(compressor.get(), chunk.size()));
  out.resize(libdeflate_zlib_compress(compressor.get(), chunk.data(), chunk.size(), out.data(), out.size()));
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  thread_local const std::shared_ptr<libdeflate_decompressor> decompressor(libdeflate_alloc_decompressor(),
                                                                           libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::size_t size = 0;
  const auto result =
      libdeflate_zlib_decompress(decompressor.get(), stored.data(), stored.size(), room.data(), room.size(), &size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) fail_too_large(room);
  if (result != LIBDEFLATE_SUCCESS) fail(Errc::corrupt, "data is damaged or ends early");
  return room.first(size);
}

}  // namespace

constinit const Codec deflate_codec = {
    .id = 1, .name = "deflate", .configure = configure, .describe = describe_level, .encode = encode, .decode = decode};

Filter deflate(int level) { return deflate_codec.filter({static_cast<std::uint32_t>(level)}); }

}  // namespace pentad
