#include <libaec.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "filters/bit_stream.hpp"
#include "filters/codec.hpp"
#include "filters/transpose.hpp"
#include "model/type_forms.hpp"

// This calls libaec and not its szip wrapper, which reports success for a stream that ends early, with unset memory as
// the result.
namespace pentad {
namespace {

enum Slot : std::uint8_t { options, block_pixels, pixel_bits, line_pixels };

enum Option : std::uint8_t {
  allow_k13 = 1,
  chip = 2,
  entropy_coding = 4,
  least_significant_first = 8,
  most_significant_first = 16,
  nearest_neighbor = 32,
  no_header = 128,
};

constexpr std::size_t max_block_pixels = 32;
constexpr std::size_t max_line_blocks = 128;
constexpr std::size_t size_prefix = 4;

std::size_t block_of(const Filter& filter) {
  const std::size_t pixels = parameter(filter, block_pixels);
  if (pixels == 0 || pixels % 2 != 0 || pixels > max_block_pixels) {
    fail(Errc::corrupt, "{} pixels per block is not an even number from 2 to {}", pixels, max_block_pixels);
  }
  return pixels;
}

/// How a chunk becomes the coder's samples: pixels of 32 and 64 bits are split into planes of bytes, and each line is
/// padded to whole blocks.
struct Samples {
  Samples(const Filter& filter, std::size_t chunk_size) {
    const std::size_t block = block_of(filter);
    const std::uint32_t bits = parameter(filter, pixel_bits);
    const std::size_t pixels = parameter(filter, line_pixels);
    if (bits == 0 || (bits > 32 && bits != 64)) fail(Errc::corrupt, "pixels cannot have {} bits", bits);
    if (pixels < block || pixels > max_block_pixels * max_line_blocks)
      fail(Errc::corrupt, "lines cannot have {} pixels", pixels);
    planes = bits >= 32 ? bits / 8 : 1;
    stream.bits_per_sample = bits >= 32 ? 8 : bits;
    stream.block_size = static_cast<unsigned>(block);
    stream.rsi = static_cast<unsigned>(divide_up(pixels, block));
    stream.flags = AEC_NOT_ENFORCE | ((parameter(filter, options) & most_significant_first) != 0 ? AEC_DATA_MSB : 0) |
                   ((parameter(filter, options) & nearest_neighbor) != 0 ? AEC_DATA_PREPROCESS : 0);
    size = std::bit_ceil(divide_up(stream.bits_per_sample, 8));
    line_size = pixels * size;
    padded_line_size = round_up(pixels, block) * size;
    if (chunk_size % (planes * size) != 0) fail(Errc::corrupt, "{} bytes are not whole pixels", chunk_size);
  }

  /// Runs `coder` from `in` to `out`, and returns its status.
  int run(int (*coder)(aec_stream*), Bytes in, MutableBytes out) {
    stream.next_in = reinterpret_cast<const unsigned char*>(in.data());
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<unsigned char*>(out.data());
    stream.avail_out = out.size();
    const int status = coder(&stream);
    if (status == AEC_MEM_ERROR) throw std::bad_alloc();
    return status;
  }

