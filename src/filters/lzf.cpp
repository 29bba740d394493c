#include <lzf.h>

#include <array>
#include <cstring>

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

/// A stream is a series of items. A first byte below 32 counts literal bytes, less one. Any other starts a match: three
/// bits of length less two, which a further byte adds to if all are set, and thirteen of distance less one.
struct Item {
  explicit Item(const std::byte* in) {
    const auto byte = [in](std::size_t index) { return std::to_integer<std::size_t>(in[index]); };
    const std::size_t code = byte(0) >> 5;
    is_literal = code == 0;
    size = is_literal ? byte(0) + 2 : 2 + (code == 7 ? 1 : 0);
    length = is_literal ? byte(0) + 1 : code + 2 + (code == 7 ? byte(1) : 0);
    distance = is_literal ? 0 : ((byte(0) & 31) << 8 | byte(size - 1)) + 1;
  }

  bool is_literal;
  /// In the stream, and decoded.
  std::size_t size;
  std::size_t length;
  std::size_t distance;
};

constexpr std::size_t stride = 16;
constexpr std::size_t longest_item = 33;
constexpr std::size_t longest_match = 264;

template <std::size_t Count>
void repeat_bytes(std::byte* out, std::size_t distance) {
  for (std::size_t i = 0; i < Count; ++i) out[i] = *(out + i - distance);
}

/// May write up to twice `stride` bytes too many.
void copy_match(std::byte* out, std::size_t distance, std::size_t length) {
  // Short matches come in quick succession, and a wide load would wait for the narrow stores of those just before.
  if (length <= 8) {
    repeat_bytes<4>(out, distance);
    if (length > 4) repeat_bytes<4>(out + 4, distance);
    return;
  }
  std::size_t done = 0;
  if (distance < stride) {
    repeat_bytes<stride>(out, distance);
    if (length <= stride) return;
    done = stride;
    // Once a pattern has been repeated, it can be taken from further back.
    distance *= divide_up(stride, distance);
  }
  do {
    std::memcpy(out + done, out + done - distance, stride);
  } while ((done += stride) < length);
}

/// liblzf copies every byte by itself, which takes up to five times as long.
Bytes decode(Bytes stored, const Filter& /*filter*/, MutableBytes room) {
  const std::byte* in = stored.data();
  const std::byte* const in_end = in + stored.size();
  std::byte* out = room.data();
  const auto made = [&] { return static_cast<std::size_t>(out - room.data()); };

  while (std::cmp_greater_equal(in_end - in, longest_item) && room.size() - made() >= longest_match + 2 * stride) {
    const Item item(in);
    if (item.distance > made()) fail_damaged();
    if (item.is_literal) {
      std::memcpy(out, in + 1, 2 * stride);
    } else {
      copy_match(out, item.distance, item.length);
    }
    in += item.size;
    out += item.length;
  }

  while (in != in_end) {
    std::array<std::byte, 3> head{};
    std::copy(in, in + std::min<std::ptrdiff_t>(in_end - in, head.size()), head.begin());
    const Item item(head.data());
    if (std::cmp_greater(item.size, in_end - in) || item.distance > made()) fail_damaged();
    if (item.length > room.size() - made()) fail_too_large(room);
    const std::byte* from = item.is_literal ? in + 1 : out - item.distance;
    for (std::size_t i = 0; i < item.length; ++i) *out++ = from[i];
    in += item.size;
  }
  if (made() == 0) fail_damaged();
  return room.first(made());
}

}  // namespace

constinit const Codec lzf_codec = {
    .id = 32000, .name = "lzf", .configure = configure, .encode = encode, .decode = decode};

Filter lzf() { return lzf_codec.filter(); }

}  // namespace pentad
