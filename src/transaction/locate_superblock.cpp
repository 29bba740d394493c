#include "transaction/locate_superblock.hpp"

#include <algorithm>
#include <array>

namespace pentad {
namespace {

using namespace std::string_view_literals;

/// A user block is a power of two, and at least this.
constexpr std::uint64_t smallest_user_block = 512;

[[noreturn]] void refuse_other_format(std::string_view start) {
  struct Lookalike {
    std::string_view magic;
    std::string_view what;
  };
  static constexpr std::array lookalikes{
      Lookalike{"CDF"sv, "a classic netCDF file"},
      Lookalike{"\x0e\x03\x13\x01"sv, "an HDF4 file"},
      Lookalike{"\x1f\x8b"sv, "a gzip archive, which must be unpacked first"},
      Lookalike{"PK\x03\x04"sv, "a zip archive"},
      Lookalike{"MATLAB 5"sv, "a MAT file older than version 7.3"},
      Lookalike{"version https://git-lfs"sv, "a Git LFS pointer to a file that was not fetched"},
      Lookalike{"\x89HDF"sv, "an HDF5 file that was altered by a transfer in text mode"},
  };
  if (format::file_signature.starts_with(start)) fail(Errc::truncated, "the file is cut short, inside its signature");
  for (const Lookalike& lookalike : lookalikes) {
    if (start.starts_with(lookalike.magic)) fail(Errc::not_hdf5, "not an HDF5 file: it looks like {}", lookalike.what);
  }
  fail(Errc::not_hdf5, "not an HDF5 file");
}

format::Superblock decode_at(BufferedStorage& file, std::uint64_t offset, Bytes bytes) {
  format::Superblock superblock;
  try {
    superblock = format::decode_superblock(bytes);
  } catch (const Error&) {
    if (bytes.size() == format::largest_superblock) throw;
    fail(Errc::truncated, "the file is cut short, inside its superblock");
  }
  superblock.base = offset;
  const auto fits = [&](std::uint64_t size) { return superblock.end <= size - offset; };
  // A live writer extends the file ahead of its data.
  const bool live = superblock.version >= 3 && (superblock.flags & format::Superblock::open_for_swmr) != 0;
  if (!fits(file.storage().size()) && !fits(file.storage().refresh_size()) && !live) {
    fail(Errc::truncated, "the file is cut short: it has {} of its {} bytes", file.storage().size(),
         offset + superblock.end);
  }
  return superblock;
}

}  // namespace

format::Superblock locate_superblock(BufferedStorage& file) {
  const std::uint64_t size = file.storage().size();
  if (size == 0) fail(Errc::empty_file, "the file is empty");

  std::array<std::byte, format::largest_superblock> room;
  const auto read_at = [&](std::uint64_t offset) {
    const MutableBytes bytes = MutableBytes(room).first(std::min<std::uint64_t>(room.size(), size - offset));
    file.read_small(offset, bytes);
    return bytes;
  };
  for (std::uint64_t offset = 0; offset < size; offset = std::max(smallest_user_block, 2 * offset)) {
    const Bytes bytes = read_at(offset);
    if (as_text(bytes).starts_with(format::file_signature)) return decode_at(file, offset, bytes);
  }
  refuse_other_format(as_text(read_at(0)));
}

}  // namespace pentad
