#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "pentad/filter.hpp"

namespace pentad {

/// libhdf5's `H5Z_class2_t`.
struct FilterClass {
  int version;
  int id;
  unsigned can_encode;
  unsigned can_decode;
  const char* name;
  void* can_apply;
  void* set_local;
  std::size_t (*run)(unsigned flags, std::size_t parameter_count, const unsigned* parameters, std::size_t size,
                     std::size_t* capacity, void** data);
};

/// The filter that runs such a class, of which it keeps a copy.
CustomFilter filter_from_class(const FilterClass& filter);

/// A filter from a shared library that was written for libhdf5.
struct Plugin {
  std::shared_ptr<const CustomFilter> filter;
  /// Whether it has a `set_local` function, which cannot run without libhdf5's handles.
  bool completes_parameters = false;
  const FilterClass* filter_class = nullptr;
};

/// Null if there is none. The first call after the folders change loads their libraries, for good. Thread-safe, as
/// are the rest.
const Plugin* find_plugin(std::uint16_t id);

/// At first those in `HDF5_PLUGIN_PATH`.
std::vector<std::string> plugin_folders();
void set_plugin_folders(std::vector<std::string> folders);

/// Where plugins were looked for, and why any failed to load.
std::string describe_plugin_search();

}  // namespace pentad
