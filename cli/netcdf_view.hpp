#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "pentad/netcdf.hpp"

// The commands on netCDF files, in netCDF's terms.

namespace pentad::cli {

class ChunkingRules;
class Listing;

/// Nothing if the file is to be shown as HDF5: it is not netCDF, `wants_hdf5` is set, or netCDF cannot make sense of
/// it.
std::optional<netcdf::File> open_as_netcdf(const std::string& name, bool wants_hdf5);

/// Lists the group or variable at the absolute `path`, and all below it. Returns how many entries could not be read.
std::size_t list_netcdf(const netcdf::File& file, const std::string& path, bool with_attributes, Listing& listing);

using ArrayUser = std::function<void(const Readable& elements, const Shape& shape, const Shape& chunks)>;

/// Passes on the variable at `path`, or an attribute of the variable or group there.
void with_netcdf_array(const netcdf::File& file, const std::string& path, const std::optional<std::string>& attribute,
                       const ArrayUser& use);

/// Writes the group or variable at `path`, with all that it needs, as a netCDF-4 file.
void copy_netcdf(const netcdf::File& file, const std::string& path, const std::filesystem::path& output,
                 ChunkingRules& rules);

}  // namespace pentad::cli
