#include <blosc.h>

#include <algorithm>
#include <cstdio>

#include "filters/codec.hpp"

// What the static Blosc has in place of `stderr`; see cmake/Dependencies.cmake.
[[gnu::visibility("hidden")]] std::FILE* pentad_blosc_stderr = stderr;

namespace pentad {
namespace {

enum Slot : std::uint8_t { filter_version, format_version, element_size, chunk_size, level, shuffle_mode, compressor };

struct Settings {
  int level;
  int shuffle;
  const char* compressor;
};

Settings settings_of(const Filter& filter) {
  const std::uint32_t shuffle = parameter_or(filter, shuffle_mode, BLOSC_SHUFFLE);
  if (shuffle > BLOSC_BITSHUFFLE) fail(Errc::invalid_argument, "there is no shuffle mode {}", shuffle);
  const auto code = static_cast<int>(parameter_or(filter, compressor, BLOSC_BLOSCLZ));
  const char* name = nullptr;
  if (blosc_compcode_to_compname(code, &name) < 0) {
    fail(Errc::unsupported, "compressor {} is not one of this c-blosc's: {}", code, blosc_list_compressors());
  }
  return {checked_level(parameter_or(filter, level, 5), 0, 9), static_cast<int>(shuffle), name};
}

void configure(Filter& filter, const ChunkDescription& chunk) {
  settings_of(filter);
  const auto* array = chunk.type.as<ArrayType>();
  const std::size_t size = array != nullptr ? array->element.size() : chunk.type.size();
  auto& parameters = filter.parameters;
  parameters.resize(std::max<std::size_t>(parameters.size(), level));
  parameters[filter_version] = 2;
  parameters[format_version] = BLOSC_VERSION_FORMAT;
  parameters[element_size] = size <= BLOSC_MAX_TYPESIZE ? static_cast<std::uint32_t>(size) : 1;
  parameters[chunk_size] = chunk_size_parameter(chunk);
}

std::string describe(const Filter& filter) {
  const char* name = nullptr;
  blosc_compcode_to_compname(static_cast<int>(parameter_or(filter, compressor, BLOSC_BLOSCLZ)), &name);
  const std::uint32_t shuffle = parameter_or(filter, shuffle_mode, BLOSC_SHUFFLE);
  return fmt::format("{} {}{}", name != nullptr ? name : "unknown", parameter_or(filter, level, 5),
                     shuffle == BLOSC_NOSHUFFLE ? ""
                     : shuffle == BLOSC_SHUFFLE ? ", shuffle"
                                                : ", bitshuffle");
}

Buffer encode(Bytes chunk, const Filter& filter) {
  const Settings settings = settings_of(filter);
  const std::size_t size = parameter(filter, element_size);
  if (size == 0 || size > BLOSC_MAX_TYPESIZE) fail(Errc::corrupt, "element size {} is not from 1 to 255", size);
  Buffer out(narrow_size<int>(chunk.size() + BLOSC_MAX_OVERHEAD));
  const int written = blosc_compress_ctx(settings.level, settings.shuffle, size, chunk.size(), chunk.data(), out.data(),
                                         out.size(), settings.compressor, /*blocksize=*/0, /*numinternalthreads=*/1);
  if (written <= 0) fail(Errc::invalid_argument, "compression failed with status {}", written);
  if (filter.optional && std::cmp_greater(written, chunk.size())) return {};
  out.resize(written);
  return out;
}

Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  if (stored.size() < BLOSC_MIN_HEADER_LENGTH) fail_damaged();
  // The library takes the length of its input from the header.
  std::size_t size = 0;
  std::size_t stored_size = 0;
  std::size_t block_size = 0;
  blosc_cbuffer_sizes(stored.data(), &size, &stored_size, &block_size);
  if (stored_size > stored.size() || blosc_cbuffer_validate(stored.data(), stored_size, &size) != 0) fail_damaged();
  const MutableBytes out = claim(room, size);
  // Given no more room than this, it refuses a larger block size before it allocates for one.
  const int decoded = blosc_decompress_ctx(stored.data(), out.data(), out.size(), /*numinternalthreads=*/1);
  if (std::cmp_not_equal(decoded, out.size())) fail_damaged();
  return out;
}

}  // namespace

constinit const Codec blosc_codec = {
    .id = 32001, .name = "blosc", .configure = configure, .describe = describe, .encode = encode, .decode = decode};

Filter blosc(const BloscOptions& options) {
  return blosc_codec.filter({0, 0, 0, 0, static_cast<std::uint32_t>(options.level),
                             static_cast<std::uint32_t>(options.shuffle),
                             static_cast<std::uint32_t>(options.compressor)});
}

}  // namespace pentad
