#pragma once

#include <cstdint>
#include <vector>

#include "base/cursor.hpp"
#include "storage/storage.hpp"

namespace pentad {

/// Recently read stretches of a file, so that small reads near one another share a system call. Not thread-safe.
class ReadCache {
 public:
  explicit ReadCache(const Storage& storage) : storage_(storage) {}

  /// The range must lie inside the storage.
  void read(std::uint64_t offset, MutableBytes out);
  void forget(Extent range);
  void clear() { stretches_.clear(); }

 private:
  struct Stretch {
    Extent range;
    Buffer bytes;
    std::uint64_t last_use = 0;
  };

  Stretch& fetch(Extent wanted);

  const Storage& storage_;
  std::vector<Stretch> stretches_;
  std::size_t latest_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace pentad
