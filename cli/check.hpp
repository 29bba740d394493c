#pragma once

#include <string>
#include <vector>

namespace pentad::cli {

struct CheckOptions {
  std::vector<std::string> files;
};

/// `pentad check`: prints what there is to say of each file. Throws at the end unless all of them are sound.
void check(const CheckOptions& options);

}  // namespace pentad::cli
