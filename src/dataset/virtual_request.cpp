#include "dataset/virtual_request.hpp"

#include <algorithm>
#include <utility>

#include "dataset/element_order.hpp"
#include "dataset/plan.hpp"

namespace pentad {
namespace {

bool is_by_axis(const Selection& selection) {
  return selection.as_points() == nullptr && selection.as_region() == nullptr;
}

/// How many indices a selection takes on each axis.
Shape counts_of(const Selection& selection, const Shape& extent) {
  Shape counts;
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    const std::vector<std::uint64_t>* listed = selection.indices_along(axis);
    counts.push_back(listed != nullptr ? listed->size() : count_of(bound_slice(selection, axis, extent[axis])));
  }
  return counts;
}

/// The offset of a selection's first element, if all the others follow it without a gap.
std::optional<std::uint64_t> start_if_dense(const Selection& selection, const Shape& extent) {
  if (!selection.is_only_slices()) return std::nullopt;
  const ElementOrder order(selection, extent);
  const std::uint64_t first = order.run_at(0).address;
  return order.run_at(order.size() - 1).address - first == order.size() - 1 ? std::optional(first) : std::nullopt;
}

/// Cuts runs wherever their counterparts in memory have a gap, and turns their positions into offsets there.
std::vector<SelectedRun> through_memory(const std::vector<SelectedRun>& runs, std::vector<SelectedRun> memory) {
  std::ranges::sort(memory, {}, &SelectedRun::position);
  std::vector<SelectedRun> cut;
  for (SelectedRun run : runs) {
    auto next = std::ranges::upper_bound(memory, run.position, {}, &SelectedRun::position) - 1;
    for (; run.length > 0; ++next) {
      const std::uint64_t skipped = run.position - next->position;
      const std::uint64_t length = std::min(run.length, next->length - skipped);
      cut.push_back({run.offset, next->offset + skipped, length});
      run = {run.offset + length, run.position + length, run.length - length};
    }
  }
  return cut;
}

}  // namespace

std::vector<SelectedRun> runs_of(const Selection& selection, const Shape& extent) {
  std::vector<SelectedRun> runs;
  plan({selection, extent, ChunkGrid(extent)}, [&](const Batch& batch) {
    batch[0].for_each_run([&](std::uint64_t offset, std::uint64_t position, std::uint64_t length) {
      runs.push_back({offset, position, length});
    });
  });
  return runs;
}

VirtualRequest::VirtualRequest(const Selection& selection, const Shape& extent, const Selection* part,
                               const Shape& memory_shape)
    : selection_(selection), extent_(extent), part_(part), memory_shape_(memory_shape) {
  if (const std::optional<std::uint64_t> first = part != nullptr ? start_if_dense(*part, memory_shape) : 0) {
    part_ = nullptr;
    first_ = *first;
    memory_shape_ = is_by_axis(selection) ? counts_of(selection, extent) : selection.shape_in(extent);
  }
  if (!is_by_axis(selection)) return;
  memory_ = pair_up(counts_of(selection, extent), part_ != nullptr ? *part_ : Selection(), memory_shape_);
  lists_.resize(extent.rank());
  for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
    const std::vector<std::uint64_t>* listed = selection.indices_along(axis);
    if (listed == nullptr) continue;
    for (const std::uint64_t index : *listed) lists_[axis].push_back({index, lists_[axis].size()});
    std::ranges::stable_sort(lists_[axis], {}, &ListedIndex::index);
  }
}

auto VirtualRequest::pair_up(const Shape& counts, const Selection& other, const Shape& other_extent)
    -> std::optional<Counterpart> {
  if (!other.is_only_slices()) return std::nullopt;
  Counterpart counterpart{.slices = bound_slices(other, other_extent)};
  std::size_t next = 0;
  const auto next_count = [&] {
    while (next < other_extent.rank() && count_of(counterpart.slices[next]) == 1) ++next;
    return next < other_extent.rank() ? count_of(counterpart.slices[next]) : 0;
  };
  for (const std::uint64_t count : counts) {
    if (count != 1 && count != next_count()) return std::nullopt;
    counterpart.axes.push_back(count == 1 ? std::nullopt : std::optional(next++));
  }
  return next_count() == 0 ? std::optional(std::move(counterpart)) : std::nullopt;
}

Selection VirtualRequest::Counterpart::narrowed(std::vector<AxisMatch>& matches, AxisIndices AxisMatch::* side) const {
  Slices taken = slices;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis]) taken[*axes[axis]] = (matches[axis].*side).slice;
  }
  Selection selection(taken);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    std::vector<std::uint64_t>& list = (matches[axis].*side).list;
    if (!list.empty()) selection = selection.along(*axes[axis], std::move(list));
  }
  return selection;
}

