#pragma once

#include <string>
#include <vector>

namespace pentad::cli {

struct StackArguments {
  std::string path;
  /// See `list_files`.
  std::vector<std::string> files;
  std::string output;
  std::string slice;
  bool concatenate = false;
  bool skip_bad = false;
  bool force = false;
};

/// `pentad stack`: joins one array from each of many files, and records where each row came from.
void stack(const StackArguments& arguments);

}  // namespace pentad::cli
