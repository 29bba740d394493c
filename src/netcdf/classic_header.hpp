#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "netcdf/nodes.hpp"
#include "storage/storage.hpp"

// The header of CDF-1, CDF-2 and CDF-5, as in "The NetCDF Classic Format Specification" and its two extensions.
namespace pentad::netcdf {

inline constexpr std::uint64_t record_count_offset = 4;

struct ClassicHeader {
  /// `unlimited` in a streamed file, whose size tells.
  std::uint64_t records = 0;
  /// Where each variable's first element is.
  std::vector<std::uint64_t> begins;
};

/// Sets the file's format and adds its definitions.
ClassicHeader decode_header(const Storage& storage, FileNode& file);
/// Its size does not depend on the values in `header`.
std::vector<std::byte> encode_header(FileNode& file, const ClassicHeader& header);

std::uint64_t decode_record_count(const Storage& storage, Format format);
std::vector<std::byte> encode_record_count(Format format, std::uint64_t records);

bool has_records(const VariableNode& variable);
/// The bytes of one record, or of the whole variable if it has none, without padding.
std::uint64_t slab_size(const VariableNode& variable);

}  // namespace pentad::netcdf
