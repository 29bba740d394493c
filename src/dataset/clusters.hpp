#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "dataset/plan.hpp"

namespace pentad {

/// Elements that lie side by side both in a chunk and in memory.
struct Run {
  std::uint64_t stored;
  std::uint64_t memory;
  std::uint64_t length;

  std::uint64_t end() const noexcept { return stored + length; }
};

/// Visits the part's runs in order. Short ones that follow each other closely come together, since one system call for
/// all of them and their gaps costs less than one for each. Any other run comes alone.
void for_each_cluster(const Part& part, std::size_t element_size, FunctionRef<void(std::span<const Run>)> visit);

}  // namespace pentad
