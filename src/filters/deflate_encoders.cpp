#include "filters/deflate_encoders.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <array>
#include <cstdint>
#include <memory>
#include <new>

#include "base/bytes.hpp"
#include "filters/codec.hpp"

namespace pentad {
namespace {

constexpr std::size_t level_count = 10;

/// Not all of the libraries say in their types that they leave the input alone.
std::uint8_t* raw(Bytes bytes) {
  return const_cast<std::uint8_t*>(reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

void require_success(bool succeeded) {
  if (!succeeded) fail(Errc::invalid_argument, "compression failed");
}

// ISA-L 2.30 returns with the upper halves of the vector registers in use. Until they are cleared, SSE code on that
// thread is slow: zlib takes three times as long.
#ifdef __x86_64__
[[gnu::noinline]] void clean_vector_registers() {
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
}
#else
void clean_vector_registers() {}
#endif

struct ZlibStream : z_stream {
  explicit ZlibStream(int level) : z_stream{} {
    if (deflateInit(this, level) != Z_OK) throw std::bad_alloc();
  }
  ZlibStream(const ZlibStream&) = delete;
  ZlibStream& operator=(const ZlibStream&) = delete;
  ~ZlibStream() { deflateEnd(this); }
};

struct IsalState {
  isal_zstream stream;
  /// Room for 8 Ki symbols, which sets the length of a block. Longer ones blur the planes of a shuffled chunk.
  std::array<std::uint8_t, ISAL_DEF_LVL2_REQ + 8 * kib * ISAL_DEF_LVL2_TOKEN_SIZE> memory;
};

}  // namespace

// Stored blocks cost 5 bytes each, and none of the libraries makes them shorter than 4 KiB.
std::size_t deflate_bound(std::size_t size) noexcept { return size + size / 512 + kib; }

std::size_t deflate_with_zlib(Bytes data, int level, MutableBytes room, Bytes history) {
  thread_local std::array<std::unique_ptr<ZlibStream>, level_count> streams;
  if (!streams[level]) streams[level] = std::make_unique<ZlibStream>(level);
  z_stream& stream = *streams[level];
  deflateReset(&stream);
  if (!history.empty()) deflateSetDictionary(&stream, raw(history), static_cast<uInt>(history.size()));
  stream.next_in = raw(data);
  stream.avail_in = static_cast<uInt>(data.size());
  stream.next_out = raw(room);
  stream.avail_out = saturate_size<uInt>(room.size());
  require_success(::deflate(&stream, Z_FINISH) == Z_STREAM_END);
  return stream.total_out;
}

std::size_t deflate_with_libdeflate(Bytes data, int level, MutableBytes room) {
  thread_local std::array<std::shared_ptr<libdeflate_compressor>, level_count> compressors;
  auto& compressor = compressors[level];
  if (!compressor) compressor = own_context(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  const std::size_t size =
      libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), room.data(), room.size());
  require_success(size > 0);
  return size;
}

std::size_t deflate_with_isal(Bytes data, MutableBytes room) {
  thread_local const auto state = std::make_unique<IsalState>();
  isal_zstream& stream = state->stream;
  isal_deflate_stateless_init(&stream);
  // Level 1 is no faster, and level 3 is slower without being steadily smaller.
  stream.level = 2;
  stream.level_buf = state->memory.data();
  stream.level_buf_size = sizeof state->memory;
  stream.end_of_stream = 1;
  stream.next_in = raw(data);
  stream.avail_in = static_cast<std::uint32_t>(data.size());
  // The zlib wrapper is added here, since libdeflate's checksum is much faster than ISA-L's.
  constexpr std::array header{std::byte{0x78}, std::byte{0x5e}};
  constexpr std::size_t wrapper_size = header.size() + sizeof(std::uint32_t);
  copy_bytes(header, room.data());
  stream.next_out = raw(room.subspan(header.size()));
  stream.avail_out = saturate_size<std::uint32_t>(room.size() - wrapper_size);
  const int status = isal_deflate_stateless(&stream);
  clean_vector_registers();
  require_success(status == COMP_OK);
  store_unaligned(&room[header.size() + stream.total_out],
                  __builtin_bswap32(libdeflate_adler32(1, data.data(), data.size())));
  return stream.total_out + wrapper_size;
}

}  // namespace pentad