  aec_stream stream = {};
  std::size_t planes;
  /// These three are in bytes.
  std::size_t size;
  std::size_t line_size;
  std::size_t padded_line_size;
};

/// The coder garbles a sample with bits above its width.
void require_narrow_samples(const Samples& samples, Bytes data) {
  if (samples.stream.bits_per_sample == 8 * samples.size) return;
  with_unsigned(samples.size, [&]<class Word>(Word) {
    Word used = 0;
    for (std::size_t at = 0; at < data.size(); at += sizeof(Word)) used |= load_unaligned<Word>(data.data() + at);
    if (swap_if((samples.stream.flags & AEC_DATA_MSB) != 0, used) >> samples.stream.bits_per_sample != 0) {
      fail(Errc::value_overflow, "a pixel has more than {} bits", samples.stream.bits_per_sample);
    }
  });
}

/// Pads with what costs least: a line's last sample if differences are coded, and otherwise zeros.
Buffer pad_lines(const Samples& samples, Bytes data) {
  Buffer padded(divide_up(data.size(), samples.line_size) * samples.padded_line_size);
  for (std::byte* line = padded.data(); !data.empty(); line += samples.padded_line_size) {
    const Bytes pixels = take(data, std::min(samples.line_size, data.size()));
    copy_bytes(pixels, line);
    for (std::size_t at = pixels.size(); at < samples.padded_line_size; ++at) {
      line[at] = (samples.stream.flags & AEC_DATA_PREPROCESS) != 0 ? line[at - samples.size] : std::byte{0};
    }
  }
  return padded;
}

Buffer encode(Bytes chunk, const Filter& filter) {
  Samples samples(filter, chunk.size());
  require_narrow_samples(samples, chunk);
  Bytes data = chunk;
  Buffer scratch;
  if (samples.planes > 1) {
    scratch = Buffer(chunk.size());
    shuffle_bytes(chunk, samples.planes, scratch.data());
    data = scratch;
  }
  if (samples.line_size != samples.padded_line_size || data.size() % samples.line_size != 0) {
    scratch = pad_lines(samples, data);
    data = scratch;
  }
  // At worst, a block of two samples takes one byte more.
  Buffer out(size_prefix + data.size() + data.size() / 2 + 16);
  store_unaligned(out.data(), narrow_size<std::uint32_t>(chunk.size()));
  const int status = samples.run(aec_buffer_encode, data, MutableBytes(out).subspan(size_prefix));
  if (status != AEC_OK) fail(Errc::invalid_argument, "compression failed with status {}", status);
  if (filter.optional && samples.stream.total_out > chunk.size()) return {};
  out.resize(size_prefix + samples.stream.total_out);
  return out;
}

Bytes decode(Bytes stored, const Filter& filter, MutableBytes room) {
  const MutableBytes out = claim(room, load_unaligned<std::uint32_t>(take(stored, size_prefix).data()));
  Samples samples(filter, out.size());
  const std::size_t padding = samples.padded_line_size - samples.line_size;
  const bool is_direct = samples.planes == 1 && padding == 0;
  Buffer scratch(is_direct ? 0 : out.size() + out.size() / samples.line_size * padding);
  const MutableBytes padded = is_direct ? out : MutableBytes(scratch);
  if (samples.run(aec_buffer_decode, stored, padded) != AEC_OK || samples.stream.avail_out != 0) fail_damaged();

  if (padding > 0) {
    std::byte* lines = samples.planes == 1 ? out.data() : scratch.data();
    for (std::size_t to = 0, from = 0; to < out.size(); to += samples.line_size, from += samples.padded_line_size) {
      std::memmove(lines + to, scratch.data() + from, std::min(samples.line_size, out.size() - to));
    }
  }
  if (samples.planes > 1) unshuffle_bytes(padded.first(out.size()), samples.planes, out.data());
  return out;
}

void configure(Filter& filter, const ChunkDescription& chunk) {
  const std::optional<Bits> bits = number_bits(chunk.type);
  const std::size_t size = chunk.type.size();
  if (!bits || bits->order == ByteOrder::vax || !std::has_single_bit(size) || size > 8) {
    fail(Errc::invalid_argument, "cannot compress {}", to_string(chunk.type));
  }
  std::size_t precision = bits->offset == 0 ? bits->precision : 8 * size;
  if (precision > 24) precision = std::bit_ceil(precision);

  const std::size_t block = block_of(filter);
  const std::uint64_t elements = chunk.shape.elements();
  if (elements < block) fail(Errc::invalid_argument, "a chunk has fewer elements than a block's {}", block);
  const std::uint64_t row = chunk.shape[chunk.shape.rank() - 1];
  const std::uint64_t line = std::min<std::uint64_t>(row < block ? elements : row, block * max_line_blocks);

  const std::uint32_t chosen = parameter(filter, options) & ~(chip | least_significant_first | most_significant_first);
  const Option order = bits->order == ByteOrder::big ? most_significant_first : least_significant_first;
  filter.parameters = {chosen | allow_k13 | no_header | order, static_cast<std::uint32_t>(block),
                       static_cast<std::uint32_t>(precision), static_cast<std::uint32_t>(line)};
}

std::string describe(const Filter& filter) {
  return fmt::format("{}, {}", (parameter_or(filter, options, 0) & nearest_neighbor) != 0 ? "nn" : "ec",
                     parameter_or(filter, block_pixels, 0));
}

}  // namespace

constinit const Codec szip_codec = {
    .id = 4, .name = "szip", .configure = configure, .describe = describe, .encode = encode, .decode = decode};

Filter szip(SzipCoding coding, unsigned pixels_per_block) {
  return szip_codec.filter({coding == SzipCoding::entropy ? entropy_coding : nearest_neighbor, pixels_per_block});
}

}  // namespace pentad
