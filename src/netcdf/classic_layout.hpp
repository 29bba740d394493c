#pragma once

#include <cstdint>
#include <vector>

#include "netcdf/classic_header.hpp"

namespace pentad::netcdf {

/// Where a classic file's data lies: first the fixed variables, then records that each hold a slab of the others.
struct ClassicLayout {
  /// The layout that a header describes. Throws if variables overlap.
  static ClassicLayout stated(const FileNode& file, std::vector<std::uint64_t> begins);
  /// A layout for the file's present definitions in which nothing lies earlier than in this one. Throws if they do not
  /// fit the format.
  ClassicLayout extended(const FileNode& file, std::uint64_t header_size, const Spacing& spacing) const;

  std::uint64_t file_size(std::uint64_t records) const;
  /// Whether any data must move on the way to `next`.
  bool moves(const ClassicLayout& next, const FileNode& file, std::uint64_t records) const;

  /// By `VariableNode::serial`.
  std::vector<std::uint64_t> begins;
  std::uint64_t data_begin = 0;
  std::uint64_t records_begin = 0;
  std::uint64_t record_size = 0;
};

/// Copies `size` bytes. Within one storage, `to` must not be below `from`.
void copy_range(const Storage& source, std::uint64_t from, Storage& target, std::uint64_t to, std::uint64_t size);

}  // namespace pentad::netcdf
