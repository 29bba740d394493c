#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "pentad/shape.hpp"
#include "pentad/small_vector.hpp"

namespace pentad {

/// Part of one axis: blocks of `block` indices, one every `step`, from `start` and below `stop`.
struct Slice {
  /// As `stop`: up to the end of the axis.
  static constexpr std::uint64_t end = unlimited;

  /// The whole axis.
  constexpr Slice() = default;

  /// One index. The axis is left out of the result's shape.
  template <std::integral Index>
  constexpr Slice(Index index) : start(position(index)), stop(start + 1), keeps_axis(false) {}

  template <std::integral Start, std::integral Stop, std::integral Step = int>
  constexpr Slice(Start first, Stop limit, Step stride = 1)
      : start(position(first)), stop(position(limit)), step(position(stride)) {}

  /// What HDF5 calls a hyperslab. `count` may be `unlimited`, for as many blocks as fit.
  static Slice blocks(std::uint64_t start, std::uint64_t step, std::uint64_t count, std::uint64_t block);

  bool operator==(const Slice&) const = default;

  std::uint64_t start = 0;
  std::uint64_t stop = end;
  std::uint64_t step = 1;
  std::uint64_t block = 1;
  bool keeps_axis = true;

 private:
  [[noreturn]] static void refuse_negative(std::int64_t value);

  template <std::integral Number>
  static constexpr std::uint64_t position(Number value) {
    if (std::cmp_less(value, 0)) refuse_negative(static_cast<std::int64_t>(value));
    return static_cast<std::uint64_t>(value);
  }
};

/// A whole axis.
inline constexpr Slice all{};

struct SpanTree;

/// A set of elements of any form, built from blocks with set operations. Its elements are taken in row-major order.
class Region {
 public:
  /// No elements.
  Region() = default;
  /// One slice for every axis, each with a `stop` of its own.
  explicit Region(std::span<const Slice> slices);
  Region(std::initializer_list<Slice> slices) : Region(std::span(slices.begin(), slices.size())) {}

  /// Uniting n blocks one by one takes O(n log n).
  Region& operator|=(const Region& other);
  Region& operator&=(const Region& other);
  Region& operator-=(const Region& other);
  Region& operator^=(const Region& other);
  friend Region operator|(Region a, const Region& b) { return std::move(a |= b); }
  friend Region operator&(Region a, const Region& b) { return std::move(a &= b); }
  friend Region operator-(Region a, const Region& b) { return std::move(a -= b); }
  friend Region operator^(Region a, const Region& b) { return std::move(a ^= b); }

  /// The elements in canonical form, or null if there are none.
  std::shared_ptr<const SpanTree> tree() const;

 private:
  /// Their union is the region. Each is much smaller than the one before, which makes many small unions cheap.
  std::vector<std::shared_ptr<const SpanTree>> parts_;
};

/// Which elements of an array a read or write covers, and in what order. Indices outside the array are an error.
///
///     {}                      everything
///     {3}                     row 3
///     {{0, 10}, {0, 8, 2}}    rows 0 to 9, and of those every second column below 8
///     {all, 5}                column 5
class Selection {
 public:
  /// Listed indices in place of the slice on one axis.
  struct IndexList {
    std::size_t axis = 0;
    std::vector<std::uint64_t> indices;
  };
  struct Points {
    std::size_t rank = 0;
    /// `rank` numbers for each point.
    std::vector<std::uint64_t> coordinates;
  };
  struct Irregular;

  Selection() noexcept {}  // NOLINT(modernize-use-equals-default): see SmallVector.
  /// One slice per leading axis. Later axes are taken whole.
  explicit Selection(std::span<const Slice> slices) : slices_(slices) {}
  Selection(std::initializer_list<Slice> slices) {
    for (const Slice& slice : slices) slices_.push_back(slice);
  }
  /// The result has one axis.
  Selection(const Region& region);

  /// Single elements, in the order given. The result has one axis.
  static Selection points(std::size_t rank, std::vector<std::uint64_t> coordinates);

  /// This selection of slices with `axis` taken at `indices`, which may repeat and be in any order.
  Selection along(std::size_t axis, std::vector<std::uint64_t> indices) const;

  /// The shape of what this selects from an array of `extent`. Throws `Errc::out_of_range` if it reaches outside.
  Shape shape_in(const Shape& extent) const;

  /// A selection is either slices with any index lists, or points, or a region.
  std::span<const Slice> slices() const noexcept { return slices_; }
  const std::vector<std::uint64_t>* indices_along(std::size_t axis) const noexcept {
    return irregular_ ? find_indices(axis) : nullptr;
  }
  const Points* as_points() const noexcept;
  /// A region with no elements has a tree with no spans.
  const SpanTree* as_region() const noexcept;
  bool is_only_slices() const noexcept { return !irregular_; }

 private:
  const std::vector<std::uint64_t>* find_indices(std::size_t axis) const noexcept;

  SmallVector<Slice, 4> slices_;
  std::shared_ptr<const Irregular> irregular_;
};

}  // namespace pentad
