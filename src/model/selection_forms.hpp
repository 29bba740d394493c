#pragma once

#include <optional>

#include "pentad/selection.hpp"

// Restates a selection in another of its forms.
namespace pentad {

using Slices = SmallVector<Slice, 4>;

/// A selection's slice on every axis, bound to `extent`.
Slices bound_slices(const Selection& selection, const Shape& extent);

/// One slice per axis that together take the elements of a region, if there are such. The region is not empty.
std::optional<Slices> slices_of(const SpanTree& region);

/// The same elements in the same order, in a form that means them whatever the extent: a slice with a stop for every
/// axis, points, or a region. Throws as `Selection::shape_in` does.
Selection without_extent(const Selection& selection, const Shape& extent);

}  // namespace pentad
