#include "table.hpp"

#include <algorithm>

#include "escape.hpp"

namespace pentad::cli {

Table::Table(std::span<const Column> columns) : columns_(columns), widths_(columns.size()) {}

void Table::add_row(std::span<const std::string> cells) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    Cell& cell = cells_.emplace_back();
    if (cells[i].empty()) continue;
    auto* copy = reinterpret_cast<char*>(text_.allocate(cells[i].size()));
    cell = {{copy, cells[i].copy(copy, cells[i].size())}, count_characters(cells[i])};
    widths_[i] = std::max({widths_[i], columns_[i].title.size(), cell.width <= columns_[i].widest ? cell.width : 0});
  }
}

void Table::write(Output& output) const {
  std::vector<Cell> row;
  row.reserve(columns_.size());
  for (const Column& column : columns_) row.push_back({column.title, column.title.size()});
  write_row(row, output);
  for (auto next = cells_.begin(); next != cells_.end();) {
    for (Cell& cell : row) cell = *next++;
    write_row(row, output);
  }
}

void Table::write_row(const std::vector<Cell>& cells, Output& output) const {
  constexpr std::size_t gap = 2;
  std::size_t written = 0;
  std::size_t column_start = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (widths_[i] == 0) continue;
    if (const Cell& cell = cells[i]; !cell.text.empty()) {
      const std::size_t indent = columns_[i].aligns_right ? widths_[i] - std::min(cell.width, widths_[i]) : 0;
      const std::size_t start = std::max(column_start + indent, written == 0 ? 0 : written + gap);
      output.text().append(start - written, ' ').append(cell.text);
      written = start + cell.width;
    }
    column_start += widths_[i] + gap;
  }
  output.text() += '\n';
  output.drain();
}

}  // namespace pentad::cli
