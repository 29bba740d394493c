#pragma once

#include <string_view>

namespace pentad::run {

/// One of our libraries: FOLDER/STEM.so.VERSION, beside the auditor. Those in one folder share an engine.
struct StandIn {
  const char* folder;
  const char* stem;
  const char* version;
  /// How the names in its interface start.
  const char* symbol_prefix;
};

/// Whether the last part of `path` starts like a library that we replace. Every load in every process asks this.
bool is_of_interest(std::string_view path);

/// Ours for a soname such as libhdf5.so.320, or libhdf5-9e18f0c6.so.320.0.0 in a wheel; null if we have none.
const StandIn* stand_in_for(std::string_view soname);

/// The same for a libnetcdf that needs the library which `hdf5` stands in for. Null if the user keeps theirs.
const StandIn* netcdf_stand_in_for(std::string_view soname, const StandIn& hdf5);

}  // namespace pentad::run
