#pragma once

#include <algorithm>
#include <cstdint>

#include "transaction/transaction.hpp"

namespace pentad {

/// Reads the blocks of one structure, each at most once. A sound structure cannot be larger than its file, so this
/// stops a damaged one whose blocks are shared or form a cycle from taking unbounded time and memory.
class BlockLoader {
 public:
  explicit BlockLoader(Transaction& file) : file_(file), limit_(file.end()) {}

  Buffer load(Extent block) {
    count(block);
    return file_.read_block(block);
  }

  void count(Extent block) {
    file_.require_inside(block);
    limit_ = std::max(limit_, file_.end());
    loaded_ += block.size;
    if (loaded_ > limit_) fail(Errc::corrupt, "the file is damaged: blocks near {:#x} form a cycle", block.address);
  }

 private:
  Transaction& file_;
  std::uint64_t limit_;
  std::uint64_t loaded_ = 0;
};

}  // namespace pentad
