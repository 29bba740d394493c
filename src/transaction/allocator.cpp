#include "transaction/allocator.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

constexpr std::uint64_t most_spare_slots = 64;

// Two things are worth a search for holes. One is growth in this open, from `least_growth` on and again each time that
// has quadrupled. The other is the file's end passing a power of two: opens that each leak a little never search
// otherwise, and this way they stop there for as long as the holes suffice. A search reads far more slowly than data is
// written, so its budget is a small part of the growth.
constexpr std::uint64_t least_growth = 32 * kib;
constexpr std::uint64_t budget_for_growth = 256 * kib;
constexpr std::uint64_t budget_for_doubling = 1 * mib;
constexpr std::uint64_t growth_per_budget = 16;

Address next_doubling(Address end) { return std::bit_ceil(std::max(end, least_growth)); }

}  // namespace

Allocator::Allocator(Address end, bool published, Address limit)
    : free_(end),
      end_(end),
      limit_(limit),
      published_end_(published ? end : 0),
      next_search_at_(least_growth),
      next_doubling_(next_doubling(end)) {}

void Allocator::align_large_blocks(std::uint64_t threshold, std::uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  large_threshold_ = threshold;
  large_alignment_ = alignment;
}

std::uint64_t Allocator::unused() const {
  const std::lock_guard lock(mutex_);
  std::uint64_t total = free_.size_of_holes();
  for (const Extent extent : released_) total += extent.size;
  return total;
}

Extent Allocator::allocate(std::uint64_t size, std::uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  if (size >= large_threshold_) alignment = std::max(alignment, large_alignment_);
  const std::optional<Address> hole = reuse(size, alignment);
  return {hole ? *hole : extend(size, alignment), size};
}

Extent Allocator::allocate_slot(std::uint64_t size) {
  const std::lock_guard lock(mutex_);
  const auto take = [&](std::uint64_t bytes) {
    const Extent front{spare_slots_.address, bytes};
    spare_slots_ = {front.end(), spare_slots_.size - bytes};
    return front;
  };
  ++slots_taken_;
  const std::uint64_t in_sector = std::min(spare_slots_.size, sector_size - spare_slots_.address % sector_size);
  if (in_sector < size) give_back(take(in_sector));
  if (spare_slots_.size == 0) {
    if (const std::optional<Address> hole = reuse(size, std::bit_ceil(size))) return {*hole, size};
    const std::uint64_t run = slot_size * std::clamp<std::uint64_t>(slots_taken_ / 8, 1, most_spare_slots);
    spare_slots_ = {extend(run, slot_size), run};
  }
  const Extent slot = take(size);
  if (slot.address < published_end_) refilled_[slot.address] = slot.end();
  return slot;
}

std::optional<Address> Allocator::reuse(std::uint64_t size, std::uint64_t alignment) {
  std::optional<Address> hole = free_.take_hole(size, alignment);
  if (!hole && find_holes_ && search_before_growing(size)) hole = free_.take_hole(size, alignment);
  if (hole && *hole < published_end_) {
    refilled_.erase(refilled_.lower_bound(*hole), refilled_.lower_bound(*hole + size));
    refilled_[*hole] = *hole + size;
  }
  return hole;
}

/// What this open has allocated lies past the file that the finder sees, and what it has released is still in use
/// there. So the holes are free now too.
bool Allocator::search_before_growing(std::uint64_t size) {
  if (size >= limit_ - std::min(limit_, free_.end())) return false;
  growth_ += size;
  const bool doubles = free_.end() + size > next_doubling_;
  if (!doubles && growth_ < next_search_at_) return false;
  next_search_at_ = std::max(next_search_at_, 4 * growth_);
  next_doubling_ = next_doubling(free_.end() + size);

  const auto holes = find_holes_((doubles ? budget_for_doubling : budget_for_growth) + growth_ / growth_per_budget);
  if (!holes) return false;
  find_holes_ = nullptr;
  for (const Extent hole : *holes) give_back(hole);
  return true;
}

Address Allocator::extend(std::uint64_t size, std::uint64_t alignment) {
  if (size >= limit_ || free_.end() + alignment >= limit_ - size) {
    fail(Errc::out_of_range, "{} more bytes would take the file past the {} that its addresses reach", size, limit_);
  }
  const Address address = free_.take_from_end(size, alignment);
  end_.store(free_.end(), std::memory_order_release);
  return address;
}

void Allocator::release(Extent extent) {
  if (!extent.exists()) return;
  const std::lock_guard lock(mutex_);
  if (is_fresh(extent.address) && !is_pinned()) {
    give_back(extent);
  } else {
    released_.push_back(extent);
  }
}

void Allocator::give_back(Extent extent) {
  free_.give_back(extent);
  end_ = free_.end();
  published_end_ = std::min(published_end_, free_.end());
}

bool Allocator::is_fresh(Address address) const {
  if (address >= published_end_) return true;
  const auto after = refilled_.upper_bound(address);
  return after != refilled_.begin() && address < std::prev(after)->second;
}

bool Allocator::is_published(Address address) const {
  const std::lock_guard lock(mutex_);
  return !is_fresh(address);
}

void Allocator::mark_published() {
  const std::lock_guard lock(mutex_);
  published_end_ = free_.end();
  refilled_.clear();
  find_holes_ = nullptr;
}

void Allocator::reclaim() {
  const std::lock_guard lock(mutex_);
  if (is_pinned()) return;
  for (const Extent extent : std::exchange(released_, {})) give_back(extent);
}

void Allocator::release_spare_slots() {
  const std::lock_guard lock(mutex_);
  give_back(std::exchange(spare_slots_, {0, 0}));
}

}  // namespace pentad
