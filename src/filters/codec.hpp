#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

extern const Codec deflate_codec;
extern const Codec fletcher32_codec;
extern const Codec shuffle_codec;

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
