#include "many/reverse_axes.hpp"

#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "convert/copy.hpp"

namespace pentad {

Selection reversed(const Selection& selection, std::size_t rank) {
  if (selection.is_only_slices() && selection.slices().empty()) return {};
  if (selection.as_region() != nullptr) fail(Errc::unsupported, "a region cannot be taken from a column-major array");
  if (const Selection::Points* points = selection.as_points()) {
    std::vector<std::uint64_t> coordinates = points->coordinates;
    for (std::size_t first = 0; first < coordinates.size(); first += rank) {
      std::ranges::reverse(std::span(coordinates).subspan(first, rank));
    }
    return Selection::points(rank, std::move(coordinates));
  }
  SmallVector<Slice, 4> slices(selection.slices());
  slices.resize(rank);
  std::ranges::reverse(slices);
  Selection result(slices);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (const auto* indices = selection.indices_along(axis)) result = result.along(rank - 1 - axis, *indices);
  }
  return result;
}

void transpose(const std::byte* from, const Shape& shape, std::size_t element_size, std::byte* to) {
  // The input of one band stays in the first-level cache while its columns are gathered.
  constexpr std::uint64_t band = 64;
  Shape extents = shape;
  extents.resize(static_cast<std::size_t>(std::remove(extents.begin(), extents.end(), 1) - extents.begin()));
  const std::uint64_t rows = extents[0];
  const std::uint64_t columns = extents.back();
  const std::uint64_t planes = extents.elements() / rows / columns;

  // The first and last axes span a plane, and those between them number the planes, each way round.
  for (std::uint64_t plane = 0; plane < planes; ++plane) {
    std::uint64_t reversed_plane = 0;
    std::uint64_t rest = plane;
    for (std::size_t axis = extents.rank() - 2; axis > 0; rest /= extents[axis--]) {
      reversed_plane = reversed_plane * extents[axis] + rest % extents[axis];
    }
    for (std::uint64_t row = 0; row < rows; row += band) {
      for (std::uint64_t column = 0; column < columns; ++column) {
        copy_strided(
            {from + ((row * planes + plane) * columns + column) * element_size, planes * columns * element_size},
            {to + ((column * planes + reversed_plane) * rows + row) * element_size, element_size},
            std::min(band, rows - row), element_size);
      }
    }
  }
}

}  // namespace pentad
