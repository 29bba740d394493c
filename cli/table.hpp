#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "output.hpp"
#include "pentad/buffer.hpp"

namespace pentad::cli {

/// Rows of UTF-8 text in aligned columns.
class Table {
 public:
  struct Column {
    std::string_view title;
    /// A longer cell does not widen the column. It pushes the rest of its own row aside.
    std::size_t widest = 0;
    bool aligns_right = false;
  };

  /// Refers to `columns`.
  explicit Table(std::span<const Column> columns);

  /// One cell for each column. A column that stays empty is left out.
  void add_row(std::span<const std::string> cells);
  void write(Output& output) const;

 private:
  struct Cell {
    std::string_view text;
    std::size_t width = 0;
  };

  void write_row(const std::vector<Cell>& cells, Output& output) const;

  std::span<const Column> columns_;
  std::vector<std::size_t> widths_;
  Arena text_;
  std::deque<Cell> cells_;
};

}  // namespace pentad::cli
