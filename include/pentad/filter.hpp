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

/// Levels run from 0 to 9, as in zlib.
Filter deflate(int level = 4);
/// Groups the bytes of elements by significance, which helps the compressor after it.
Filter shuffle();
/// A checksum on each chunk.
Filter fletcher32();

/// A filter of the caller's own. Its functions run only on a thread that is inside a call to Pentad, and must not use
/// the file that they are filtering for. Each transforms `chunk` in place or replaces it, and throws to fail.
struct CustomFilter {
  using Function = std::function<void(Buffer& chunk, std::span<const std::uint32_t> parameters)>;

  std::uint16_t id = 0;
  std::string name;
  /// May be empty, for a filter that only reads.
  Function encode;
  Function decode;
};

/// Makes a filter available to the whole process, in place of any registered earlier with its ID. A built-in filter
/// keeps its ID regardless. Thread-safe.
void register_filter(CustomFilter filter);

}  // namespace pentad
