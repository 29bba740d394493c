#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pentad/selection.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// The indices that a subscript takes from one axis.
struct Stride {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t step = 1;
  bool descends = false;
  bool keeps_axis = true;

  std::uint64_t index(std::uint64_t position) const {
    return descends ? first - position * step : first + position * step;
  }
};

/// An axis that descends is selected by listing its indices.
Selection selection_of(std::span<const Stride> strides);

/// What NumPy takes between brackets: indices, slices and one `...`.
class Subscript {
 public:
  /// Throws `Errc::invalid_argument` if the text is malformed. Empty text selects everything.
  explicit Subscript(std::string_view text);

  /// One stride for each axis. Throws `Errc::out_of_range` for an index outside its axis, or for too many indices.
  std::vector<Stride> resolve(const Shape& shape) const;
  /// The same as one selection.
  Selection select(const Shape& shape) const;

 private:
  /// Holds any extent with either sign.
  using Number = __int128;

  struct Term {
    std::optional<Number> start;
    std::optional<Number> stop;
    Number step = 1;
    bool is_index = false;

    static Term parse(std::string_view text);
    Stride resolve(std::size_t axis, Number extent) const;
  };

  std::vector<Term> terms_;
  /// How many terms come before the `...`.
  std::optional<std::size_t> ellipsis_;
};

}  // namespace pentad
