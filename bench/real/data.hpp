// Seeded values that compress as measured data does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "library.hpp"

namespace bench {

/// Knuth's MMIX generator, which the Python side has too.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint32_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(state_ >> 32);
  }
  std::uint64_t below(std::uint64_t limit) { return next() % limit; }
  double fraction() { return next() / 0x1p32; }

 private:
  std::uint64_t state_;
};

enum class Look : std::uint8_t {
  /// A smooth field plus noise.
  field,
  /// Poisson counts with a mean of 3.
  counts,
  /// Zeros, with a count in one element of a hundred.
  sparse,
};

/// Values from 0 to 255, unless they are a field in an integer type that has room for more.
std::vector<std::byte> make_values(Type type, const Extents& shape, Look look);

/// Of 3 to 12 letters.
std::vector<std::string> make_words(std::size_t count);

}  // namespace bench
