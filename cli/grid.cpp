#include "grid.hpp"

#include "arrays.hpp"
#include "element.hpp"
#include "escape.hpp"

namespace pentad::cli {

Grid Grid::lines(const Shape& shape, const char* in_line, const char* between_planes) {
  Grid grid{shape, {shape.rank() > 1 ? in_line : "\n", "\n"}};
  grid.separators.resize(shape.rank(), between_planes);
  return grid;
}

void write_grid(const Excerpt& excerpt, const Grid& grid, std::size_t size, const Printer& print,
                const std::string& ending, Output& output) {
  const std::size_t rank = grid.shape.rank();
  Shape position = Shape::filled(rank, 0);
  excerpt.read_native([&](Bytes elements) {
    for (std::size_t offset = 0; offset < elements.size(); offset += size) {
      print(output.text(), elements.data() + offset);
      std::size_t axis = rank;
      while (axis > 0 && ++position[axis - 1] == grid.shape[axis - 1]) position[--axis] = 0;
      output.text() += axis == 0 ? ending : grid.separators[rank - axis];
      output.drain();
    }
  });
}

void write_text(const Excerpt& excerpt, References& references, Output& output) {
  Shape shape = excerpt.shape();
  const Datatype type = unfold_arrays(excerpt.type().native(), shape);
  Printer print = make_printer(type, Syntax::text, references);
  if (is_text(type) && shape.rank() <= 1) {
    // A string with a line to itself needs no quotes, and scripts are better off without.
    print = [&](std::string& out, const std::byte* element) { append_visible(out, text_at(type, element)); };
  }
  write_grid(excerpt, Grid::lines(shape, " ", "\n\n"), type.size(), print, "\n", output);
}

void write_json(const Excerpt& excerpt, References& references, Output& output) {
  if (is_empty(excerpt.shape())) {
    output.text() += excerpt.is_null() ? "null\n" : "[]\n";
    return;
  }
  const Datatype type = excerpt.type().native();
  const std::size_t rank = excerpt.shape().rank();
  Grid grid{excerpt.shape()};
  for (std::size_t ended = 0; ended < rank; ++ended) {
    const std::string gap = ended == 0 && rank > 1 ? " " : std::string("\n").append(rank - ended, ' ');
    grid.separators.push_back(std::string(ended, ']') + "," + gap + std::string(ended, '['));
  }
  output.text().append(rank, '[');
  const Printer print = make_printer(type, Syntax::json, references);
  write_grid(excerpt, grid, type.size(), print, std::string(rank, ']') + "\n", output);
}

}  // namespace pentad::cli
