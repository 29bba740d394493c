#include "format/superblock.hpp"

#include <bit>

namespace pentad::format {
namespace {

constexpr const char* what = "superblock";

std::size_t decode_width(Cursor& in) {
  const std::size_t width = in.u8();
  if (width < 2 || width > 32 || !std::has_single_bit(width)) in.corrupt("fields cannot be {} bytes wide", width);
  return width;
}

std::uint16_t decode_rank(Cursor& in) {
  const std::uint16_t rank = in.u16();
  if (rank == 0) in.corrupt("a B-tree rank is zero");
  return rank;
}

/// Where the base address lies.
std::size_t addresses_position(std::uint8_t version) { return version == 0 ? 24 : version == 1 ? 28 : 12; }

}  // namespace

Superblock decode_superblock(Bytes bytes) {
  Superblock result;
  Cursor in(bytes, {}, what);
  in.expect_signature(file_signature);
  result.version = in.u8();
  if (result.version > 3) fail(Errc::unsupported, "superblock version {} is unknown to Pentad", result.version);
  const bool original = result.version < 2;
  if (original) in.skip(4);
  result.widths.offset = decode_width(in);
  result.widths.length = decode_width(in);
  if (original) {
    in.skip(1);
    result.ranks.symbol_leaf = decode_rank(in);
    result.ranks.group = decode_rank(in);
    result.flags = in.u32();
    if (result.version == 1) result.ranks.chunk = decode_rank(in);
  } else {
    result.flags = in.u8();
  }

  in = Cursor(bytes, result.widths, what);
  in.skip(addresses_position(result.version));
  result.base = in.address();
  result.extension = in.address();
  const std::uint64_t absolute_end = in.address();
  if (original) {
    result.driver_info = in.address();
    in.length();
    result.root = in.address();
    in.skip(24);
  } else {
    result.root = in.address();
    in.expect_checksum();
  }
  if (absolute_end < result.base) in.corrupt("the file ends before it begins");
  result.end = absolute_end - result.base;
  result.size = in.position();
  return result;
}

void encode(Encoder& out, const Superblock& superblock) {
  out.text(file_signature);
  out.u8(superblock.version);
  out.u8(superblock.widths.offset);
  out.u8(superblock.widths.length);
  out.u8(superblock.flags);
  out.address(superblock.base);
  out.address(superblock.extension);
  out.address(superblock.base + superblock.end);
  out.address(superblock.root);
  out.checksum();
}

SuperblockUpdate encode_update(const Superblock& superblock) {
  SuperblockUpdate update{.bytes = Encoder(superblock.widths)};
  if (superblock.version >= 2) {
    encode(update.bytes, superblock);
  } else {
    // The end is read relative to the recorded base, which is stale if a user block has been put in front.
    update.address = addresses_position(superblock.version);
    update.bytes.address(superblock.base);
    update.bytes.address(superblock.extension);
    update.bytes.address(superblock.base + superblock.end);
  }
  return update;
}

BTreeRanks decode_btree_ranks(Cursor in) {
  in.version(0, 0);
  BTreeRanks ranks;
  ranks.chunk = decode_rank(in);
  ranks.group = decode_rank(in);
  ranks.symbol_leaf = decode_rank(in);
  return ranks;
}

FileSpaceInfo decode_file_space_info(Cursor in) {
  constexpr std::uint8_t persistent_strategy_v0 = 1;
  constexpr std::uint8_t paged_strategy = 1;
  FileSpaceInfo info;
  const bool original = in.version(0, 1) == 0;
  const std::uint8_t strategy = in.u8();
  info.persistent = original ? strategy == persistent_strategy_v0 : in.u8() != 0;
  in.length();
  if (!original) {
    const std::uint64_t page_size = in.length();
    if (strategy == paged_strategy) info.page_size = page_size;
    in.skip(2 + in.widths().offset);
  }
  for (int kind = 0; info.persistent && kind < (original ? 6 : 12); ++kind) {
    if (const Address manager = in.address(); manager != no_address) info.managers.push_back(manager);
  }
  return info;
}

}  // namespace pentad::format
