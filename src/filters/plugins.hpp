#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pentad/filter.hpp"

namespace pentad {

/// A filter from a shared library that was written for libhdf5.
struct Plugin {
  std::shared_ptr<const CustomFilter> filter;
  /// Whether it has a `set_local` function, which cannot run without libhdf5's handles.
  bool completes_parameters = false;
};

/// Null if there is none. The first call loads the libraries in `HDF5_PLUGIN_PATH`, for good. Thread-safe.
const Plugin* find_plugin(std::uint16_t id);

/// Where plugins were looked for, and why any failed to load.
std::string describe_plugin_search();

}  // namespace pentad
