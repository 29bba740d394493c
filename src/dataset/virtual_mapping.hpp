#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "format/dataspace_message.hpp"
#include "pentad/options.hpp"

namespace pentad {

/// One entry in a virtual dataset's list of sources. It is of one of three kinds: fixed; growing, where both selections
/// are unlimited on one axis; or numbered, where each block of an unlimited selection has a source of its own.
class Mapping {
 public:
  /// Takes the selections as they are stored. Throws `code` if they or the names make no sense.
  Mapping(VirtualSource source, std::size_t rank, Errc code);
  /// Takes the selections as a caller gives them for a new dataset.
  static Mapping for_new(VirtualSource source, const format::Dataspace& space);

  const VirtualSource& stated() const noexcept { return stated_; }
  /// The unlimited axes.
  std::optional<std::size_t> virtual_axis() const noexcept { return virtual_axis_; }
  std::optional<std::size_t> source_axis() const noexcept { return source_axis_; }
  bool is_numbered() const noexcept { return virtual_axis_ && !source_axis_; }
  /// The slice on the unlimited axis.
  const Slice& growing() const { return stated_.in_virtual.slices()[*virtual_axis_]; }

  std::string file(std::uint64_t block) const;
  std::string dataset(std::uint64_t block) const;
  /// For errors.
  std::string describe(std::uint64_t block) const;

  /// The selection in a source of `extent`, checked against its rank.
  const Selection& in_source(const Shape& extent) const;

 private:
  VirtualSource stated_;
  std::optional<std::size_t> virtual_axis_;
  std::optional<std::size_t> source_axis_;
};

/// How many indices below `extent` a selection's slice on `axis` takes.
std::uint64_t count_within(const Selection& selection, std::size_t axis, std::uint64_t extent);
/// The selection with only the first `count` of those, which is not zero.
Selection first_indices(const Selection& selection, std::size_t axis, std::uint64_t count);
/// The selection with only one of the blocks on that axis.
Selection one_block(const Selection& selection, std::size_t axis, std::uint64_t block);

}  // namespace pentad
