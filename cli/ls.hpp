#pragma once

#include <string>

namespace pentad::cli {

struct LsOptions {
  std::string file;
  std::string path = "/";
  bool attributes = false;
  bool json = false;
  /// Whether to show the HDF5 objects of a file that is in a format built on them.
  bool hdf5 = false;
};

/// `pentad ls`: lists everything below a path. Reports what it cannot read in place, and throws only at the end.
void ls(const LsOptions& options);

}  // namespace pentad::cli
