#include <fmt/format.h>

#include <fmt/core.h>

#include <array>

#include "element.hpp"
#include "escape.hpp"
#include "listing.hpp"
#include "table.hpp"

namespace pentad::cli {
namespace {

constexpr std::array<Table::Column, 6> columns{
    {{"NAME", 60}, {"TYPE", 28}, {"SHAPE", 28}, {"SIZE", 12, true}, {"STORED", 12, true}, {"DETAILS"}}};
enum Column { name, type, shape, size, stored, details };
using Row = std::array<std::string, columns.size()>;

constexpr std::size_t longest_value = 60;
/// Deeper entries show their depth as a number, or the listing would grow with the square of the depth.
constexpr std::size_t deepest_indent = 24;

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  double amount = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; amount >= 1023.95; ++prefix) amount /= 1024;
  return fmt::format("{:.1f} {}iB", amount, *prefix);
}

void add_detail(Row& row, std::string_view detail) {
  append_visible(row[details].append(row[details].empty() ? "" : ", "), detail);
}

void add_error(Row& row, const std::string& error) {
  if (!error.empty()) add_detail(row, "error: " + error);
}

void add_contents(Row& row, const Contents& contents) {
  append_visible(row[type], contents.shown_type());
  row[shape] = contents.is_null ? "null" : contents.shape.empty() ? "scalar" : to_string(contents.shape);
}

std::string and_more(std::size_t count) { return count > 1 ? fmt::format(" and {} more", count - 1) : ""; }

void add_dataset(Row& row, const DatasetFacts& dataset) {
  add_contents(row, dataset.contents);
  if (dataset.size) row[size] = size_text(*dataset.size);
  if (dataset.stored_size) row[stored] = size_text(*dataset.stored_size);
  if (!dataset.dimensions.empty()) add_detail(row, fmt::format("({})", fmt::join(dataset.dimensions, ", ")));
  if (dataset.max_shape != dataset.contents.shape) add_detail(row, "max " + to_string(dataset.max_shape));
  if (dataset.layout == Layout::compact) add_detail(row, "compact");
  if (dataset.layout == Layout::chunked) add_detail(row, "chunks " + to_string(dataset.chunks));
  if (dataset.layout == Layout::virtual_sources) add_detail(row, "virtual");
  for (const Filter& filter : dataset.filters) add_detail(row, to_string(filter));
  if (const auto& segments = dataset.external_segments; !segments.empty()) {
    add_detail(row, "external in " + segments[0].file + and_more(segments.size()));
  }
  if (const auto& sources = dataset.virtual_sources; !sources.empty()) {
    add_detail(row, fmt::format("from {}:{}{}", sources[0].file, sources[0].dataset, and_more(sources.size())));
  }
}

void add_dimensions(Row& row, const std::vector<DimensionFacts>& dimensions) {
  for (const DimensionFacts& axis : dimensions) {
    add_detail(row, fmt::format("{} = {}{}", axis.name, axis.length, axis.is_unlimited ? " (unlimited)" : ""));
  }
}

void add_link(Row& row, const Entry& entry) {
  const Link& link = entry.link;
  if (!entry.same_as.empty()) add_detail(row, "same as " + entry.same_as);
  if (link.kind == Link::Kind::soft) add_detail(row, "soft link to " + link.path);
  if (link.kind == Link::Kind::external) add_detail(row, fmt::format("external link to {}:{}", link.file, link.path));
  if (link.kind == Link::Kind::user_defined) add_detail(row, "user-defined link");
}

class TreeListing final : public Listing {
 public:
  explicit TreeListing(Output& output) : output_(output), table_(columns) {}

  /// The elements as one flat list, cut short.
  std::string short_value(const Readable& attribute, const Shape& extent, References& references) const override {
    const Datatype native = attribute.type().native();
    const Values values = attribute.read_values();
    Shape shown;
    if (!extent.empty()) shown.push_back(std::min(values.bytes.size() / native.size(), longest_value));
    std::string value;
    make_array_printer(make_printer(native, Syntax::text, references), native.size(), shown)(value,
                                                                                             values.bytes.data());
    if (count_characters(value) <= longest_value) return value;
    return std::string(first_characters(value, longest_value - 3)) + "...";
  }

  void add(const Entry& entry, const Facts& facts) override {
    start_row(entry.depth, entry.is_last);
    append_visible(row_[name], entry.link.name);
    const bool is_group = facts.dimensions || (entry.object && entry.object->kind() == ObjectKind::group);
    if (is_group && entry.path != "/") row_[name] += '/';
    add_link(row_, entry);
    if (facts.dataset) add_dataset(row_, *facts.dataset);
    if (facts.dimensions) add_dimensions(row_, *facts.dimensions);
    if (facts.named_type) {
      append_visible(row_[type], to_string(*facts.named_type));
      add_detail(row_, "named datatype");
    }
    add_error(row_, facts.error);
    table_.add_row(row_);

    if (!facts.attributes) return;
    for (const AttributeFacts& attribute : *facts.attributes) {
      start_row(entry.depth + 1, entry.link_count == 0 && &attribute == &facts.attributes->back());
      append_visible(row_[name] += '@', attribute.name);
      if (attribute.contents) add_contents(row_, *attribute.contents);
      row_[details] = attribute.value;
      add_error(row_, attribute.error);
      table_.add_row(row_);
    }
  }

  void finish() override { table_.write(output_); }

 private:
  /// Clears the row and draws its branch.
  void start_row(std::size_t depth, bool is_last) {
    for (std::string& cell : row_) cell.clear();
    if (depth == 0) return;
    for (std::size_t level = 1; level < std::min(depth, deepest_indent); ++level) {
      row_[name] += is_last_at_[level] ? "    " : "│   ";
    }
    if (depth > deepest_indent) row_[name] += fmt::format("[{}] ", depth);
    row_[name] += is_last ? "└── " : "├── ";
    if (depth < deepest_indent) is_last_at_[depth] = is_last;
  }

  Output& output_;
  Table table_;
  Row row_;
  std::array<bool, deepest_indent> is_last_at_{};
};

}  // namespace

std::unique_ptr<Listing> tree_listing(Output& output) { return std::make_unique<TreeListing>(output); }

}  // namespace pentad::cli
