#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

#include "base/bytes.hpp"
#include "filters/bit_stream.hpp"
#include "filters/codec.hpp"
#include "model/type_forms.hpp"

namespace pentad {
namespace {

enum Slot : std::uint8_t {
  method,
  factor,
  element_count,
  is_floating,
  element_size,
  is_signed,
  is_big_endian,
  has_fill,
  fill_low,
  fill_high,
  slot_count = 20,
};

/// No library implements the method 1, which scales by a power of two.
enum Method : std::uint8_t { decimal = 0, integer = 2 };

/// A chunk starts with the width of its codes, the size of its origin, and the origin, padded to this size.
constexpr std::size_t header_size = 21;
constexpr std::size_t origin_size_at = 4;
constexpr std::size_t origin_at = 5;

/// Elements become codes in batches of this many, so that those loops are vectorised.
constexpr std::size_t batch_size = 512;

/// In units of the last decimal place: one half, and some room for the rounding of the decoder's arithmetic.
constexpr double tolerance = 0.6;

/// A dataset's elements. Each is stored as a code for its distance from the chunk's origin, except that a code of all
/// ones stands for the fill value.
template <class T, class Word>
struct Elements {
  static constexpr unsigned full_width = 8 * sizeof(T);

  explicit Elements(const Filter& filter)
      : count(parameter(filter, element_count)),
        factor(static_cast<int>(parameter(filter, Slot::factor))),
        big_endian(parameter(filter, is_big_endian) != 0),
        has_fill(parameter(filter, Slot::has_fill) != 0),
        fill(from_word(std::uint64_t{parameter(filter, fill_high)} << 32 | parameter(filter, fill_low))) {
    if constexpr (std::floating_point<T>) scale = std::pow(T{10}, static_cast<T>(factor));
  }

  static T from_word(std::uint64_t word) noexcept { return std::bit_cast<T>(static_cast<Word>(word)); }

  T load(const std::byte* data, std::size_t index) const noexcept {
    return std::bit_cast<T>(swap_if(big_endian, load_unaligned<Word>(data + index * sizeof(T))));
  }

  void store(std::byte* data, std::size_t index, T value) const noexcept {
    store_unaligned(data + index * sizeof(T), swap_if(big_endian, std::bit_cast<Word>(value)));
  }

  /// libhdf5 also takes floats within a whole unit for the fill value, which moves them further than was asked.
  bool is_fill(T value) const noexcept { return has_fill & (std::bit_cast<Word>(value) == std::bit_cast<Word>(fill)); }

  T value_of(std::uint64_t code, T origin) const noexcept {
    if constexpr (std::floating_point<T>) {
      return static_cast<T>(static_cast<std::make_signed_t<Word>>(code)) / scale + origin;
    } else {
      return from_word(code + static_cast<Word>(origin));
    }
  }

  /// Whether the caller asked for all bits, in which case chunks are stored with no header.
  bool is_verbatim() const noexcept { return std::integral<T> && std::cmp_equal(factor, full_width); }

