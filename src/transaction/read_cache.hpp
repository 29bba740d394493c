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

  struct Use {
    /// Since the counts were last reset.
    std::uint64_t reads = 0;
    std::uint64_t misses = 0;
    std::size_t stretches = 0;
    std::size_t bytes = 0;
    std::size_t most_bytes = 0;
  };
  Use use(bool resets);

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
  Use counts_;
};

}  // namespace pentad
