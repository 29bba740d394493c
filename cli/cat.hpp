#pragma once

#include <optional>
#include <string>

namespace pentad::cli {

struct CatOptions {
  std::string file;
  std::string path;
  std::optional<std::string> attribute;
  std::string slice;
  /// Empty to go by the output's extension.
  std::string format;
  std::optional<std::string> output;
  bool force = false;
  /// Whether to show the HDF5 objects of a file that is in a format built on them.
  bool hdf5 = false;
};

/// `pentad cat`: prints or exports the values of a dataset or an attribute.
void cat(const CatOptions& options);

}  // namespace pentad::cli
