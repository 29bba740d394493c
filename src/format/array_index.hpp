#pragma once

#include <cstdint>
#include <string_view>

#include "base/arithmetic.hpp"
#include "base/cursor.hpp"
#include "base/encoder.hpp"

// Format specification VII.C and VII.D, the fixed and extensible array indexes.
namespace pentad::format {

/// What an index knows of one chunk.
struct ChunkRecord {
  Extent extent;
  std::uint32_t filter_mask = 0;
};

/// An element of either array, which is also how a record in a version 2 B-tree of chunks begins.
struct ChunkRecordFormat {
  /// Zero if the chunks are unfiltered, when the address is all there is.
  std::size_t size_width = 0;
  /// Of a chunk before any filters.
  std::uint64_t chunk_size = 0;
  Widths widths;

  static ChunkRecordFormat for_new_index(bool filtered, std::uint64_t chunk_size, unsigned layout_version,
                                         Widths widths);
  /// This format with the size field that makes an element `element_size` bytes long.
  ChunkRecordFormat sized(std::size_t element_size) const;

  std::size_t size() const { return widths.offset + (size_width == 0 ? 0 : size_width + 4); }
  std::uint8_t client() const { return size_width == 0 ? 0 : 1; }

  ChunkRecord decode(Bytes element) const;
  void encode(Encoder& out, const ChunkRecord& record) const;
};

struct FixedArrayHeader {
  std::uint8_t client = 0;
  std::size_t element_size = 0;
  unsigned page_bits = 10;
  std::uint64_t elements = 0;
  Address data_block = no_address;
};

constexpr std::size_t fixed_array_header_size(Widths widths) { return 12 + widths.length + widths.offset; }
FixedArrayHeader decode_fixed_array_header(Cursor in);
void encode(Encoder& out, const FixedArrayHeader& header);

/// After the elements in the index block, the array is a series of tiers, each twice as large as the one before. The
/// index block points to the data blocks of the first tiers, and to one secondary block for each later tier.
struct ExtensibleArrayHeader {
  struct Tier {
    std::uint64_t first_element;
    std::size_t blocks;
    std::uint64_t block_elements;
  };

  std::uint8_t client = 0;
  std::size_t element_size = 0;
  unsigned index_bits = 32;
  std::size_t inline_elements = 4;
  std::size_t smallest_block = 16;
  std::size_t fewest_pointers = 4;
  unsigned page_bits = 10;
  std::uint64_t secondary_blocks = 0;
  std::uint64_t secondary_bytes = 0;
  std::uint64_t data_blocks = 0;
  std::uint64_t data_bytes = 0;
  /// One past the highest element ever set.
  std::uint64_t length = 0;
  std::uint64_t realized_elements = 0;
  Address index_block = no_address;

  std::size_t tiers() const { return 1 + index_bits - floor_log2(smallest_block); }
  std::size_t inline_tiers() const { return 2 * std::size_t{floor_log2(fewest_pointers)}; }
  std::size_t offset_width() const { return (index_bits + 7) / 8; }
  /// `element` and `Tier::first_element` leave out the inline elements.
  std::size_t tier_of(std::uint64_t element) const { return floor_log2(element / smallest_block + 1); }
  Tier tier(std::size_t number) const {
    return {((std::uint64_t{1} << number) - 1) * smallest_block, std::size_t{1} << (number / 2),
            smallest_block << ((number + 1) / 2)};
  }
};

constexpr std::size_t extensible_array_header_size(Widths widths) { return 16 + 6 * widths.length + widths.offset; }
ExtensibleArrayHeader decode_extensible_array_header(Cursor in);
/// Checks the parameters of a header, wherever they came from.
void check_parameters(const ExtensibleArrayHeader& header);
void encode(Encoder& out, const ExtensibleArrayHeader& header);

/// Every other block of either array starts alike, and ends with a checksum.
struct ArrayBlockPrefix {
  std::string_view signature;
  std::uint8_t client = 0;
  Address header = no_address;
  /// The block's place in the array, in blocks that record it.
  std::size_t offset_width = 0;
  std::uint64_t offset = 0;

  std::size_t size(Widths widths) const { return 6 + widths.offset + offset_width; }
};
void expect_prefix(Cursor& in, const ArrayBlockPrefix& prefix);
void encode(Encoder& out, const ArrayBlockPrefix& prefix);

/// Bitmaps of pages start at each byte's highest bit.
inline std::byte page_bit(std::size_t page) { return std::byte{0x80} >> (page % 8); }

}  // namespace pentad::format
