#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"

namespace pentad {

/// A test that has an empty folder to itself.
class InFolder : public testing::Test {
 protected:
  using Numbers = std::vector<int>;

  void SetUp() override { std::filesystem::create_directory(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  File create(const std::string& name) const { return File(path(name), Mode::overwrite); }

  static Array<int> ramp(const Shape& shape, int first = 0) {
    Array<int> values(shape);
    std::iota(values.begin(), values.end(), first);
    return values;
  }
  static Numbers numbers(const Dataset& dataset, const Selection& selection = {}) {
    return dataset.read_as<Numbers>(selection);
  }

 private:
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / ("pentad-test-" + std::to_string(getpid()));
};

}  // namespace pentad
