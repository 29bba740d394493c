#include "netcdf/classic_layout.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"

namespace pentad::netcdf {
namespace {

std::uint64_t padded_size(const VariableNode& variable) { return round_up(slab_size(variable), 4); }

/// A lone record variable has no padding between its records.
std::uint64_t record_size_of(const FileNode& file) {
  const bool is_padded = std::ranges::count_if(file.variables, has_records) > 1;
  std::uint64_t size = 0;
  for (const VariableNode& variable : file.variables) {
    if (has_records(variable)) size = checked_add(size, is_padded ? padded_size(variable) : slab_size(variable));
  }
  return size;
}

/// The fixed variables, and then the others.
std::vector<const VariableNode*> in_file_order(const FileNode& file) {
  std::vector<const VariableNode*> order;
  for (const bool records : {false, true}) {
    for (const VariableNode& variable : file.variables) {
      if (has_records(variable) == records) order.push_back(&variable);
    }
  }
  return order;
}

/// Only the last variable may be larger than a size field can say.
void require_fit(Format format, const VariableNode& variable, std::uint64_t begin, bool is_last) {
  const std::uint64_t largest = format == Format::cdf1 ? INT32_MAX : format == Format::cdf2 ? UINT32_MAX : INT64_MAX;
  const std::uint64_t furthest = format == Format::cdf1 ? INT32_MAX : INT64_MAX;
  if (begin > furthest || (!is_last && slab_size(variable) > largest - 3)) {
    refuse(Rule::variable_too_large, "{} does not fit the file's format", variable.name);
  }
}

std::uint64_t aligned(std::uint64_t offset, std::uint64_t alignment) {
  return round_up(offset, round_up(std::max<std::uint64_t>(alignment, 1), 4));
}

}  // namespace

ClassicLayout ClassicLayout::stated(const FileNode& file, std::vector<std::uint64_t> begins) {
  ClassicLayout layout{.begins = std::move(begins), .record_size = record_size_of(file)};
  std::uint64_t end = 0;
  bool is_in_records = false;
  for (const VariableNode* variable : in_file_order(file)) {
    const std::uint64_t begin = layout.begins[variable->serial];
    if (begin < end) refuse(Rule::not_netcdf, "damaged header: {} overlaps the variable before it", variable->name);
    if (end == 0) layout.data_begin = begin;
    end = checked_add(begin, padded_size(*variable));
    if (!is_in_records) layout.records_begin = has_records(*variable) ? begin : end;
    is_in_records = has_records(*variable);
  }
  return layout;
}

ClassicLayout ClassicLayout::extended(const FileNode& file, std::uint64_t header_size, const Spacing& spacing) const {
  ClassicLayout next{.begins = begins, .data_begin = data_begin, .record_size = record_size_of(file)};
  next.begins.resize(file.variables.size());
  if (const std::uint64_t wanted = checked_add(header_size, spacing.after_header); wanted > data_begin) {
    next.data_begin = aligned(wanted, spacing.data_alignment);
  }
  const std::vector<const VariableNode*> order = in_file_order(file);
  std::uint64_t end = next.data_begin;
  const auto place = [&](bool records) {
    for (const VariableNode* variable : order) {
      if (has_records(*variable) != records) continue;
      std::uint64_t& begin = next.begins[variable->serial];
      begin = records ? end : std::max(begin, end);
      require_fit(file.format, *variable, begin, variable == order.back());
      end = checked_add(begin, padded_size(*variable));
    }
  };
  place(false);
  end = checked_add(end, spacing.before_records);
  end = next.records_begin = end > records_begin ? aligned(end, spacing.record_alignment) : records_begin;
  place(true);
  return next;
}

std::uint64_t ClassicLayout::file_size(std::uint64_t records) const {
  return checked_add(records_begin, checked_multiply(records, record_size));
}

bool ClassicLayout::moves(const ClassicLayout& next, const FileNode& file, std::uint64_t records) const {
  if (records > 0 && record_size != next.record_size) return true;
  for (std::size_t serial = 0; serial < begins.size(); ++serial) {
    if (begins[serial] != next.begins[serial] && (records > 0 || !has_records(file.variables[serial]))) return true;
  }
  return false;
}

void copy_range(const Storage& source, std::uint64_t from, Storage& target, std::uint64_t to, std::uint64_t size) {
  if (&source == &target && from == to) return;
  Buffer block(std::min<std::uint64_t>(size, mib));
  while (size > 0) {
    const MutableBytes part = MutableBytes(block).first(std::min(size, block.size()));
    size -= part.size();
    source.read_one(from + size, part);
    target.write_one(to + size, part);
  }
}

}  // namespace pentad::netcdf
