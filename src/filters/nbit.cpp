#include <algorithm>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "filters/bit_stream.hpp"
#include "filters/codec.hpp"

namespace pentad {
namespace {

/// The parameters go on with a description of the type: a kind, a size, and what follows from the kind.
enum Slot : std::uint8_t { parameter_count, is_verbatim, element_count, type_description };
enum Kind : std::uint8_t { number = 1, array, compound, other };

constexpr std::size_t max_parameters = 4096;
constexpr unsigned max_depth = 64;

/// libhdf5 packs only these, and stores enumerations and bitfields whole.
const Bits* packed_bits(const Datatype& type) {
  if (const auto* integer = type.as<IntegerType>()) return &integer->bits;
  if (const auto* floating = type.as<FloatType>()) return &floating->bits;
  return nullptr;
}

/// Returns whether some number has bits that do not count.
bool describe_type(const Datatype& type, std::vector<std::uint32_t>& out) {
  const auto size = narrow_size<std::uint32_t>(type.size());
  if (const Bits* bits = packed_bits(type)) {
    if (bits->order == ByteOrder::vax) fail(Errc::invalid_argument, "cannot pack numbers in VAX order");
    out.insert(out.end(), {number, size, bits->order == ByteOrder::big, bits->precision, bits->offset});
    return bits->precision != 8 * type.size();
  }
  if (const auto* layout = type.as<ArrayType>()) {
    out.insert(out.end(), {array, size});
    return describe_type(layout->element, out);
  }
  bool has_padding = false;
  if (const auto* layout = type.as<CompoundType>()) {
    out.insert(out.end(), {compound, size, static_cast<std::uint32_t>(layout->members.size())});
    for (const Member& member : layout->members) {
      out.push_back(static_cast<std::uint32_t>(member.offset));
      has_padding |= describe_type(member.type, out);
    }
  } else {
    out.insert(out.end(), {other, size});
  }
  return has_padding;
}

/// Adjacent items of one kind: numbers, or else compounds of `members`.
struct Run {
  std::size_t offset = 0;
  std::size_t size = 0;
  std::size_t count = 1;
  /// What one item takes when packed.
  std::uint64_t bits = 0;

  bool is_number = true;
  bool big_endian = false;
  std::uint32_t lowest_bit = 0;
  std::vector<Run> members;

  std::size_t total_size() const noexcept { return size * count; }
};

class Parser {
 public:
  explicit Parser(const Filter& filter) : filter_(filter) {}

  /// Every run that comes back lies inside its parent.
  Run parse(unsigned depth = 0) {
    if (depth > max_depth) fail(Errc::unsupported, "the type nests deeper than {}", max_depth);
    const std::uint32_t kind = next();
    const std::size_t size = next();
    if (size == 0) fail_description();
    switch (kind) {
      case number: return parse_number(size);
      case array: return parse_array(size, depth);
      case compound: return parse_compound(size, depth);
      case other: return {.size = 1, .count = size, .bits = 8};
      default: fail_description();
    }
  }

 private:
  [[noreturn]] static void fail_description() { fail(Errc::corrupt, "the parameters describe no valid type"); }

  std::uint32_t next() { return parameter(filter_, at_++); }

  Run parse_number(std::size_t size) {
    const std::uint32_t order = next();
    Run run = {.size = size, .bits = next(), .big_endian = order == 1, .lowest_bit = next()};
    if (order > 1 || run.bits == 0 || run.bits + run.lowest_bit > 8 * size) fail_description();
    return run;
  }

  Run parse_array(std::size_t size, unsigned depth) {
    const std::uint32_t element_kind = parameter(filter_, at_);
    Run run = parse(depth + 1);
    if (size % run.total_size() != 0) fail_description();
    run.count = size / run.size;
    passed_nested_array_ |= element_kind == array || element_kind == compound;
    return run;
  }

  Run parse_compound(std::size_t size, unsigned depth) {
    Run run = {.size = size, .is_number = false};
    std::size_t used = 0;
    for (std::uint32_t left = next(); left > 0; --left) {
      // libhdf5 loses its place in the parameters there, and packs something else.
      if (passed_nested_array_) fail(Errc::unsupported, "a member follows an array of arrays or compounds");
      const std::size_t offset = next();
      Run& member = run.members.emplace_back(parse(depth + 1));
      member.offset = offset;
      used += member.total_size();
      if (used > size || offset + member.total_size() > size) fail_description();
      run.bits += member.bits * member.count;
    }
    return run;
  }

