#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "pentad/small_vector.hpp"

namespace pentad {

/// In a maximum shape: the axis can grow without limit.
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The format's limit on the number of axes.
inline constexpr std::size_t max_rank = 32;

/// One number per axis, slowest axis first: an extent or a position. No axes means a scalar.
class Shape : public SmallVector<std::uint64_t, 4> {
 public:
  Shape() noexcept {}  // NOLINT(modernize-use-equals-default): see SmallVector.
  template <std::integral First, std::integral... Rest>
  Shape(First first, Rest... rest) {
    push_back(static_cast<std::uint64_t>(first));
    (push_back(static_cast<std::uint64_t>(rest)), ...);
  }
  explicit Shape(std::span<const std::uint64_t> extents) : SmallVector(extents) {}

  static Shape filled(std::size_t rank, std::uint64_t value) {
    Shape shape;
    shape.resize(rank, value);
    return shape;
  }

  std::size_t rank() const noexcept { return size(); }

  /// The product of the extents. Throws `Errc::out_of_range` if it does not fit in 64 bits.
  std::uint64_t elements() const {
    std::uint64_t product = 1;
    for (const std::uint64_t extent : *this) {
      if (__builtin_mul_overflow(product, extent, &product)) return elements_despite_overflow();
    }
    return product;
  }

 private:
  std::uint64_t elements_despite_overflow() const;
};

namespace detail {
/// `shape` without its last axes, which must be `inner`. Throws `Errc::invalid_argument` if they are not.
Shape outer_axes(const Shape& shape, const Shape& inner);
}  // namespace detail

/// For example `[3, unlimited]`.
std::string to_string(const Shape& shape);

}  // namespace pentad
