#include <zstd.h>
#include <zstd_errors.h>

#include <new>

#include "filters/blocks.hpp"
#include "filters/codec.hpp"

namespace pentad {

int checked_zstd_level(std::uint32_t stored) { return checked_level(stored, ZSTD_minCLevel(), ZSTD_maxCLevel()); }

std::size_t zstd_bound(std::size_t size) { return ZSTD_compressBound(size); }

std::size_t zstd_compress(Bytes block, int level, std::byte* room) {
  thread_local const auto context = own_context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), room, zstd_bound(block.size()), block.data(), block.size(), level);
  // With that much room, nothing else can fail.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return size;
}

std::size_t zstd_decompress(Bytes stored, MutableBytes room) {
  // Decoding in one step uses `room` as the window, so a frame's header cannot ask for memory.
  thread_local const auto context = own_context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const std::size_t size = ZSTD_decompressDCtx(context.get(), room.data(), room.size(), stored.data(), stored.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) fail_too_large(room);
  if (ZSTD_isError(size) != 0) fail_damaged();
  return size;
}

namespace {

int level_of(const Filter& filter) { return checked_zstd_level(parameter_or(filter, 0, ZSTD_CLEVEL_DEFAULT)); }

void configure(Filter& filter, const ChunkDescription& /*chunk*/) { level_of(filter); }

Buffer encode(Bytes chunk, const Filter& filter) {
  Buffer out(zstd_bound(chunk.size()));
  out.resize(zstd_compress(chunk, level_of(filter), out.data()));
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  return room.first(zstd_decompress(stored, room));
}

}  // namespace

constinit const Codec zstd_codec = {.id = 32015,
                                    .name = "zstd",
                                    .configure = configure,
                                    .describe = describe_level,
                                    .encode = encode,
                                    .decode = decode};

Filter zstd(int level) { return zstd_codec.filter({static_cast<std::uint32_t>(level)}); }

}  // namespace pentad
