#include <algorithm>

#include "base/bytes.hpp"
#include "filters/blocks.hpp"
#include "filters/codec.hpp"
#include "filters/transpose.hpp"

namespace pentad {
namespace {

using Compressor = BitshuffleCompressor;

enum Slot : std::uint8_t { major_version, minor_version, element_bytes, block_elements, compressor_code, zstd_level };

/// Bits are transposed among this many elements. Fewer, at the end of a chunk, are stored as they are.
constexpr std::size_t group = 8;

struct Settings {
  explicit Settings(const Filter& filter) : element_size(parameter(filter, element_bytes)) {
    if (element_size == 0) fail(Errc::corrupt, "element size is 0");
    const std::uint32_t code = parameter_or(filter, compressor_code, 0);
    if (code == 1 || code > 3) fail(Errc::unsupported, "compressor {} is unknown", code);
    compressor = static_cast<Compressor>(code);
    set_block(parameter_or(filter, block_elements, 0));
  }

  void set_block(std::size_t elements) {
    if (elements % group != 0) fail(Errc::corrupt, "a block of {} elements is not a multiple of {}", elements, group);
    // The default is part of the format.
    if (elements == 0) elements = std::max<std::size_t>(8 * kib / element_size / group * group, 128);
    block_size = elements * element_size;
  }

  /// How many of a chunk's bytes are in blocks.
  std::size_t blocked_size(std::size_t size) const {
    if (size % element_size != 0) fail(Errc::corrupt, "{} bytes are not whole elements of {}", size, element_size);
    return size - size % (group * element_size);
  }

  std::size_t element_size;
  std::size_t block_size = 0;
  Compressor compressor;
};

int level_of(const Filter& filter) { return checked_zstd_level(parameter_or(filter, zstd_level, 0)); }

void configure(Filter& filter, const ChunkDescription& chunk) {
  auto& parameters = filter.parameters;
  // Callers of libhdf5 give only the options, and the filter moves them up.
  if (filter.name.empty() && parameters.size() <= block_elements)
    parameters.insert(parameters.begin(), block_elements, 0);
  parameters.resize(std::max<std::size_t>(parameters.size(), block_elements));
  parameters[major_version] = 0;
  parameters[minor_version] = 4;
  parameters[element_bytes] = narrow_size<std::uint32_t>(chunk.type.size());
  if (Settings(filter).compressor == Compressor::zstd) level_of(filter);
}

std::string describe(const Filter& filter) {
  switch (parameter_or(filter, compressor_code, 0)) {
    case static_cast<std::uint32_t>(Compressor::lz4): return "lz4";
    case static_cast<std::uint32_t>(Compressor::zstd):
      return fmt::format("zstd {}", static_cast<int>(parameter_or(filter, zstd_level, 0)));
    default: return "";
  }
}

Buffer encode(Bytes chunk, const Filter& filter) {
  const Settings settings(filter);
  const bool is_lz4 = settings.compressor == Compressor::lz4;
  const bool compresses = settings.compressor != Compressor::none;
  const int level = settings.compressor == Compressor::zstd ? level_of(filter) : 0;
  Bytes blocks = take(chunk, settings.blocked_size(chunk.size()));
  const std::size_t largest = std::min(settings.block_size, blocks.size());

  Buffer out;
  std::size_t used = 0;
  if (compresses) {
    const std::size_t bound = BlocksHeader::block_prefix_size + (is_lz4 ? lz4_bound(largest) : zstd_bound(largest));
    out = Buffer(BlocksHeader::size + divide_up(blocks.size(), settings.block_size) * bound + chunk.size());
    BlocksHeader{blocks.size() + chunk.size(), narrow_size<std::uint32_t>(settings.block_size)}.store(out.data());
    used = BlocksHeader::size;
  } else {
    out = Buffer(blocks.size() + chunk.size());
  }

  Buffer scratch(2 * largest);
  while (!blocks.empty()) {
    const Bytes block = take(blocks, std::min(largest, blocks.size()));
    const MutableBytes planes(compresses ? scratch.data() + largest : out.data() + used, block.size());
    shuffle_bits(block, settings.element_size, scratch.data(), planes.data());
    if (compresses) {
      std::byte* body = out.data() + used + BlocksHeader::block_prefix_size;
      const std::size_t size = is_lz4 ? lz4_compress(planes, body) : zstd_compress(planes, level, body);
      store_big_endian(out.data() + used, narrow_size<std::uint32_t>(size));
      used += BlocksHeader::block_prefix_size + size;
    } else {
      used += block.size();
    }
  }
  copy_bytes(chunk, out.data() + used);
  out.resize(used + chunk.size());
  return out;
}

Bytes decode(Bytes stored, const Filter& filter, MutableBytes room) {
  Settings settings(filter);
  std::uint64_t total_size = stored.size();
  if (settings.compressor != Compressor::none) {
    const auto header = BlocksHeader::take_from(stored);
    total_size = header.total_size;
    settings.set_block(header.block_size / settings.element_size);
  }
  const MutableBytes out = claim(room, total_size);
  const std::size_t blocked_size = settings.blocked_size(out.size());
  const std::size_t largest = std::min(settings.block_size, blocked_size);

  Buffer scratch(2 * largest);
  for (std::size_t at = 0; at < blocked_size; at += largest) {
    const MutableBytes inflated(scratch.data() + largest, std::min(largest, blocked_size - at));
    Bytes planes = inflated;
    if (settings.compressor == Compressor::none) {
      planes = take(stored, planes.size());
    } else {
      const std::uint32_t size = take_big_endian(stored);
      const auto decompress = settings.compressor == Compressor::lz4 ? lz4_decompress : zstd_decompress;
      if (decompress(take(stored, size), inflated) != inflated.size()) fail_damaged();
    }
    unshuffle_bits(planes, settings.element_size, scratch.data(), out.data() + at);
  }
  copy_bytes(take(stored, out.size() - blocked_size), out.data() + blocked_size);
  return out;
}

}  // namespace

constinit const Codec bitshuffle_codec = {.id = 32008,
                                          .name = "bitshuffle",
                                          .configure = configure,
                                          .describe = describe,
                                          .encode = encode,
                                          .decode = decode};

Filter bitshuffle(const BitshuffleOptions& options) {
  Filter filter =
      bitshuffle_codec.filter({0, 0, 0, options.block_size, static_cast<std::uint32_t>(options.compressor)});
  if (options.compressor == Compressor::zstd) filter.parameters.push_back(static_cast<std::uint32_t>(options.level));
  return filter;
}

}  // namespace pentad
