#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/cursor.hpp"

namespace pentad {

/// The holes in a file's address space, and its end. Not thread-safe.
class FreeSpace {
 public:
  explicit FreeSpace(Address end = 0) : end_(end) {}

  Address end() const noexcept { return end_; }

  std::uint64_t size_of_holes() const noexcept {
    std::uint64_t total = 0;
    for (const auto& [address, size] : by_address_) total += size;
    return total;
  }

  /// From the smallest hole that fits, if any does.
  std::optional<Address> take_hole(std::uint64_t size, std::uint64_t alignment);
  Address take_from_end(std::uint64_t size, std::uint64_t alignment);

  /// Neighbouring holes join, and one at the end lowers it. Throws `Errc::corrupt` if some of the space is free
  /// already, since two structures then claimed it.
  void give_back(Extent extent);

 private:
  using Holes = std::map<Address, std::uint64_t>;

  void add(Extent hole);
  void remove(Holes::iterator hole);

  Holes by_address_;
  std::set<std::pair<std::uint64_t, Address>> by_size_;
  Address end_;
};

}  // namespace pentad
