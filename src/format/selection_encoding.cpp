#include "format/selection_encoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "base/arithmetic.hpp"
#include "model/selection_forms.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"

namespace pentad::format {
namespace {

enum class Kind : std::uint32_t { none, points, hyperslab, all };

constexpr unsigned regular_flag = 0x01;
constexpr std::uint64_t largest_narrow = std::numeric_limits<std::uint32_t>::max();

using Numbers = std::span<const std::uint64_t>;

std::uint32_t decode_version(Cursor& in, std::uint32_t newest) {
  const std::uint32_t version = in.u32();
  if (version < 1 || version > newest) in.corrupt("unknown version {} of a selection", version);
  return version;
}

std::size_t decode_width(Cursor& in) {
  const std::size_t width = in.u8();
  if (width != 2 && width != 4 && width != 8) in.corrupt("a selection has numbers of {} bytes", width);
  return width;
}

std::size_t decode_rank(Cursor& in) {
  const std::size_t rank = in.u32();
  if (rank == 0 || rank > max_rank) in.corrupt("a selection has {} axes", rank);
  return rank;
}

/// A count, and then `each` numbers per item.
std::vector<std::uint64_t> decode_list(Cursor& in, std::size_t each, std::size_t width) {
  Cursor list = in.take(checked_multiply(in.uint(width), each * width));
  std::vector<std::uint64_t> numbers(list.remaining() / width);
  for (std::uint64_t& number : numbers) number = list.uint(width);
  return numbers;
}

Selection decode_points(Cursor& in) {
  const bool is_original = decode_version(in, 2) == 1;
  if (is_original) in.skip(8);
  const std::size_t width = is_original ? 4 : decode_width(in);
  const std::size_t rank = decode_rank(in);
  return Selection::points(rank, decode_list(in, rank, width));
}

Selection decode_regular(Cursor& in, std::size_t rank, std::size_t width) {
  Slices slices;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::uint64_t start = in.uint(width);
    const std::uint64_t step = in.uint(width);
    const std::uint64_t count = in.uint_or_all_ones(width);
    const Slice slice = Slice::blocks(start, step, count, in.uint_or_all_ones(width));
    slices.push_back(slice.stop == Slice::end ? slice : bound_slice(slice, axis, unlimited));
  }
  return Selection(slices);
}

/// Whether, on the first axis where two blocks differ, the second lies wholly after the first.
bool are_in_order(const Slices& first, const Slices& second) {
  const auto [a, b] = std::ranges::mismatch(first, second);
  return a == first.end() || a->stop <= b->start;
}

Selection decode_blocks(Cursor& in, std::size_t rank, std::size_t width) {
  const std::vector<std::uint64_t> corners = decode_list(in, 2 * rank, width);
  const std::size_t count = corners.size() / (2 * rank);
  // Blocks in libhdf5's order unite in linear space. Others may cut each axis in two places each.
  const bool may_cross = std::pow(2.0 * static_cast<double>(count), static_cast<double>(rank - 1)) <= 2048;
  Region region;
  Slices previous;
  for (Numbers rest = corners; !rest.empty(); rest = rest.subspan(2 * rank)) {
    Slices block;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      const std::uint64_t last = rest[rank + axis];
      if (last < rest[axis] || last >= Slice::end - 1) in.corrupt("a selected block ends before it starts");
      block.push_back({rest[axis], last + 1});
    }
    if (count == 1) return Selection(block);
    if (!may_cross && !are_in_order(previous, block)) {
      fail(Errc::unsupported, "a selection lists {} blocks out of order, which is too many", count);
    }
    region |= Region(block);
    previous = block;
  }
  Selection selection(region);
  const std::optional<Slices> slices = count > 0 ? slices_of(*selection.as_region()) : std::nullopt;
  return slices ? Selection(*slices) : selection;
}

Selection decode_hyperslab(Cursor& in) {
  const std::uint32_t version = decode_version(in, 3);
  const unsigned flags = version > 1 ? in.u8() : 0;
  if ((flags & ~regular_flag) != 0) in.corrupt("a selection has the unknown flags {:#x}", flags);
  if (version < 3) in.skip(version == 1 ? 8 : 4);
  const std::size_t width = version == 3 ? decode_width(in) : 4 * version;
  const std::size_t rank = decode_rank(in);
  try {
    return flags == regular_flag ? decode_regular(in, rank, width) : decode_blocks(in, rank, width);
  } catch (const Error& error) {
    if (error.code() != Errc::invalid_argument && error.code() != Errc::out_of_range) throw;
    in.corrupt("its selection is impossible: {}", error.what());
  }
}

void encode_preamble(Encoder& out, Kind kind, std::uint32_t version) {
  out.u32(static_cast<std::uint32_t>(kind));
  out.u32(version);
}

void encode_empty(Encoder& out, Kind kind) {
  encode_preamble(out, kind, 1);
  out.zeros(8);
}

