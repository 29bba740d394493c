#include "transaction/free_space.hpp"

#include "base/arithmetic.hpp"

namespace pentad {
namespace {

/// No structure fits in less, so the padding in front of an aligned block is not worth a record.
constexpr std::uint64_t smallest_useful_padding = 64;

}  // namespace

std::optional<Address> FreeSpace::take_hole(std::uint64_t size, std::uint64_t alignment) {
  const auto fits = [&](const auto& hole) {
    return round_up(hole.second, alignment) + size <= hole.second + hole.first;
  };
  auto candidate = by_size_.lower_bound({size, 0});
  // Tight holes may be misaligned. After a few, go to one that must fit.
  for (int tries = 0; candidate != by_size_.end() && !fits(*candidate); ++tries) {
    candidate = tries < 8 ? std::next(candidate) : by_size_.lower_bound({size + alignment - 1, 0});
  }
  if (candidate == by_size_.end()) return std::nullopt;

  const Extent hole{candidate->second, candidate->first};
  const Address address = round_up(hole.address, alignment);
  remove(by_address_.find(hole.address));
  add({hole.address, address - hole.address});
  add({address + size, hole.end() - address - size});
  return address;
}

Address FreeSpace::take_from_end(std::uint64_t size, std::uint64_t alignment) {
  const Address address = (end_ + alignment - 1) & ~(alignment - 1);
  const Extent padding{end_, address - end_};
  end_ = address + size;
  if (padding.size >= smallest_useful_padding) add(padding);
  return address;
}

void FreeSpace::give_back(Extent extent) {
  if (extent.size == 0) return;
  const auto next = by_address_.lower_bound(extent.address);
  const auto previous = next == by_address_.begin() ? by_address_.end() : std::prev(next);
  const Address free_before = previous == by_address_.end() ? 0 : previous->first + previous->second;
  const Address free_after = next == by_address_.end() ? end_ : next->first;
  if (free_before > extent.address || extent.address > free_after || extent.size > free_after - extent.address) {
    fail(Errc::corrupt, "the file is damaged: two structures claim the space at {:#x}", extent.address);
  }
  if (next != by_address_.end() && extent.end() == free_after) {
    extent.size += next->second;
    remove(next);
  }
  if (previous != by_address_.end() && free_before == extent.address) {
    extent = {previous->first, previous->second + extent.size};
    remove(previous);
  }
  if (extent.end() == end_) {
    end_ = extent.address;
  } else {
    add(extent);
  }
}

void FreeSpace::add(Extent hole) {
  if (hole.size == 0) return;
  by_address_.emplace(hole.address, hole.size);
  by_size_.emplace(hole.size, hole.address);
}

void FreeSpace::remove(Holes::iterator hole) {
  by_size_.erase({hole->second, hole->first});
  by_address_.erase(hole);
}

}  // namespace pentad
