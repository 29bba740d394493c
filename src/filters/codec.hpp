#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "filters/pipeline.hpp"

namespace pentad {

/// A built-in filter. Its functions are thread-safe, trust neither parameters nor stored bytes, and leave it to the
/// pipeline to name the filter in an error.
struct Codec {
  std::uint16_t id = 0;
  std::string_view name;

  /// By how much a chunk grows, if that does not depend on its contents.
  std::optional<std::size_t> fixed_growth;

  /// Whether it takes its input for the dataset's numbers, so that it would damage the output of another filter.
  bool must_be_first = false;

  /// Checks and completes the parameters for a new dataset. Accepts those that it completed for another. May be null.
  void (*configure)(Filter& filter, const ChunkDescription& chunk) = nullptr;

  /// The settings that a person chose, such as `6`. May be null.
  std::string (*describe)(const Filter& filter) = nullptr;

  /// Returns nothing to be skipped for a chunk that it would not shrink, if the filter is optional.
  Buffer (*encode)(Bytes chunk, const Filter& filter) = nullptr;

  /// Returns the start of `room`, or a part of `stored`. A result larger than `room` is `Errc::corrupt`.
  Bytes (*decode)(Bytes stored, const Filter& filter, MutableBytes room) = nullptr;

  /// In place of `encode`, for a filter that only adds `fixed_growth` bytes behind the chunk. Its `decode` gets no
  /// room.
  void (*write_trailer)(Bytes chunk, std::byte* trailer) = nullptr;

  Filter filter(std::vector<std::uint32_t> parameters = {}) const {
    return {.id = id, .parameters = std::move(parameters), .name = std::string(name)};
  }
};

extern const Codec bitshuffle_codec;
extern const Codec blosc_codec;
extern const Codec bzip2_codec;
extern const Codec deflate_codec;
extern const Codec fletcher32_codec;
extern const Codec lz4_codec;
extern const Codec lzf_codec;
extern const Codec nbit_codec;
extern const Codec scale_offset_codec;
extern const Codec shuffle_codec;
extern const Codec szip_codec;
extern const Codec zstd_codec;

/// Null if the filter is not built in.
const Codec* find_codec(std::uint16_t id) noexcept;

inline std::uint32_t parameter(const Filter& filter, std::size_t index) {
  if (index >= filter.parameters.size()) fail(Errc::corrupt, "parameter {} is missing", index);
  return filter.parameters[index];
}

inline std::uint32_t parameter_or(const Filter& filter, std::size_t index, std::uint32_t fallback) noexcept {
  return index < filter.parameters.size() ? filter.parameters[index] : fallback;
}

/// Returns a level, which is signed, if it lies from `lowest` to `highest`.
inline int checked_level(std::uint32_t stored, int lowest, int highest) {
  const int level = static_cast<int>(stored);
  if (level < lowest || level > highest) {
    fail(Errc::invalid_argument, "level {} is not from {} to {}", level, lowest, highest);
  }
  return level;
}

/// For a filter whose only setting is a level.
inline std::string describe_level(const Filter& filter) {
  return filter.parameters.empty() ? "" : std::to_string(static_cast<int>(filter.parameters[0]));
}

/// A size as the narrower type in which a codec counts.
template <class Count>
Count narrow_size(std::uint64_t size) {
  if (std::cmp_greater(size, std::numeric_limits<Count>::max())) {
    fail(Errc::unsupported, "a size of {} is above the filter's limit of {}", size, std::numeric_limits<Count>::max());
  }
  return static_cast<Count>(size);
}

/// The same for room, of which a codec may be told less than there is.
template <class Count>
Count saturate_size(std::size_t size) noexcept {
  return static_cast<Count>(std::min<std::size_t>(size, std::numeric_limits<Count>::max()));
}

/// The size of a chunk in bytes, as a parameter.
inline std::uint32_t chunk_size_parameter(const ChunkDescription& chunk) {
  return narrow_size<std::uint32_t>(checked_multiply(chunk.shape.elements(), chunk.type.size(), Errc::out_of_range));
}

/// Takes ownership of a library's context, which is null only if memory ran out.
template <class Context, class Free>
std::shared_ptr<Context> own_context(Context* context, Free free) {
  if (context == nullptr) throw std::bad_alloc();
  return {context, free};
}

[[noreturn]] inline void fail_damaged() { fail(Errc::corrupt, "data is damaged or ends early"); }

[[noreturn]] inline void fail_too_large(MutableBytes room) {
  fail(Errc::corrupt, "data decodes to more than {} bytes", room.size());
}

/// The part of `room` for a result whose size the stored bytes claim.
inline MutableBytes claim(MutableBytes room, std::uint64_t size) {
  if (size > room.size()) fail_too_large(room);
  return room.first(size);
}

/// Splits `size` bytes off the front of `stored`.
inline Bytes take(Bytes& stored, std::uint64_t size) {
  if (size > stored.size()) fail(Errc::corrupt, "data ends early");
  return std::exchange(stored, stored.subspan(size)).first(size);
}

}  // namespace pentad
