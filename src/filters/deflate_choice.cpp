#include "filters/deflate_choice.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstring>
#include <numbers>
#include <optional>

#include "base/bytes.hpp"
#include "filters/deflate_encoders.hpp"

namespace pentad {
namespace {

/// How far back a match can reach.
constexpr std::size_t window = 32 * kib;

/// Below this, a sample that means something costs more than it saves.
constexpr std::size_t smallest_sampled = 32 * kib;

constexpr double allowed_excess = 1.03;

/// Where to put the `index`th of `count` spans of `length` bytes: one in each equal part of `size`, at places that fall
/// in step with no period of the data.
std::size_t scattered(std::size_t index, std::size_t count, std::size_t length, std::size_t size) {
  const std::size_t part = size / count;
  const double fraction = std::fmod(0.5 + static_cast<double>(index) * std::numbers::phi, 1);
  return index * part + static_cast<std::size_t>(fraction * static_cast<double>(part - length));
}

double ratio(std::size_t a, std::size_t b) { return static_cast<double>(a) / static_cast<double>(b); }

/// Pieces from all over a chunk, whose parts differ if it is shuffled, joined into one.
class Sample {
 public:
  explicit Sample(Bytes chunk)
      : chunk_(chunk), bytes_(std::clamp(chunk.size() / 12, 4 * kib, 128 * kib) / pieces * pieces) {
    for (std::size_t i = 0; i < pieces; ++i)
      copy_bytes(chunk.subspan(scattered(i, pieces, piece_size(), chunk.size()), piece_size()),
                 bytes_.data() + i * piece_size());
  }

  Bytes bytes() const noexcept { return bytes_; }

  /// Whether an encoder did about as well on the chunk as here. If not, the sample says nothing about zlib either.
  bool predicts(std::size_t of_sample, std::size_t of_chunk) const noexcept {
    const double change = ratio(of_chunk, chunk_.size()) / ratio(of_sample, bytes_.size());
    return change >= 0.65 && change <= 1.12;
  }

  /// Whether varied bytes repeat over distances that the pieces are too short to show, as a broadcast row's do. ISA-L
  /// skims what looks like noise, and can miss such repeats altogether.
  bool hides_repeats() const noexcept {
    constexpr std::size_t needles = 16;
    constexpr std::size_t needle_size = 32;
    constexpr std::size_t varied = 12;
    for (std::size_t i = 0; i < needles; ++i) {
      const std::size_t at = scattered(i, needles, needle_size, chunk_.size());
      std::bitset<256> values;
      for (const std::byte byte : chunk_.subspan(at, needle_size)) values.set(std::to_integer<std::size_t>(byte));
      const auto occurs_within = [&](std::size_t distance) {
        const std::size_t from = at - std::min(at, distance);
        return memmem(&chunk_[from], at - from + needle_size - 1, &chunk_[at], needle_size) != nullptr;
      };
      if (values.count() >= varied && !occurs_within(piece_size() / 2) && occurs_within(window)) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t pieces = 8;

  std::size_t piece_size() const noexcept { return bytes_.size() / pieces; }

  Bytes chunk_;
  Buffer bytes_;
};

/// For very repetitive data, where a sample's size is mostly the cost of starting a stream. Compares ISA-L, which made
/// `size` bytes of the chunk, with zlib in their steady state: on stretches that follow a full window of history.
bool isal_wins_in_steady_state(Bytes chunk, std::size_t size, int level) {
  constexpr std::size_t stretches = 2;
  constexpr std::size_t longest_match = 258;
  constexpr std::size_t least_overhead = 20;
  constexpr std::size_t ample_overhead = 64;

  // No stream spends less than two bits on a match.
  if (ratio(size, chunk.size() / longest_match / 4 + least_overhead) <= allowed_excess) return true;
  if (chunk.size() < 4 * stretches * window) return false;

  Buffer scratch(deflate_bound(2 * window));
  for (std::size_t i = 0; i < stretches; ++i) {
    const Bytes both = chunk.subspan(scattered(i, stretches, 2 * window, chunk.size()), 2 * window);
    const Bytes history = both.first(window);
    const std::size_t by_zlib = deflate_with_zlib(both.last(window), level, scratch, history);
    // ISA-L must win on the stretch, and its rate on the whole chunk must beat a low estimate of zlib's.
    if (by_zlib < size * window / chunk.size() + ample_overhead ||
        deflate_with_isal(both, scratch) > deflate_with_isal(history, scratch) + by_zlib) {
      return false;
    }
  }
  return true;
}

/// Takes the fastest encoder that keeps up with zlib on the sample, of which ISA-L made `by_isal` bytes.
std::optional<std::size_t> try_by_sample(Bytes chunk, const Sample& sample, std::size_t by_isal, int level,
                                         MutableBytes room) {
  const std::size_t by_zlib = deflate_with_zlib(sample.bytes(), level, room);
  // What an encoder may make of the sample shrinks by the noise in so few bytes. Incompressible data has none.
  const double saved = std::max(0.0, 1 - ratio(by_zlib, sample.bytes().size()));
  const double allowed = allowed_excess - 2.5 * std::sqrt(saved / static_cast<double>(by_zlib));
  const auto confirmed = [&](std::size_t size, std::size_t of_sample) {
    return sample.predicts(of_sample, size) ? std::optional(size) : std::nullopt;
  };

  // Samples flatter ISA-L, since zlib gains more from a long history.
  if (ratio(by_isal, by_zlib) <= allowed - 0.005 - 0.03 * saved)
    return confirmed(deflate_with_isal(chunk, room), by_isal);

  // On very repetitive data, zlib's low levels are as fast as libdeflate, whose own low levels gain no speed.
  const bool is_repetitive = saved > 0.95;
  if (is_repetitive && level < 4) return std::nullopt;
  int tried = is_repetitive ? level - 1 : 0;
  for (const int effort : {std::min(level, 2), std::min(level, 6), std::min(level + 1, 9)}) {
    if (effort <= tried) continue;
    tried = effort;
    const std::size_t size = deflate_with_libdeflate(sample.bytes(), effort, room);
    if (ratio(size, by_zlib) <= allowed) return confirmed(deflate_with_libdeflate(chunk, effort, room), size);
  }
  return std::nullopt;
}

std::optional<std::size_t> try_faster_than_zlib(Bytes chunk, int level, MutableBytes room) {
  if (chunk.size() < smallest_sampled) return std::nullopt;
  const Sample sample(chunk);
  const std::size_t by_isal = deflate_with_isal(sample.bytes(), room);
  if (ratio(by_isal, sample.bytes().size()) < 0.1) {
    // On such data ISA-L costs next to nothing.
    const std::size_t size = deflate_with_isal(chunk, room);
    if (isal_wins_in_steady_state(chunk, size, level)) return size;
    if (!sample.predicts(by_isal, size)) return std::nullopt;
  }
  if (sample.hides_repeats()) return std::nullopt;
  return try_by_sample(chunk, sample, by_isal, level, room);
}

}  // namespace

std::size_t deflate_within_promise(Bytes chunk, int level, MutableBytes room) {
  if (level == 0 || chunk.size() >= 2048 * mib) return deflate_with_libdeflate(chunk, level, room);
  if (const auto size = try_faster_than_zlib(chunk, level, room)) return *size;
  return deflate_with_zlib(chunk, level, room);
}

}  // namespace pentad
