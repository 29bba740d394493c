#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "pentad/buffer.hpp"
#include "pentad/filter.hpp"

namespace pentad {

/// Chooses the deflate encoder for a dataset's small chunks. A sample of such a chunk costs as much as it could save,
/// so whole chunks are the samples: now and then one goes through every encoder, and those after it take the fastest
/// that has kept up with zlib. The choice depends on nothing but the chunks and their order.
class DeflateHistory {
 public:
  /// Counts the next chunk, and returns whether it is a trial. A trial must be encoded with this object before the next
  /// call. Any other chunk can be encoded with a copy, at any time.
  bool advance(std::uint64_t chunk_size) noexcept;

  /// As `deflate_within_promise`, with the promise kept over the chunks together.
  std::size_t encode(Bytes chunk, int level, MutableBytes room);

 private:
  /// From the fastest to the slowest.
  enum Encoder : std::uint8_t { isal, libdeflate, libdeflate_higher, zlib, encoders };

  static std::size_t run(Encoder encoder, Bytes chunk, int level, MutableBytes room);
  std::size_t hold_trial(Bytes chunk, int level, MutableBytes room);

  std::uint64_t chunks_ = 0;
  std::uint64_t next_trial_ = 2;
  /// What each encoder made of the trials, with more weight on the later ones.
  std::array<float, encoders> totals_{};
  /// What each made of the latest trials. Zeros for those that have not been held.
  std::array<std::array<std::uint32_t, encoders>, 4> latest_{};
  Encoder choice_ = zlib;
  bool is_trial_ = false;
};

/// The deflate codec's `encode`, with a history.
Buffer encode_deflate(Bytes chunk, const Filter& filter, DeflateHistory& history);

}  // namespace pentad
