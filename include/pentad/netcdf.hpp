#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "pentad/group.hpp"
#include "pentad/netcdf/error.hpp"
#include "pentad/netcdf/group.hpp"

namespace pentad::netcdf {

/// The values are libnetcdf's.
enum class Format : std::uint8_t {
  cdf1 = 1,
  /// With 64-bit offsets.
  cdf2,
  netcdf4,
  /// HDF5, held to what CDF-1 can describe.
  netcdf4_classic,
  /// With 64-bit sizes, and all integer types.
  cdf5,
};

constexpr bool is_hdf5(Format format) noexcept {
  return format == Format::netcdf4 || format == Format::netcdf4_classic;
}

/// Room to leave in a classic file, so that later definitions need not move its data.
struct Spacing {
  std::uint64_t after_header = 0;
  std::uint64_t data_alignment = 4;
  std::uint64_t before_records = 0;
  std::uint64_t record_alignment = 4;
};

struct Options {
  /// For a new file.
  Format format = Format::netcdf4;
  /// For each variable of a netCDF-4 file that is given none of its own.
  std::optional<CacheSettings> cache;
  /// In netCDF-4, new blocks of at least `aligned_from` bytes start at a multiple of this, if it is a power of two.
  std::uint64_t alignment = 1;
  std::uint64_t aligned_from = 0;
};

/// A netCDF file of any format, or a plain HDF5 file seen as one. It is also its root group.
///
/// Handles are cheap to copy, keep their file open, and may be used from any thread at once. Reads run in parallel, and
/// a change has the file to itself. There is no define mode: definitions are stored when data is next read or written.
class File : public Group {
 public:
  explicit File(const std::filesystem::path& path, Mode mode = Mode::read, const Options& options = {});

  /// Reads a file held in memory. The bytes must stay unchanged while any handle lasts.
  static File from_memory(Bytes image, const Options& options = {});
  /// A file that is written in memory, starting from `image`, or new if that is empty. `close` returns its bytes.
  static File in_memory(Buffer image = {}, const Options& options = {});

  Format format() const noexcept;
  bool is_writable() const noexcept;

  /// Whether variables are filled unless told otherwise. In a classic file it also sets that for all that exist.
  /// Returns what it was.
  bool set_filled(bool is_filled) const;

  /// Stores the definitions made so far, and throws if the format cannot hold them.
  void commit(const Spacing& spacing = {}) const;
  /// Makes all earlier changes survive the death of this process. A classic file that is open for reading instead
  /// takes up the records that others have appended.
  void flush() const;
  /// Flushes and releases the file, whose handles then throw `Errc::closed`. Returns nothing unless it is `in_memory`.
  Buffer close() const;
  /// Closes the file without the definitions that have not been stored.
  void abandon() const;

 private:
  explicit File(const std::shared_ptr<FileNode>& file) noexcept;
};

/// Whether the file starts as one of the three classic formats does.
bool is_classic_file(const std::filesystem::path& path);
/// Whether an HDF5 file, given by its root, was written as netCDF-4.
bool is_netcdf4(const pentad::Group& root);

}  // namespace pentad::netcdf
