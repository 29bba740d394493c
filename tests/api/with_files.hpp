#pragma once

#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {

/// For tests that spread small arrays over several files.
class WithFiles : public InTemporaryFolder {
 protected:
  using Numbers = std::vector<int>;

  std::filesystem::path path_of(const std::string& name) const { return folder / name; }
  File create(const std::string& name) const { return File(path_of(name), Mode::overwrite); }

  static Array<int> ramp(const Shape& shape, int first = 0) {
    Array<int> values(shape);
    std::iota(values.begin(), values.end(), first);
    return values;
  }
  static Numbers numbers(const Dataset& dataset, const Selection& selection = {}) {
    return dataset.read_as<Numbers>(selection);
  }
};

}  // namespace pentad
