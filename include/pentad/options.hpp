#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pentad/buffer.hpp"
#include "pentad/cache.hpp"
#include "pentad/datatype.hpp"
#include "pentad/filter.hpp"
#include "pentad/selection.hpp"
#include "pentad/shape.hpp"

namespace pentad {

enum class Mode : std::uint8_t {
  /// An existing file, for reading.
  read,
  /// An existing file, for reading and writing.
  edit,
  /// A new file. It is an error if one exists.
  create,
  /// A new file, in place of any that exists and that nobody has open.
  overwrite,
  /// `edit` if the file exists, and else `create`.
  edit_or_create,
};

/// What a flush protects earlier data against.
enum class Durability : std::uint8_t {
  /// The process dying or a write failing.
  process,
  /// Also a power cut, at the price of `fdatasync` calls between the steps of each commit.
  power,
};

/// The version of the file format that new objects use.
enum class Format : std::uint8_t {
  /// What every reader knows.
  v1_8,
  /// Newer chunk indexes, and files that can be read while they are written.
  v1_10,
};

struct GroupOptions {
  /// Records the order in which links and attributes are made, and lists them in that order.
  bool track_order = false;
};

struct FileOptions {
  /// Reads through a memory map. Faster for small reads, but the process gets SIGBUS if the file is cut short or its
  /// disk fails meanwhile. For read-only files.
  bool mapped = false;
  /// Whether to lock the file against other writers, as libhdf5 does. `HDF5_USE_FILE_LOCKING` overrides this.
  bool locking = true;
  /// Unless this or `PENTAD_DURABILITY` is set: `power` for an existing file or after a `sync`, else `process`.
  std::optional<Durability> durability;
  /// Folders, besides the file's own, in which external raw data is sought and may be read and written.
  std::vector<std::filesystem::path> external_folders;
  /// Seeks and creates external raw data in the working folder first, as libhdf5 does, and allows it there.
  bool external_in_working_folder = false;
  /// Reads the fill value, as libhdf5 does, where a virtual dataset's source is missing. Otherwise that is an error.
  bool fill_missing_sources = false;

  /// Unless set: 1.8 for a new file, and for an existing one the format that it has.
  std::optional<Format> format;
  /// Bytes to leave for the user at the start of a new file: zero, or a power of two from 512.
  std::uint64_t user_block = 0;
  /// For a new file.
  GroupOptions root;
};

/// A read-only file behind the caller's own I/O. `read` runs only on a thread that is inside a call to Pentad, one call
/// at a time, and must not use the file.
struct ReadCallbacks {
  /// Names the file in errors.
  std::string name;
  std::uint64_t size = 0;
  /// Fills all of `out`, or throws.
  std::function<void(std::uint64_t offset, MutableBytes out)> read;
};

enum class Layout : std::uint8_t { compact, contiguous, chunked, virtual_sources };

/// One element and its type.
struct Scalar {
  Datatype type;
  std::vector<std::byte> bytes;
};

/// Where one chunk is stored.
struct ChunkInfo {
  /// The position of its first element.
  Shape origin;
  /// In bytes from the start of the file.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// Bit n is set if filter n was skipped.
  std::uint32_t filter_mask = 0;
};

/// A chunk as stored, still filtered.
struct RawChunk {
  Buffer bytes;
  std::uint32_t filter_mask = 0;
};

/// Part of a contiguous dataset's bytes that lies in a file of its own.
struct ExternalSegment {
  /// A relative name is relative to `HDF5_EXTFILE_PREFIX` if that is set, and else to the HDF5 file's folder.
  std::string file;
  std::uint64_t offset = 0;
  /// That of the last segment may be `unlimited`.
  std::uint64_t size = 0;
};

/// Part of a virtual dataset that comes from another dataset.
struct VirtualSource {
  /// `.` is the virtual dataset's own file. In both names `%b` stands for the block number, and `%%` for `%`.
  std::string file;
  std::string dataset;
  /// Everything, a region, or a slice for every axis of the source. A slice without a stop follows the source as it
  /// grows, and one axis at most may have such a slice.
  Selection in_source;
  /// Slices or a region, with as many elements, which are paired in row-major order. If the source grows or its names
  /// have `%b`, this has a slice without a stop on one unlimited axis.
  Selection in_virtual;
};

}  // namespace pentad
