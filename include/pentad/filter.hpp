#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "pentad/buffer.hpp"

namespace pentad {

/// One stage of the pipeline that a dataset's chunks pass through, as the file records it.
struct Filter {
  /// The number registered with The HDF Group.
  std::uint16_t id = 0;
  std::vector<std::uint32_t> parameters;
  /// An optional filter is skipped for a chunk that it cannot encode.
  bool optional = true;
  /// Empty if the file records none.
  std::string name;

  bool operator==(const Filter&) const = default;
};

/// For example `deflate(6)`.
std::string to_string(const Filter& filter);

// The built-in filters. Their settings are checked when a dataset is created with them.

/// Levels run from 0 to 9, as in zlib, and give about the size that zlib would.
Filter deflate(int level = 4);
/// Groups the bytes of elements by significance, which helps the compressor after it.
Filter shuffle();
/// A checksum on each chunk.
Filter fletcher32();

enum class SzipCoding : std::uint8_t { entropy, nearest_neighbor };

/// For numbers of 1, 2, 4 or 8 bytes. `pixels_per_block` is even and at most 32.
Filter szip(SzipCoding coding = SzipCoding::nearest_neighbor, unsigned pixels_per_block = 8);
/// Stores only the bits that count in each number of the dataset's type. Must be the first filter.
Filter nbit();
/// Stores integers as distances from their chunk's smallest, in `bits` bits each, or in as few as possible if that is
/// 0. Lossless: a chunk that needs more bits gets them. Must be the first filter.
Filter scale_offset(unsigned bits = 0);
/// Rounds a `float` or `double` to `digits` decimal places. A chunk that holds a NaN, or in which the type's own
/// rounding would move a value by more than 0.6 units of the last place, is stored exactly. Must be the first filter.
Filter scale_offset_decimal(int digits);

// Other HDF5 programs need a plugin for these, except that h5py has LZF.

Filter lzf();
/// Compresses in blocks of `block_size` bytes, or each chunk as one if that is 0.
Filter lz4(std::uint32_t block_size = 0);
/// Levels run up to 22. Negative ones trade size for speed.
Filter zstd(int level = 3);
/// Levels run from 1 to 9.
Filter bzip2(int level = 9);

/// The values of these enumerations are those that the filters record.
enum class BloscCompressor : std::uint8_t { blosclz, lz4, lz4hc, snappy, zlib, zstd };
enum class BloscShuffle : std::uint8_t { none, bytes, bits };
enum class BitshuffleCompressor : std::uint8_t { none = 0, lz4 = 2, zstd = 3 };

struct BloscOptions {
  BloscCompressor compressor = BloscCompressor::lz4;
  /// From 0 to 9.
  int level = 5;
  BloscShuffle shuffle = BloscShuffle::bytes;
};

Filter blosc(const BloscOptions& options = {});

struct BitshuffleOptions {
  BitshuffleCompressor compressor = BitshuffleCompressor::lz4;
  /// For zstd only.
  int level = 3;
  /// Elements per block: a multiple of 8, or 0 for about 8 KiB.
  std::uint32_t block_size = 0;
};

/// Groups the bits of elements by significance, and compresses them.
Filter bitshuffle(const BitshuffleOptions& options = {});

/// A filter of the caller's own. Its functions run only on a thread that is inside a call to Pentad, and must not use
/// the file that they are filtering for. Each transforms `chunk` in place or replaces it, and throws to fail, which
/// for an optional filter's `encode` stores the chunk without that filter.
struct CustomFilter {
  using Function = std::function<void(Buffer& chunk, std::span<const std::uint32_t> parameters)>;

  std::uint16_t id = 0;
  std::string name;
  /// May be empty, for a filter that only reads.
  Function encode;
  Function decode;
};

/// Makes a filter available to the whole process, in place of any plugin or earlier registration with its ID. A
/// built-in filter keeps its ID regardless. Thread-safe.
void register_filter(CustomFilter filter);

}  // namespace pentad