std::optional<SourceTransfer> VirtualRequest::match_axes(const Selection& in_virtual, const Selection& in_source,
                                                         const Shape& source_extent) const {
  if (!memory_ || !in_virtual.is_only_slices()) return std::nullopt;
  const std::optional<Counterpart> source = pair_up(counts_of(in_virtual, extent_), in_source, source_extent);
  if (!source) return std::nullopt;
  std::vector<AxisMatch> matches;
  matches.reserve(extent_.rank());
  std::uint64_t elements = 1;
  for (std::size_t axis = 0; axis < extent_.rank(); ++axis) {
    const AxisPairing mapping{bound_slice(in_virtual, axis, extent_[axis]), source->on(axis)};
    matches.push_back(lists_[axis].empty()
                          ? match_axis({bound_slice(selection_, axis, extent_[axis]), memory_->on(axis)}, mapping)
                          : match_axis(lists_[axis], memory_->on(axis), mapping));
    if (matches.back().count == 0) return SourceTransfer();
    // An index that is listed twice needs an axis of the source on which to repeat it.
    if (matches.back().count > 1 && !source->axes[axis]) return std::nullopt;
    elements *= matches.back().count;
  }
  return SourceTransfer{source->narrowed(matches, &AxisMatch::source), memory_shape_, first_,
                        memory_->narrowed(matches, &AxisMatch::memory), elements};
}

void VirtualRequest::list_runs() {
  runs_ = runs_of(selection_, extent_);
  // Of two writes to one element, the later must stay the later.
  std::ranges::sort(runs_, {}, &SelectedRun::position);
  if (part_ != nullptr) runs_ = through_memory(runs_, runs_of(*part_, memory_shape_));
  std::ranges::stable_sort(runs_, {}, &SelectedRun::offset);
  std::uint64_t reach = 0;
  for (const SelectedRun& run : runs_) reach_.push_back(reach = std::max(reach, run.offset + run.length));
}

std::vector<SourceTransfer> VirtualRequest::match_runs(const Selection& in_virtual, const Selection& in_source,
                                                       const Shape& source_extent) {
  if (runs_.empty()) list_runs();
  const ElementOrder mapped(in_virtual, extent_);
  const ElementOrder source(in_source, source_extent);
  const std::uint64_t size = std::min(mapped.size(), source.size());
  std::vector<Extent> source_runs;
  std::vector<Extent> memory_runs;
  std::uint64_t elements = 0;
  for (auto next = reach_.begin(); next != reach_.end();) {
    const SelectedRun& run = runs_[static_cast<std::size_t>(next - reach_.begin())];
    std::uint64_t position = mapped.count_before(run.offset);
    if (position >= size) break;
    const std::uint64_t end = std::min(mapped.count_before(run.offset + run.length), size);
    // After a miss, the runs that end before the next mapped element are skipped.
    next = position < end ? next + 1 : std::upper_bound(next + 1, reach_.end(), mapped.run_at(position).address);
    elements += end - position;
    while (position < end) {
      const Extent here = mapped.run_at(position);
      const Extent there = source.run_at(position);
      const std::uint64_t length = std::min({here.size, there.size, end - position});
      append_run(source_runs, {there.address, length});
      append_run(memory_runs, {run.position + here.address - run.offset, length});
      position += length;
    }
  }

  const Shape flat(memory_shape_.elements());
  std::vector<SourceTransfer> transfers;
  if (source_extent.empty()) {
    // No selection takes a scalar twice.
    for (const Extent run : memory_runs) {
      for (std::uint64_t offset = run.address; offset < run.end(); ++offset) {
        transfers.push_back({{}, flat, first_, {offset}, 1});
      }
    }
  } else if (elements > 0) {
    transfers.push_back(
        {selection_of(source_runs, source_extent), flat, first_, selection_of(memory_runs, flat), elements});
  }
  return transfers;
}

std::vector<SourceTransfer> VirtualRequest::match(const Selection& in_virtual, const Selection& in_source,
                                                  const Shape& source_extent) {
  std::optional<SourceTransfer> transfer = match_axes(in_virtual, in_source, source_extent);
  if (!transfer) return match_runs(in_virtual, in_source, source_extent);
  std::vector<SourceTransfer> transfers;
  if (transfer->elements > 0) transfers.push_back(std::move(*transfer));
  return transfers;
}

}  // namespace pentad
