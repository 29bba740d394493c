#pragma once

#include <cstdint>
#include <string_view>

#include "base/cursor.hpp"
#include "base/encoder.hpp"

namespace pentad::format {

inline constexpr std::string_view file_signature = "\x89HDF\r\n\x1a\n";

/// More than any superblock takes.
inline constexpr std::size_t largest_superblock = 256;

/// Half the most children that each kind of version 1 B-tree node holds.
struct BTreeRanks {
  std::uint16_t symbol_leaf = 4;
  std::uint16_t group = 16;
  std::uint16_t chunk = 32;
};

/// Format specification II.A.
struct Superblock {
  static constexpr std::uint32_t open_for_write = 0x1;
  static constexpr std::uint32_t open_for_swmr = 0x4;

  std::uint8_t version = 2;
  Widths widths;
  std::uint32_t flags = 0;
  /// In versions 2 and 3 these are in the extension.
  BTreeRanks ranks;
  /// As recorded. The superblock's real position is what counts, since a user block may have been added since.
  std::uint64_t base = 0;
  Address extension = no_address;
  /// The first address past all data.
  Address end = 0;
  Address driver_info = no_address;
  Address root = no_address;
  /// The bytes that the superblock takes.
  std::size_t size = 0;
};

Superblock decode_superblock(Bytes bytes);

/// Writes version 2 or 3.
void encode(Encoder& out, const Superblock& superblock);

/// The shortest write that brings a stored superblock's end of file and flags up to date.
struct SuperblockUpdate {
  Address address = 0;
  Encoder bytes;
};
SuperblockUpdate encode_update(const Superblock& superblock);

/// The B-tree 'K' Values message.
BTreeRanks decode_btree_ranks(Cursor in);

/// What the File Space Info message means to a reader or writer.
struct FileSpaceInfo {
  /// Zero unless the file is paged.
  std::uint64_t page_size = 0;
  /// Whether the file records its free space.
  bool persistent = false;
  SmallVector<Address, 12> managers;
};
FileSpaceInfo decode_file_space_info(Cursor in);

}  // namespace pentad::format
