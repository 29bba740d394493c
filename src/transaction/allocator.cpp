#include "transaction/allocator.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

constexpr std::uint64_t most_spare_slots = 64;
/// Less growth than this is not worth a search for holes.
constexpr std::uint64_t first_search_at = 16 * kib;

}  // namespace

Allocator::Allocator(Address end, bool published, Address limit)
    : free_(end), end_(end), limit_(limit), published_end_(published ? end : 0), next_search_at_(first_search_at) {}

Extent Allocator::allocate(std::uint64_t size, std::uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  const std::optional<Address> hole = reuse(size, alignment);
  return {hole ? *hole : extend(size, alignment), size};
}

Extent Allocator::allocate_slot() {
  const std::lock_guard lock(mutex_);
  ++slots_taken_;
  if (spare_slots_.size == 0) {
    if (const std::optional<Address> hole = reuse(slot_size, slot_size)) return {*hole, slot_size};
    const std::uint64_t size = slot_size * std::clamp<std::uint64_t>(slots_taken_ / 4, 1, most_spare_slots);
    spare_slots_ = {extend(size, slot_size), size};
  }
  const Extent slot{spare_slots_.address, slot_size};
  spare_slots_ = {slot.end(), spare_slots_.size - slot_size};
  if (slot.address < published_end_) refilled_[slot.address] = slot.end();
  return slot;
}

std::optional<Address> Allocator::reuse(std::uint64_t size, std::uint64_t alignment) {
  std::optional<Address> hole = free_.take_hole(size, alignment);
  // The search may read about as much as the caller writes. It is tried again each time that has quadrupled.
  if (!hole && find_holes_ && (growth_ += size) >= next_search_at_) {
    next_search_at_ = 4 * growth_;
    if (const auto holes = find_holes_(growth_)) {
      find_holes_ = nullptr;
      for (const Extent found : *holes) give_back(found);
      hole = free_.take_hole(size, alignment);
    }
  }
  if (hole && *hole < published_end_) {
    refilled_.erase(refilled_.lower_bound(*hole), refilled_.lower_bound(*hole + size));
    refilled_[*hole] = *hole + size;
  }
  return hole;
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
