#include <bzlib.h>

#include <new>

#include "filters/codec.hpp"

namespace pentad {
namespace {

/// The library does not write to its input, but says so nowhere in its types.
char* raw(Bytes bytes) { return const_cast<char*>(reinterpret_cast<const char*>(bytes.data())); }

int level_of(const Filter& filter) { return checked_level(parameter_or(filter, 0, 9), 1, 9); }

void configure(Filter& filter, const ChunkDescription& /*chunk*/) { level_of(filter); }

Buffer encode(Bytes chunk, const Filter& filter) {
  // The bound in the library's manual.
  auto size = narrow_size<unsigned>(chunk.size() + divide_up(chunk.size(), 100) + 600);
  Buffer out(size);
  const int status = BZ2_bzBuffToBuffCompress(raw(out), &size, raw(chunk), static_cast<unsigned>(chunk.size()),
                                              level_of(filter), /*verbosity=*/0, /*workFactor=*/0);
  if (status == BZ_MEM_ERROR) throw std::bad_alloc();
  if (status != BZ_OK) fail(Errc::invalid_argument, "compression failed with status {}", status);
  out.resize(size);
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  auto size = saturate_size<unsigned>(room.size());
  const int status = BZ2_bzBuffToBuffDecompress(raw(room), &size, raw(stored), narrow_size<unsigned>(stored.size()),
                                                /*small=*/0, /*verbosity=*/0);
  if (status == BZ_MEM_ERROR) throw std::bad_alloc();
  if (status == BZ_OUTBUFF_FULL) fail_too_large(room);
  if (status != BZ_OK) fail_damaged();
  return room.first(size);
}

}  // namespace

constinit const Codec bzip2_codec = {
    .id = 307, .name = "bzip2", .configure = configure, .describe = describe_level, .encode = encode, .decode = decode};

Filter bzip2(int level) { return bzip2_codec.filter({static_cast<std::uint32_t>(level)}); }

}  // namespace pentad
