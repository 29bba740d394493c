#pragma once

#include <string_view>

#include "pentad/netcdf/variable.hpp"

// How netCDF-4 is spelled in HDF5, as in "The NetCDF-4 Format" of the NetCDF User's Guide.
namespace pentad::netcdf {

namespace hdf5_name {
inline constexpr std::string_view dimension_id = "_Netcdf4Dimid";
inline constexpr std::string_view dimension_ids = "_Netcdf4Coordinates";
inline constexpr std::string_view classic_model = "_nc3_strict";
inline constexpr std::string_view provenance = "_NCProperties";
/// Starts the link of a variable that shares its name with a dimension, but is not its coordinate.
inline constexpr std::string_view non_coordinate = "_nc4_non_coord_";
}  // namespace hdf5_name

/// Starts the `NAME` of a scale that is only a dimension.
inline constexpr std::string_view placeholder_mark = "This is a netCDF dimension but not a netCDF variable.";

/// Whether the format keeps the name for itself, and hides it.
bool is_reserved_attribute(std::string_view name);
/// The attribute that holds the precision.
std::string_view attribute_for(Quantizer method);

/// The number type that holds the values of an integer or a float. Null if there is none.
const TypePtr& atomic_type_like(const Datatype& type);
/// `type.memory`, in that byte order if it is a number.
Datatype in_order(const Type& type, ByteOrder order);
/// Fixed-length text as libnetcdf stores it.
Datatype stored_text(std::size_t size);

}  // namespace pentad::netcdf
