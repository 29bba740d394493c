#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/cursor.hpp"
#include "transaction/free_space.hpp"

namespace pentad {

/// Storage writes this much at once or not at all.
inline constexpr std::uint64_t sector_size = 512;

inline bool is_in_one_sector(Extent extent) { return extent.address % sector_size + extent.size <= sector_size; }

/// Looks for unreachable space in the file as it was opened. Returns nothing if that would mean reading more than
/// `budget` bytes. It runs under the allocator's lock.
using HoleFinder = std::function<std::optional<std::vector<Extent>>(std::uint64_t budget)>;

/// Hands out a writable file's space, and never any that the published file still uses. Thread-safe.
class Allocator {
 public:
  /// Everything below `end` is in use, and `published` or not. No address may reach `limit`.
  Allocator(Address end, bool published, Address limit);

  Address end() const noexcept { return end_.load(std::memory_order_acquire); }

  /// `alignment` is a power of two.
  Extent allocate(std::uint64_t size, std::uint64_t alignment = 1);

  /// From now on, every block of at least `threshold` bytes is aligned to at least that power of two.
  void align_large_blocks(std::uint64_t threshold, std::uint64_t alignment);
  /// The bytes before the end that are known to be free, or will be after the next commit.
  std::uint64_t unused() const;

  /// Room inside one sector, for a header that will be rewritten in place.
  Extent allocate_header(std::uint64_t size) { return allocate(size, std::bit_ceil(size)); }

  /// The same for an object's header. Slots lie together, so that many new objects make one write and listing a group
  /// makes few reads.
  static constexpr std::uint64_t slot_size = 256;
  /// A header whose contents are known may ask for less.
  Extent allocate_slot(std::uint64_t size = slot_size);

  /// Space that was never published is free at once, and the rest at `reclaim`.
  void release(Extent extent);

  /// Whether a crash now could leave a file that refers to this space.
  bool is_published(Address address) const;
  /// Notes that everything allocated so far is about to be published.
  void mark_published();
  /// Frees released space. The published file must no longer refer to it.
  void reclaim();
  /// Frees the slots that were set aside and not used.
  void release_spare_slots();

  /// While the result lives, no space is reused, for the sake of readers that take no locks.
  std::shared_ptr<void> pin() const { return pin_; }
  bool is_pinned() const noexcept { return pin_.use_count() > 1; }

  /// The finder is asked when the file is about to grow, until the first commit.
  void set_hole_finder(HoleFinder finder) { find_holes_ = std::move(finder); }

 private:
  std::optional<Address> reuse(std::uint64_t size, std::uint64_t alignment);
  bool search_before_growing(std::uint64_t size);
  Address extend(std::uint64_t size, std::uint64_t alignment);
  void give_back(Extent extent);
  bool is_fresh(Address address) const;

  mutable std::mutex mutex_;
  FreeSpace free_;
  std::atomic<Address> end_;
  Address limit_;
  std::uint64_t large_threshold_ = 0;
  std::uint64_t large_alignment_ = 1;
  /// Space is unpublished from here on, and in `refilled_`.
  Address published_end_;
  std::map<Address, Address> refilled_;
  std::vector<Extent> released_;
  Extent spare_slots_{0, 0};
  std::uint64_t slots_taken_ = 0;
  std::shared_ptr<void> pin_ = std::make_shared<char>();

  HoleFinder find_holes_;
  std::uint64_t growth_ = 0;
  std::uint64_t next_search_at_;
  Address next_doubling_;
};

}  // namespace pentad