/// Points, or the opposite corners of blocks.
void encode_list(Encoder& out, Kind kind, std::size_t rank, Numbers numbers) {
  if (numbers.empty()) return encode_empty(out, Kind::none);
  const bool is_points = kind == Kind::points;
  const std::uint64_t size = 8 + 4 * numbers.size();
  const std::size_t width = std::max(size, std::ranges::max(numbers)) <= largest_narrow ? 4 : 8;
  if (width == 4) {
    encode_preamble(out, kind, 1);
    out.zeros(4);
    out.u32(size);
  } else {
    encode_preamble(out, kind, is_points ? 2 : 3);
    if (!is_points) out.u8(0);
    out.u8(width);
  }
  out.u32(rank);
  out.uint(numbers.size() / (is_points ? rank : 2 * rank), width);
  for (const std::uint64_t number : numbers) out.uint(number, width);
}

void list_blocks(const SpanTree& tree, Shape& first, Shape& last, std::vector<std::uint64_t>& corners) {
  const std::size_t axis = first.rank() - tree.bounds.rank();
  for (const SpanTree::Span& span : tree.spans) {
    first[axis] = span.start;
    last[axis] = span.stop - 1;
    if (span.below) {
      list_blocks(*span.below, first, last, corners);
    } else {
      corners.insert(corners.end(), first.begin(), first.end());
      corners.insert(corners.end(), last.begin(), last.end());
    }
  }
}

void encode_region(Encoder& out, const SpanTree& region) {
  Shape first = region.bounds;
  Shape last = first;
  std::vector<std::uint64_t> corners;
  list_blocks(region, first, last, corners);
  encode_list(out, Kind::hyperslab, first.rank(), corners);
}

struct Hyperslab {
  std::uint64_t start;
  std::uint64_t step;
  std::uint64_t count;
  std::uint64_t block;
};

/// Nothing if the stop cuts the last of several blocks short.
std::optional<Hyperslab> hyperslab_of(const Slice& given, std::size_t axis) {
  const Slice slice = bound_slice(given, axis, unlimited);
  if (given.stop == Slice::end) return Hyperslab{given.start, given.step, unlimited, given.block};
  const std::uint64_t indices = count_of(slice);
  if (slice.step == 1 || indices <= slice.block) return Hyperslab{slice.start, 1, 1, indices};
  if (indices % slice.block != 0) return std::nullopt;
  return Hyperslab{slice.start, slice.step, indices / slice.block, slice.block};
}

void encode_slices(Encoder& out, std::span<const Slice> slices, Format format) {
  SmallVector<Hyperslab, 4> axes;
  double blocks = 1;
  bool is_narrow = true;
  for (const Slice& slice : slices) {
    const std::optional<Hyperslab> axis = hyperslab_of(slice, axes.size());
    if (!axis) return encode_region(out, *Selection(Region(slices)).as_region());
    if (axis->block == 0) return encode_empty(out, Kind::none);
    axes.push_back(*axis);
    blocks *= static_cast<double>(axis->count);
    is_narrow &= slice.stop <= largest_narrow;
  }
  if (is_narrow && blocks <= (format == Format::v1_8 ? 65536 : 1)) {
    return encode_region(out, *Region(slices).tree());
  }
  encode_preamble(out, Kind::hyperslab, 2);
  out.u8(regular_flag);
  out.u32(4 + axes.size() * 4 * 8);
  out.u32(axes.size());
  for (const Hyperslab& axis : axes) {
    for (const std::uint64_t number : {axis.start, axis.step, axis.count, axis.block}) out.u64(number);
  }
}

}  // namespace

Selection decode_selection(Cursor& in) {
  const auto kind = static_cast<Kind>(in.u32());
  if (kind == Kind::points) return decode_points(in);
  if (kind == Kind::hyperslab) return decode_hyperslab(in);
  if (kind > Kind::all) in.corrupt("unknown kind {} of selection", static_cast<std::uint32_t>(kind));
  decode_version(in, 1);
  in.skip(8);
  return kind == Kind::all ? Selection() : Selection(Region());
}

void encode(Encoder& out, const Selection& selection, Format format) {
  if (const Selection::Points* points = selection.as_points()) {
    return encode_list(out, Kind::points, points->rank, points->coordinates);
  }
  if (const SpanTree* region = selection.as_region()) return encode_region(out, *region);
  if (!selection.is_only_slices()) fail(Errc::invalid_argument, "a selection with an index list cannot be stored");
  if (selection.slices().size() > max_rank) fail(Errc::invalid_argument, "a selection has {} axes at most", max_rank);
  if (selection.slices().empty()) return encode_empty(out, Kind::all);
  encode_slices(out, selection.slices(), format);
}

std::size_t rank_of(const Selection& selection) {
  if (const Selection::Points* points = selection.as_points()) return points->rank;
  if (const SpanTree* region = selection.as_region()) return region->bounds.rank();
  return selection.slices().size();
}

}  // namespace pentad::format
