#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter.hpp"
#include "pentad/selection.hpp"

namespace pentad::python {

/// What stands between the brackets of `array[...]`, for an array of some shape. It takes integers, slices with any
/// step, `...`, `None`, `MultiBlockSlice`s, one list or mask along an axis, or a mask of the whole array. Unlike in
/// NumPy, and as in h5py, a list's axis stays where it is. Everything here needs Python's lock.
class Index {
 public:
  /// Raises what h5py raises for a key that does not suit `extent`.
  Index(nb::handle key, const Shape& extent);
  /// What a region reference selects, in the shape that h5py gives it.
  Index(Selection region, const Shape& extent);

  /// Slices, if it has them, cover every axis, have stops, and run forwards.
  const Selection& selection() const noexcept { return selection_; }
  /// The shape in which the engine passes the elements.
  const Shape& shape() const noexcept { return shape_; }
  /// The shape of `array[key]`.
  Shape result_shape() const;
  bool has_ellipsis() const noexcept { return has_ellipsis_; }
  /// Whether the result is just what the engine passes.
  bool is_straight() const noexcept { return !has_turns_; }

  /// Views of an array in `shape` as the result, and the other way round.
  nb::object to_result(nb::object array) const;
  nb::object from_result(nb::object array) const;

 private:
  /// What becomes of one axis of the result.
  enum class Turn : std::uint8_t { kept, reversed, inserted };

  bool select_masked(nb::handle mask, const Shape& extent);
  Slice range_of(nb::handle slice, std::uint64_t extent);
  void add_axis(std::uint64_t length, Turn turn = Turn::kept);
  nb::object turned(nb::handle array, nb::handle for_inserted) const;

  Selection selection_;
  Shape shape_;
  SmallVector<Turn, 8> turns_;
  bool has_turns_ = false;
  bool has_ellipsis_ = false;
};

/// A selection with one index list as a region, if the list rises, and otherwise unchanged.
Selection listed_as_region(const Selection& selection, const Shape& extent);

}  // namespace pentad::python
