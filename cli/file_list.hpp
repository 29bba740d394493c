#pragma once

#include <span>
#include <string>

#include "pentad/many.hpp"

namespace pentad::cli {

/// The files that arguments stand for, in their order. Each is a file, something for `find_files`, or a list of files:
/// `-` for standard input, `@NAME`, or a name that ends in `.txt`, `.lst` or `.list`. Throws if a list is empty.
Paths list_files(std::span<const std::string> arguments);

}  // namespace pentad::cli
