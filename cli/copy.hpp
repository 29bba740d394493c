#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pentad::cli {

struct CopyArguments {
  std::string input;
  std::string output;
  std::string path = "/";
  /// Each is `[DATASET=]SHAPE`.
  std::vector<std::string> chunks;
  std::optional<std::string> filters;
  bool null_outside_references = false;
  bool null_broken_references = false;
  bool force = false;
  /// Whether to copy part of a netCDF-4 file as plain HDF5.
  bool hdf5 = false;
};

/// `pentad copy`: compacts, rechunks and recompresses a file or part of it.
void copy(const CopyArguments& arguments);

}  // namespace pentad::cli
