#pragma once

#include <string>
#include <vector>

#include "excerpt.hpp"
#include "output.hpp"
#include "printer.hpp"

namespace pentad::cli {

/// How elements are laid out in a format made of text.
struct Grid {
  /// Has as many elements as are printed.
  Shape shape;
  /// What follows an element that is not the last, by the number of axes that end with it.
  std::vector<std::string> separators;

  /// A line for each row along the last axis, or for each element if there is just one axis.
  static Grid lines(const Shape& shape, const char* in_line, const char* between_planes);
};

/// Prints the excerpt as elements of `size` bytes, and then `ending` if there were any.
void write_grid(const Excerpt& excerpt, const Grid& grid, std::size_t size, const Printer& print,
                const std::string& ending, Output& output);

}  // namespace pentad::cli