  const Filter& filter_;
  std::size_t at_ = type_description;
  bool passed_nested_array_ = false;
};

/// The whole chunk as one run.
Run layout_of(const Filter& filter) {
  Run run = Parser(filter).parse();
  run.count = checked_multiply(run.count, parameter(filter, element_count));
  checked_multiply(run.count, 8 * run.size);
  return run;
}

/// Calls `visit(run, offset)` for each run of numbers, in the order of packing.
template <class Visit>
void for_each_number_run(const Run& run, std::size_t parent, const Visit& visit) {
  if (run.is_number) return visit(run, parent + run.offset);
  for (std::size_t item = 0; item < run.count; ++item) {
    const std::size_t start = parent + run.offset + item * run.size;
    for (const Run& member : run.members) {
      member.is_number ? visit(member, start + member.offset) : for_each_number_run(member, start, visit);
    }
  }
}

/// For numbers of odd sizes: calls `visit(offset, lowest bit, width)` for each byte that counts, highest first.
template <class Visit>
void for_each_byte(const Run& run, const Visit& visit) {
  for (std::size_t item = 0; item < run.count; ++item) {
    for (std::uint64_t top = run.lowest_bit + run.bits; top > run.lowest_bit;) {
      const std::uint64_t byte = (top - 1) / 8;
      const std::uint64_t bottom = std::max<std::uint64_t>(8 * byte, run.lowest_bit);
      visit(item * run.size + (run.big_endian ? run.size - 1 - byte : byte), bottom % 8, top - bottom);
      top = bottom;
    }
  }
}

// These two work on copies of their state, which the stores of bytes would otherwise force out of the registers.
void pack(const Run& run, const std::byte* in, BitWriter& shared) {
  BitWriter writer = shared;
  const bool is_word = with_unsigned(run.size, [&]<class Word>(Word) {
    const auto width = static_cast<unsigned>(run.bits);
    writer.write_all(run.count, width, [=, shift = run.lowest_bit, swap = run.big_endian](std::size_t i) {
      return swap_if(swap, load_unaligned<Word>(in + i * sizeof(Word))) >> shift & field_mask(width);
    });
  });
  shared = writer;
  if (is_word) return;
  for_each_byte(run, [&](std::size_t at, unsigned shift, unsigned width) {
    shared.write(std::to_integer<unsigned>(in[at]) >> shift & ((1U << width) - 1), width);
  });
}

void unpack(const Run& run, BitReader& shared, std::byte* out) {
  BitReader reader = shared;
  const bool is_word = with_unsigned(run.size, [&]<class Word>(Word) {
    const auto width = static_cast<unsigned>(run.bits);
    reader.read_all(run.count, width, [=, shift = run.lowest_bit, swap = run.big_endian](std::size_t i, Word field) {
      store_unaligned(out + i * sizeof(Word), swap_if(swap, static_cast<Word>(field << shift)));
    });
  });
  shared = reader;
  if (is_word) return;
  for_each_byte(run, [&](std::size_t at, unsigned shift, unsigned width) {
    out[at] = static_cast<std::byte>(shared.read(width) << shift);
  });
}

void configure(Filter& filter, const ChunkDescription& chunk) {
  auto& parameters = filter.parameters;
  parameters = {0, 0, narrow_size<std::uint32_t>(chunk.shape.elements())};
  const bool has_padding = describe_type(chunk.type, parameters);
  if (parameters[type_description] == other) parameters.resize(type_description);
  if (parameters.size() > max_parameters) fail(Errc::invalid_argument, "the type has too many members");
  parameters[parameter_count] = static_cast<std::uint32_t>(parameters.size());
  parameters[is_verbatim] = has_padding ? 0 : 1;
  if (has_padding) layout_of(filter);
}

Buffer encode(Bytes chunk, const Filter& filter) {
  if (parameter(filter, is_verbatim) != 0) return Buffer::copy_of(chunk);
  const Run layout = layout_of(filter);
  if (layout.total_size() != chunk.size()) fail(Errc::corrupt, "the parameters are for chunks of another size");
  const std::size_t size = BitWriter::stored_size(layout.bits * layout.count);
  Buffer out(size + BitWriter::slack);
  BitWriter writer(out.data());
  for_each_number_run(layout, 0, [&](const Run& run, std::size_t at) { pack(run, chunk.data() + at, writer); });
  out.resize(size);
  return out;
}

Bytes decode(Bytes stored, const Filter& filter, MutableBytes room) {
  if (parameter(filter, is_verbatim) != 0) return stored;
  const Run layout = layout_of(filter);
  const MutableBytes out = claim(room, layout.total_size());
  BitReader reader(stored, layout.bits * layout.count);
  zero_bytes(out);
  for_each_number_run(layout, 0, [&](const Run& run, std::size_t at) { unpack(run, reader, out.data() + at); });
  return out;
}

}  // namespace

constinit const Codec nbit_codec = {
    .id = 5, .name = "nbit", .must_be_first = true, .configure = configure, .encode = encode, .decode = decode};

Filter nbit() { return nbit_codec.filter(); }

}  // namespace pentad
