#include "filters/deflate_history.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "filters/deflate_choice.hpp"
#include "filters/deflate_encoders.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t largest_small_chunk = 64 * kib;
/// A smaller dataset would not earn back the cost of a trial.
constexpr std::uint64_t least_before_trials = 16 * kib;
/// A prime, so that trials fall in step with few chunk grids.
constexpr std::uint64_t longest_interval = 37;
/// Below the 3% that is promised, since trials are only a sample.
constexpr float allowed_trial_excess = 1.02F;
constexpr float earlier_weight = 0.9F;

}  // namespace

bool DeflateHistory::advance(std::uint64_t chunk_size) noexcept {
  is_trial_ = chunk_size <= largest_small_chunk && chunks_++ == next_trial_;
  if (is_trial_ && chunks_ * chunk_size < least_before_trials) {
    ++next_trial_;
    is_trial_ = false;
  }
  // What rests on the latest trial is never more than a small part of the dataset.
  if (is_trial_) next_trial_ += std::clamp<std::uint64_t>(chunks_ / 4, 1, longest_interval);
  return is_trial_;
}

std::size_t DeflateHistory::run(Encoder encoder, Bytes chunk, int level, MutableBytes room) {
  if (encoder == isal) return deflate_with_isal(chunk, room);
  if (encoder == zlib) return deflate_with_zlib(chunk, level, room);
  return deflate_with_libdeflate(chunk, encoder == libdeflate ? level : std::min(level + 1, 9), room);
}

std::size_t DeflateHistory::hold_trial(Bytes chunk, int level, MutableBytes room) {
  const std::size_t size = run(zlib, chunk, level, room);
  std::shift_right(latest_.begin(), latest_.end(), 1);
  Buffer scratch(room.size());
  for (const Encoder encoder : {zlib, libdeflate_higher, libdeflate, isal}) {
    const std::size_t made = encoder == zlib ? size : run(encoder, chunk, level, scratch);
    latest_[0][encoder] = static_cast<std::uint32_t>(made);
    totals_[encoder] = earlier_weight * totals_[encoder] + static_cast<float>(made);
    if (totals_[encoder] <= allowed_trial_excess * totals_[zlib]) choice_ = encoder;
  }
  // On very repetitive data, zlib's low levels are faster than libdeflate.
  if (choice_ != isal && level < 4 && size < chunk.size() / 32) choice_ = zlib;
  return size;
}

std::size_t DeflateHistory::encode(Bytes chunk, int level, MutableBytes room) {
  if (is_trial_ && level > 0) return hold_trial(chunk, level, room);
  if (latest_[0][zlib] == 0) return deflate_within_promise(chunk, level, room);
  const std::size_t size = run(choice_, chunk, level, room);
  // The choice holds only for a chunk that is like a trial on which the encoder did keep up.
  const auto is_like = [&](const std::array<std::uint32_t, encoders>& trial) {
    const std::size_t tried = trial[choice_];
    return 100 * tried <= 104 * std::size_t{trial[zlib]} && 3 * size >= 2 * tried && 4 * size <= 5 * tried;
  };
  return choice_ == zlib || std::ranges::any_of(latest_, is_like) ? size : run(zlib, chunk, level, room);
}

}  // namespace pentad