  std::size_t count;
  int factor;
  bool big_endian;
  bool has_fill;
  T fill;
  T scale = 1;
};

/// Calls `action` with the `Elements` that the parameters describe.
template <class Action>
void with_elements(const Filter& filter, const Action& action) {
  const std::uint32_t size = parameter(filter, element_size);
  if (parameter(filter, is_floating) != 0) {
    if (parameter(filter, method) != decimal) fail(Errc::unsupported, "floats can be scaled only by decimal places");
    if (size == sizeof(float)) return action(Elements<float, std::uint32_t>(filter));
    if (size == sizeof(double)) return action(Elements<double, std::uint64_t>(filter));
  } else {
    if (parameter(filter, method) != integer) fail(Errc::corrupt, "integers have no decimal places to keep");
    const auto bits = static_cast<int>(parameter(filter, factor));
    if (std::cmp_greater(bits, 8 * size)) fail(Errc::corrupt, "{} bits are more than the type has", bits);
    const bool is_word = with_unsigned(size, [&]<class Word>(Word) {
      parameter(filter, is_signed) != 0 ? action(Elements<std::make_signed_t<Word>, Word>(filter))
                                        : action(Elements<Word, Word>(filter));
    });
    if (is_word) return;
  }
  fail(Errc::corrupt, "cannot scale numbers of {} bytes", size);
}

/// The lowest and highest value besides the fill value, or zeros if there is none.
template <class T, class Word>
std::pair<T, T> range_of(const Elements<T, Word> elements, const std::byte* data) {
  using Limits = std::numeric_limits<T>;
  T lowest = Limits::max();
  T highest = Limits::lowest();
  for (std::size_t i = 0; i < elements.count; ++i) {
    const T value = elements.load(data, i);
    const bool is_fill = elements.is_fill(value);
    lowest = std::min(lowest, is_fill ? Limits::max() : value);
    highest = std::max(highest, is_fill ? Limits::lowest() : value);
  }
  return lowest <= highest ? std::pair(lowest, highest) : std::pair<T, T>();
}

Buffer start_chunk(unsigned width, std::uint64_t origin, std::size_t body_size) {
  Buffer out(header_size + body_size + BitWriter::slack);
  out.resize(header_size + body_size);
  zero_bytes({out.data(), header_size});
  store_unaligned<std::uint32_t>(out.data(), width);
  out.data()[origin_size_at] = std::byte{sizeof origin};
  store_unaligned(out.data() + origin_at, origin);
  return out;
}

/// Packs the codes that `code_of` gives. Returns nothing if they would be no narrower than the elements, or if it gives
/// one above `highest_code`.
template <class T, class Word, class CodeOf>
Buffer pack(const Elements<T, Word> elements, const std::byte* data, std::uint64_t origin, std::uint64_t highest_code,
            const CodeOf& code_of) {
  if (highest_code >> (elements.full_width - 1) != 0) return {};
  auto width = static_cast<unsigned>(std::bit_width(highest_code + (elements.has_fill ? 1 : 0)));
  // Where libhdf5 would cut off the bits that do not fit, the header lets us widen the codes.
  if (std::integral<T> && std::cmp_less(width, elements.factor)) width = elements.factor;
  if (width >= elements.full_width) return {};

  Buffer out = start_chunk(width, origin, BitWriter::stored_size(std::uint64_t{width} * elements.count));
  BitWriter writer(out.data() + header_size);
  const auto fill_code = static_cast<Word>((std::uint64_t{1} << width) - 1);
  std::array<Word, batch_size> codes;
  for (std::size_t first = 0; first < elements.count; first += batch_size) {
    const std::size_t count = std::min(batch_size, elements.count - first);
    for (std::size_t i = 0; i < count; ++i) {
      const T value = elements.load(data, first + i);
      const auto code = code_of(value);
      if (std::floating_point<T> && code > highest_code && !elements.is_fill(value)) return {};
      codes[i] = elements.is_fill(value) ? fill_code : static_cast<Word>(code);
    }
    if (width > 0) writer.write_all(count, width, [&](std::size_t i) { return codes[i]; });
  }
  return out;
}

template <std::integral T, class Word>
Buffer encode_scaled(const Elements<T, Word>& elements, const std::byte* data) {
  const auto [lowest, highest] = range_of(elements, data);
  const auto code_of = [origin = static_cast<Word>(lowest)](T value) -> Word {
    return static_cast<Word>(value) - origin;
  };
  return pack(elements, data, static_cast<std::uint64_t>(lowest), code_of(highest), code_of);
}

template <std::floating_point T, class Word>
Buffer encode_scaled(const Elements<T, Word>& elements, const std::byte* data) {
  const auto [lowest, highest] = range_of(elements, data);
  const double scale = elements.scale;
  // An origin on the decimal grid keeps errors from adding up when a chunk is rewritten with another lowest value.
  const double origin_units = std::round(lowest * scale);
  const auto origin = static_cast<T>(origin_units / scale);
  const auto code_of = [elements, scale, origin_units, origin](T value) {
    constexpr auto unfit = std::numeric_limits<std::uint64_t>::max();
    const double units = value * scale - origin_units + 0.5;
    // Both tests fail for NaN.
    if (std::isnan(units) || units < 0 || units >= 0x1p53) return unfit;
    const auto code = static_cast<std::uint64_t>(static_cast<std::int64_t>(units));
    return std::abs(double{elements.value_of(code, origin)} - value) * scale <= tolerance ? code : unfit;
  };
  return pack(elements, data, std::bit_cast<Word>(origin), code_of(highest), code_of);
}

/// Chunks of full width hold the elements themselves, little-endian.
template <class T, class Word>
void copy_unscaled(const Elements<T, Word>& elements, const std::byte* from, std::byte* to) {
  for (std::size_t i = 0; i < elements.count; ++i) store_unaligned(to + i * sizeof(T), elements.load(from, i));
}

Buffer encode(Bytes chunk, const Filter& filter) {
  Buffer out;
  with_elements(filter, [&]<class T, class Word>(const Elements<T, Word>& elements) {
    if (elements.count * sizeof(T) != chunk.size())
      fail(Errc::corrupt, "the parameters are for chunks of another size");
    out = elements.is_verbatim() ? Buffer::copy_of(chunk) : encode_scaled(elements, chunk.data());
    if (!out.empty() || filter.optional) return;
    out = start_chunk(elements.full_width, 0, chunk.size());
    copy_unscaled(elements, chunk.data(), out.data() + header_size);
  });
  return out;
}

template <class T, class Word>
Bytes decode_scaled(const Elements<T, Word> elements, Bytes stored, MutableBytes room) {
  const MutableBytes out = claim(room, elements.count * sizeof(T));
  const std::byte* header = take(stored, header_size).data();
  const auto width = load_unaligned<std::uint32_t>(header);
  if (width > elements.full_width) fail(Errc::corrupt, "codes of {} bits are wider than the type", width);
  if (width == elements.full_width) {
    copy_unscaled(elements, take(stored, out.size()).data(), out.data());
    return out;
  }
  const auto origin_size = std::min(std::to_integer<std::size_t>(header[origin_size_at]), sizeof(std::uint64_t));
  const T origin = elements.from_word(load_uint(header + origin_at, origin_size));
  // Without a fill value, this matches no code.
  const auto fill_code = static_cast<Word>((elements.has_fill ? std::uint64_t{1} << width : 0) - 1);
  BitReader reader(stored, std::uint64_t{width} * elements.count);
  std::array<Word, batch_size> codes = {};
  for (std::size_t first = 0; first < elements.count; first += batch_size) {
    const std::size_t count = std::min(batch_size, elements.count - first);
    if (width > 0) reader.read_all(count, width, [&](std::size_t i, Word code) { codes[i] = code; });
    for (std::size_t i = 0; i < count; ++i) {
      const T value = elements.value_of(codes[i], origin);
      elements.store(out.data(), first + i, codes[i] == fill_code ? elements.fill : value);
    }
  }
  return out;
}

Bytes decode(Bytes stored, const Filter& filter, MutableBytes room) {
  with_elements(filter, [&](const auto& elements) {
    if (!elements.is_verbatim()) stored = decode_scaled(elements, stored, room);
  });
  return stored;
}

void configure(Filter& filter, const ChunkDescription& chunk) {
  const Datatype& type = chunk.type;
  const auto* whole = type.as<IntegerType>();
  // The filter computes with the machine's own floats.
  const bool is_float = is_ieee(type) && (type.size() == sizeof(float) || type.size() == sizeof(double));
  if (whole == nullptr && !is_float) fail(Errc::invalid_argument, "cannot scale {}", to_string(type));
  if (is_float && parameter(filter, method) == integer) {
    fail(Errc::invalid_argument, "floats need a number of decimal places to keep");
  }

  const bool big_endian = number_bits(type)->order == ByteOrder::big;
  std::uint64_t fill = 0;
  if (!chunk.fill.empty()) {
    with_unsigned(chunk.fill.size(),
                  [&]<class Word>(Word) { fill = swap_if(big_endian, load_unaligned<Word>(chunk.fill.data())); });
  }
  filter.parameters = {parameter(filter, method),
                       parameter(filter, factor),
                       narrow_size<std::uint32_t>(chunk.shape.elements()),
                       is_float,
                       narrow_size<std::uint32_t>(type.size()),
                       whole != nullptr && whole->is_signed,
                       big_endian,
                       true,
                       static_cast<std::uint32_t>(fill),
                       static_cast<std::uint32_t>(fill >> 32)};
  filter.parameters.resize(slot_count);
  with_elements(filter, [](const auto& elements) {
    if (!std::isnormal(elements.scale))
      fail(Errc::invalid_argument, "{} decimal places are out of range", elements.factor);
  });
}

std::string describe(const Filter& filter) {
  const auto amount = static_cast<int>(parameter_or(filter, factor, 0));
  if (parameter_or(filter, method, integer) == decimal) return fmt::format("{} decimals", amount);
  return amount > 0 ? fmt::format("{} bits", amount) : "";
}

}  // namespace

constinit const Codec scale_offset_codec = {.id = 6,
                                            .name = "scaleoffset",
                                            .must_be_first = true,
                                            .configure = configure,
                                            .describe = describe,
                                            .encode = encode,
                                            .decode = decode};

Filter scale_offset(unsigned bits) { return scale_offset_codec.filter({integer, bits}); }

Filter scale_offset_decimal(int digits) {
  return scale_offset_codec.filter({decimal, static_cast<std::uint32_t>(digits)});
}

}  // namespace pentad
