#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "pentad/netcdf.hpp"

// The commands on classic netCDF files, which are not HDF5.

namespace pentad::cli {

class ChunkingRules;
class Listing;

/// Lists the root and all variables, or the one at the absolute `path`, and finishes the listing.
void list_classic(const netcdf::File& file, const std::string& path, bool with_attributes, Listing& listing);

using ArrayUser = std::function<void(const Readable& elements, const Shape& shape)>;

/// Passes on the variable at `path`, or an attribute of that or of the root.
void with_classic_array(const netcdf::File& file, const std::string& path, const std::optional<std::string>& attribute,
                        const ArrayUser& use);

/// Writes the same as a netCDF-4 file.
void convert_classic(const netcdf::File& file, const std::filesystem::path& output, ChunkingRules& rules);

}  // namespace pentad::cli
