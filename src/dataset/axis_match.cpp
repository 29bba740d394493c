#include "dataset/axis_match.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "dataset/element_order.hpp"

namespace pentad {
namespace {

/// The first index from `index` on that both slices take.
std::optional<std::uint64_t> next_common(const Slice& a, const Slice& b, std::uint64_t index) {
  for (;;) {
    const std::uint64_t in_a = count_below(a, index);
    const std::uint64_t in_b = count_below(b, index);
    if (in_a == count_of(a) || in_b == count_of(b)) return std::nullopt;
    index = std::max(index_at(a, in_a), index_at(b, in_b));
    if (index_at(a, in_a) == index_at(b, in_b)) return index;
  }
}

/// Adds the indices that a slice has at `count` consecutive positions.
void add_indices(std::vector<Extent>& runs, const Slice& slice, std::uint64_t position, std::uint64_t count) {
  for (const std::uint64_t end = position + count; position < end;) {
    const std::uint64_t length = std::min(run_length(slice, position), end - position);
    append_run(runs, {index_at(slice, position), length});
    position += length;
  }
}

AxisIndices indices_of(const std::vector<Extent>& runs) {
  if (runs.empty()) return {};
  AxisIndices indices{.slice = {runs[0].address, runs.back().end()}};
  if (runs.size() == 1) return indices;
  indices.slice.step = runs[1].address - runs[0].address;
  indices.slice.block = runs[0].size;
  const auto breaks_pattern = [&](Extent a, Extent b) {
    return a.size != runs[0].size || b.size > a.size || b.address < a.end() ||
           b.address - a.address != indices.slice.step;
  };
  if (std::ranges::adjacent_find(runs, breaks_pattern) == runs.end()) return indices;
  indices.slice = all;
  for (const Extent run : runs) {
    for (std::uint64_t index = run.address; index < run.end(); ++index) indices.list.push_back(index);
  }
  return indices;
}

/// Slices of single indices have evenly spaced ones in common, which need no walk.
AxisMatch match_evenly(const AxisPairing& request, const AxisPairing& mapping, std::uint64_t first) {
  const std::uint64_t reach = std::min(request.own.stop, mapping.own.stop) - 1 - first;
  const std::uint64_t request_steps = mapping.own.step / std::gcd(request.own.step, mapping.own.step);
  const std::uint64_t count = reach / request.own.step / request_steps + 1;
  const std::uint64_t distance = count > 1 ? request_steps * request.own.step : 0;
  const auto counterpart = [&](const AxisPairing& pairing) -> AxisIndices {
    const std::uint64_t start = index_at(pairing.other, count_below(pairing.own, first));
    const std::uint64_t step = std::max<std::uint64_t>(distance / pairing.own.step * pairing.other.step, 1);
    return {.slice = {start, start + (count - 1) * step + 1, step}};
  };
  return {count, counterpart(mapping), counterpart(request)};
}

}  // namespace

AxisMatch match_axis(const AxisPairing& request, const AxisPairing& mapping) {
  std::optional<std::uint64_t> index = next_common(request.own, mapping.own, 0);
  if (index && std::max({request.own.block, request.other.block, mapping.own.block, mapping.other.block}) == 1) {
    return match_evenly(request, mapping, *index);
  }
  std::uint64_t count = 0;
  std::vector<Extent> source;
  std::vector<Extent> memory;
  while (index) {
    const std::uint64_t in_request = count_below(request.own, *index);
    const std::uint64_t in_mapping = count_below(mapping.own, *index);
    const std::uint64_t length = std::min(run_length(request.own, in_request), run_length(mapping.own, in_mapping));
    add_indices(source, mapping.other, in_mapping, length);
    add_indices(memory, request.other, in_request, length);
    count += length;
    index = next_common(request.own, mapping.own, *index + length);
  }
  return {count, indices_of(source), indices_of(memory)};
}

AxisMatch match_axis(std::span<const ListedIndex> request, const Slice& memory, const AxisPairing& mapping) {
  std::uint64_t count = 0;
  std::vector<Extent> in_source;
  std::vector<Extent> in_memory;
  for (auto next = request.begin(); next != request.end();) {
    const std::uint64_t position = count_below(mapping.own, next->index);
    if (position == count_of(mapping.own)) break;
    if (const std::uint64_t mapped = index_at(mapping.own, position); mapped != next->index) {
      next = std::ranges::lower_bound(next, request.end(), mapped, {}, &ListedIndex::index);
      continue;
    }
    add_indices(in_source, mapping.other, position, 1);
    add_indices(in_memory, memory, next->position, 1);
    ++count;
    ++next;
  }
  return {count, indices_of(in_source), indices_of(in_memory)};
}

}  // namespace pentad
