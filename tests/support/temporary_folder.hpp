#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace pentad {

/// A fixture with a folder of its own.
class InTemporaryFolder : public testing::Test {
 protected:
  InTemporaryFolder() {
    std::string pattern = testing::TempDir() + "pentad-XXXXXX";
    folder = mkdtemp(pattern.data());
    path = folder / "test.h5";
  }
  ~InTemporaryFolder() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder;
  std::filesystem::path path;
};

}  // namespace pentad
