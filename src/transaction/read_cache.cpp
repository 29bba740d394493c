#include "transaction/read_cache.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace pentad {
namespace {

constexpr std::size_t page = 4 * kib;
constexpr std::size_t largest_stretch = 64 * kib;
constexpr std::size_t most_stretches = 16;

}  // namespace

void ReadCache::read(std::uint64_t offset, MutableBytes out) {
  const Extent wanted{offset, out.size()};
  ++counts_.reads;
  if (latest_ >= stretches_.size() || !stretches_[latest_].range.contains(wanted)) {
    const auto found = std::ranges::find_if(stretches_, [&](const Stretch& s) { return s.range.contains(wanted); });
    counts_.misses += found == stretches_.end() ? 1 : 0;
    if (found == stretches_.end() && wanted.size > largest_stretch / 2) {
      storage_.read_one(offset, out);
      return;
    }
    const Stretch& holder = found != stretches_.end() ? *found : fetch(wanted);
    latest_ = static_cast<std::size_t>(&holder - stretches_.data());
  }
  Stretch& stretch = stretches_[latest_];
  stretch.last_use = ++clock_;
  copy_bytes(Bytes(stretch.bytes).subspan(offset - stretch.range.address, out.size()), out.data());
}

ReadCache::Stretch& ReadCache::fetch(Extent wanted) {
  // A small file is read whole. In a large one, stretches start small and double while the reads move forward.
  const bool whole = storage_.size() <= largest_stretch;
  const std::uint64_t start = whole ? 0 : wanted.address / page * page;
  std::uint64_t size = whole ? largest_stretch : page;
  for (const Stretch& earlier : stretches_) {
    if (start >= earlier.range.address && start <= earlier.range.end() + page) {
      size = std::max(size, std::min(2 * earlier.range.size, largest_stretch));
    }
  }
  // Storage behind callbacks is often remote, where each request costs far more than its bytes.
  if (!storage_.runs_on_any_thread()) size = largest_stretch;
  size = std::min(std::max(size, round_up(wanted.end() - start, page)), storage_.size() - start);

  Stretch fresh{.range = {start, size}, .bytes = Buffer(size)};
  storage_.read_one(start, fresh.bytes);
  if (stretches_.size() < most_stretches) return stretches_.emplace_back(std::move(fresh));
  return *std::ranges::min_element(stretches_, {}, &Stretch::last_use) = std::move(fresh);
}

ReadCache::Use ReadCache::use(bool resets) {
  Use use{counts_.reads, counts_.misses, stretches_.size(), 0, most_stretches * largest_stretch};
  for (const Stretch& stretch : stretches_) use.bytes += stretch.bytes.size();
  if (resets) counts_ = {};
  return use;
}

void ReadCache::forget(Extent range) {
  std::erase_if(stretches_, [&](const Stretch& stretch) { return stretch.range.overlaps(range); });
}

}  // namespace pentad
