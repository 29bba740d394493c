#include "dataset/virtual_mapping.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "format/selection_encoding.hpp"
#include "model/selection_forms.hpp"
#include "model/slice.hpp"

namespace pentad {
namespace {

/// Checks a name, and returns whether it has `%b`.
bool has_block_number(std::string_view name, Errc code) {
  if (name.empty() || name.find('\0') != std::string_view::npos) fail(code, "a source's name is empty or has a NUL");
  bool found = false;
  for (std::size_t at = name.find('%'); at != std::string_view::npos; at = name.find('%', at + 2)) {
    const std::string_view pair = name.substr(at, 2);
    if (pair != "%b" && pair != "%%") fail(code, "in the source's name {}, a % must be written %%", name);
    found |= pair == "%b";
  }
  return found;
}

std::string expand(std::string_view pattern, std::uint64_t block) {
  std::string name;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_escaped = pattern[at] == '%';
    if (is_escaped) ++at;
    if (is_escaped && pattern[at] == 'b') {
      name += std::to_string(block);
    } else {
      name += pattern[at];
    }
  }
  return name;
}

std::optional<std::size_t> unlimited_axis(const Selection& selection, Errc code) {
  if (!selection.is_only_slices() && selection.as_region() == nullptr) {
    fail(code, "a virtual dataset maps slices or regions, and not points or index lists");
  }
  std::optional<std::size_t> found;
  for (std::size_t axis = 0; axis < selection.slices().size(); ++axis) {
    const Slice& slice = selection.slices()[axis];
    bound_slice(slice, axis, unlimited);
    if (slice.stop != Slice::end) continue;
    if (found) fail(code, "a source's selection has no stop on two axes");
    found = axis;
  }
  return found;
}

Selection with_slice(const Selection& selection, std::size_t axis, const Slice& slice) {
  Slices slices(selection.slices());
  slices[axis] = slice;
  return Selection(slices);
}

/// Counts the elements of a selection that has stops everywhere except on `axis`, where it counts one index.
std::uint64_t count_across(const Selection& selection, std::optional<std::size_t> axis) {
  const Shape anywhere = Shape::filled(format::rank_of(selection), unlimited);
  return (axis ? with_slice(selection, *axis, 0) : selection).shape_in(anywhere).elements();
}

/// Gives every slice a stop, except the one on an unlimited axis.
Selection open_on_one_axis(const Selection& selection, const format::Dataspace& space) {
  const std::size_t rank = space.shape.rank();
  Slices slices(selection.slices());
  if (!selection.is_only_slices() || slices.size() > rank) fail(Errc::invalid_argument, "it needs slices to grow");
  slices.resize(rank);
  std::size_t open = 0;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const bool stays_open = slices[axis].stop == Slice::end && space.max_shape[axis] == unlimited;
    if (!stays_open) slices[axis] = bound_slice(slices[axis], axis, space.shape[axis]);
    open += stays_open ? 1 : 0;
  }
  if (open != 1) {
    fail(Errc::invalid_argument,
         "a source with %b or with a slice that has no stop needs a slice without a stop on one unlimited axis");
  }
  return Selection(slices);
}

}  // namespace

Mapping::Mapping(VirtualSource source, std::size_t rank, Errc code)
    : stated_(std::move(source)),
      virtual_axis_(unlimited_axis(stated_.in_virtual, code)),
      source_axis_(unlimited_axis(stated_.in_source, code)) {
  if (const std::size_t found = format::rank_of(stated_.in_virtual); found != 0 && found != rank) {
    fail(code, "a source is mapped to {} axes of a dataset that has {}", found, rank);
  }
  if (source_axis_ && !virtual_axis_) fail(code, "an unlimited selection in a source is mapped to a limited one");
  const bool is_file_numbered = has_block_number(stated_.file, code);
  if ((has_block_number(stated_.dataset, code) || is_file_numbered) != is_numbered()) {
    fail(code, "%b must be in a source's names exactly when its own selection is limited and the other is not");
  }
}

Mapping Mapping::for_new(VirtualSource source, const format::Dataspace& space) {
  constexpr Errc invalid = Errc::invalid_argument;
  const bool grows = unlimited_axis(source.in_source, invalid) || has_block_number(source.file, invalid) ||
                     has_block_number(source.dataset, invalid);
  const bool is_everything = source.in_virtual.is_only_slices() && source.in_virtual.slices().empty();
  const std::uint64_t whole = space.shape.elements();
  if (grows) {
    source.in_virtual = open_on_one_axis(source.in_virtual, space);
  } else if (!is_everything) {
    source.in_virtual = without_extent(source.in_virtual, space.shape);
  }
  Mapping mapping(std::move(source), space.shape.rank(), invalid);

  // The size of a whole source is known only once it is opened.
  const VirtualSource& stated = mapping.stated_;
  if (stated.in_source.is_only_slices() && stated.in_source.slices().empty()) return mapping;
  const std::uint64_t given = count_across(stated.in_source, mapping.source_axis_);
  std::uint64_t wanted = is_everything && !grows ? whole : count_across(stated.in_virtual, mapping.virtual_axis_);
  if (mapping.is_numbered()) wanted = checked_multiply(wanted, mapping.growing().block, invalid);
  if (given != wanted) fail(invalid, "{} of its elements are mapped to {} of the virtual dataset", given, wanted);
  return mapping;
}

std::string Mapping::file(std::uint64_t block) const { return expand(stated_.file, block); }
std::string Mapping::dataset(std::uint64_t block) const { return expand(stated_.dataset, block); }

std::string Mapping::describe(std::uint64_t block) const {
  return fmt::format("source {} in {}", dataset(block), stated_.file == "." ? "this file" : file(block));
}

const Selection& Mapping::in_source(const Shape& extent) const {
  if (const std::size_t rank = format::rank_of(stated_.in_source); rank != 0 && rank != extent.rank()) {
    fail(Errc::out_of_range, "it has the shape {}, but is mapped with {} axes", to_string(extent), rank);
  }
  return stated_.in_source;
}

std::uint64_t count_within(const Selection& selection, std::size_t axis, std::uint64_t extent) {
  return count_below(bound_slice(selection, axis, unlimited), extent);
}

Selection first_indices(const Selection& selection, std::size_t axis, std::uint64_t count) {
  Slice slice = bound_slice(selection, axis, unlimited);
  if (count > count_of(slice)) fail(Errc::out_of_range, "it maps beyond the largest possible index");
  slice.stop = index_at(slice, count - 1) + 1;
  return with_slice(selection, axis, slice);
}

Selection one_block(const Selection& selection, std::size_t axis, std::uint64_t block) {
  const Slice& slice = selection.slices()[axis];
  const std::uint64_t start = checked_add(slice.start, checked_multiply(block, slice.step));
  return with_slice(selection, axis, Slice::blocks(start, 1, 1, slice.block));
}

}  // namespace pentad
