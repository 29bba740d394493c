#pragma once

#include <hdf5.h>

#include <array>

namespace pentad::hdf5 {

/// What differs between the libraries. Each links one definition from the folder `abi`.
struct Abi {
  std::array<unsigned, 3> version;
  H5F_libver_t default_oldest_format;
  H5F_libver_t latest_format;
  /// The chunk cache that libhdf5 reports unless it is told otherwise.
  std::size_t cache_slots;
  std::size_t cache_size;
};

extern const Abi abi;

}  // namespace pentad::hdf5
