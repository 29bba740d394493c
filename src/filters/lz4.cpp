#include <lz4.h>

#include <algorithm>

#include "filters/blocks.hpp"
#include "filters/codec.hpp"

namespace pentad {

std::size_t lz4_bound(std::size_t size) {
  if (size > LZ4_MAX_INPUT_SIZE) fail(Errc::unsupported, "a block of {} bytes is too large for LZ4", size);
  return LZ4_COMPRESSBOUND(size);
}

std::size_t lz4_compress(Bytes block, std::byte* room) {
  const auto bound = static_cast<int>(lz4_bound(block.size()));
  return LZ4_compress_default(as_text(block).data(), reinterpret_cast<char*>(room), static_cast<int>(block.size()),
                              bound);
}

std::size_t lz4_decompress(Bytes stored, MutableBytes room) {
  const int size = LZ4_decompress_safe(as_text(stored).data(), reinterpret_cast<char*>(room.data()),
                                       narrow_size<int>(stored.size()), narrow_size<int>(room.size()));
  if (size < 0) fail_damaged();
  return size;
}

namespace {

std::size_t largest_block(const Filter& filter) {
  const std::size_t size = parameter_or(filter, 0, 0);
  return size == 0 ? 1024 * mib : size;
}

void configure(Filter& filter, const ChunkDescription& /*chunk*/) {
  if (largest_block(filter) > LZ4_MAX_INPUT_SIZE) {
    fail(Errc::invalid_argument, "block size {} is above {}", largest_block(filter), LZ4_MAX_INPUT_SIZE);
  }
}

std::string describe(const Filter& filter) {
  return parameter_or(filter, 0, 0) == 0 ? "" : std::to_string(filter.parameters[0]);
}

Buffer encode(Bytes chunk, const Filter& filter) {
  const std::size_t block_size = std::clamp<std::size_t>(chunk.size(), 1, largest_block(filter));
  // No block is stored larger than it was, so only the one being compressed needs room to grow.
  Buffer out(BlocksHeader::size + divide_up(chunk.size(), block_size) * BlocksHeader::block_prefix_size + chunk.size() +
             lz4_bound(block_size) - block_size);
  BlocksHeader{.total_size = chunk.size(), .block_size = static_cast<std::uint32_t>(block_size)}.store(out.data());
  std::size_t used = BlocksHeader::size;
  while (!chunk.empty()) {
    const Bytes block = take(chunk, std::min(block_size, chunk.size()));
    std::byte* body = out.data() + used + BlocksHeader::block_prefix_size;
    // A stored size equal to the block's own means that it is not compressed.
    const std::size_t size = std::min(lz4_compress(block, body), block.size());
    if (size == block.size()) copy_bytes(block, body);
    store_big_endian(out.data() + used, static_cast<std::uint32_t>(size));
    used += BlocksHeader::block_prefix_size + size;
  }
  out.resize(used);
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  const auto header = BlocksHeader::take_from(stored);
  const MutableBytes out = claim(room, header.total_size);
  if (header.block_size == 0) fail(Errc::corrupt, "block size is 0");
  for (std::size_t at = 0; at < out.size(); at += header.block_size) {
    const MutableBytes block = out.subspan(at, std::min<std::size_t>(header.block_size, out.size() - at));
    const std::uint32_t size = take_big_endian(stored);
    const Bytes body = take(stored, size);
    if (size == block.size()) {
      copy_bytes(body, block.data());
    } else if (lz4_decompress(body, block) != block.size()) {
      fail_damaged();
    }
  }
  return out;
}

}  // namespace

constinit const Codec lz4_codec = {
    .id = 32004, .name = "lz4", .configure = configure, .describe = describe, .encode = encode, .decode = decode};

Filter lz4(std::uint32_t block_size) { return lz4_codec.filter({block_size}); }

}  // namespace pentad
