#include <cstdlib>
#include <fstream>

#include "api/with_files.hpp"

namespace pentad {
namespace {

namespace fs = std::filesystem;

class External : public WithFiles {
 protected:
  void SetUp() override {
    fs::create_directory(path_of("inside"));
    fs::create_directory(path_of("inside-not"));
    std::ofstream(path_of("inside-not/raw")) << "abcd";
  }
  void TearDown() override { unsetenv("HDF5_EXTFILE_PREFIX"); }

  /// A dataset of four bytes in the file `name`, as a later opener finds it.
  Dataset reopened(const std::string& name, const FileOptions& options = {}) const {
    create("inside/a.h5").create_dataset<char>("d", {4}, {.external = {{name, 0, 4}}});
    return File(path_of("inside/a.h5"), Mode::edit, options).dataset("d");
  }
  static std::string text(const Dataset& dataset) {
    const Array<char> bytes = dataset.read<char>();
    return {bytes.begin(), bytes.end()};
  }
};

TEST_F(External, SplitsElementsOverSegments) {
  const File file = create("a.h5");
  const Dataset data = file.write("d", ramp({2, 3}), {.external = {{"one", 3, 10}, {"two", 0, 0}, {"one", 20, 14}}});
  file.sync();
  EXPECT_EQ(fs::file_size(path_of("one")), 34);
  EXPECT_EQ(numbers(data, {all, 2}), (Numbers{2, 5}));
  EXPECT_EQ(data.external_segments()[2].offset, 20);
  EXPECT_EQ(data.stored_size(), 0);
  EXPECT_FAILURE(unsupported, "read it instead", data.view<int>());
  file.close();

  fs::resize_file(path_of("one"), 22);
  EXPECT_EQ(numbers(File(path_of("a.h5")).dataset("d")), (Numbers{0, 1, 2, 0, 0, 0}));
  fs::remove(path_of("one"));
  EXPECT_FAILURE(not_found, "/one: no such file", File(path_of("a.h5")).read<int>("d"));
}

TEST_F(External, GrowsAlongTheFirstAxis) {
  const File file = create("a.h5");
  const Dataset data = file.create_dataset<int>(
      "d", {0, 2}, {.max_shape = {unlimited, 2}, .external = {{"a", 0, 12}, {"b", 0, unlimited}}});
  for (int row = 0; row < 3; ++row) {
    data.append(ramp({2}, 2 * row));
    data.write(std::vector<double>{-1}, {row, 0});
    EXPECT_EQ(numbers(data, {all, 1}).back(), 2 * row + 1);
  }
  data.resize({4, 2});
  EXPECT_FAILURE(invalid_argument, "first axis", data.resize({4, 1}));
  file.close();
  EXPECT_EQ(numbers(File(path_of("a.h5")).dataset("d")), (Numbers{-1, 1, -1, 3, -1, 5, 0, 0}));
}

TEST_F(External, RefusesSegmentsThatDoNotSuit) {
  const File file = create("a.h5");
  const auto make = [&](const DatasetOptions& options) { file.create_dataset<int>("d", {2, 2}, options); };
  EXPECT_FAILURE(invalid_argument, "15 of the dataset's 16", make({.external = {{"a", 0, 15}}}));
  EXPECT_FAILURE(invalid_argument, "only the last", make({.external = {{"a", 0, unlimited}, {"b", 0, 1}}}));
  EXPECT_FAILURE(invalid_argument, "first axis", make({.max_shape = {2, 3}, .external = {{"a", 0, unlimited}}}));
  EXPECT_FAILURE(invalid_argument, "chunks", make({.chunks = {1, 1}, .external = {{"a", 0, 16}}}));
}

TEST_F(External, StaysInsideTheFilesFolder) {
  fs::create_symlink(path_of("inside-not/raw"), path_of("inside/link"));
  fs::create_directory_symlink(path_of("inside-not"), path_of("inside/folder"));
  for (const std::string name : {"../inside-not/raw", "link", "folder/raw", "folder/new"}) {
    EXPECT_FAILURE(permission, "external_folders", text(reopened(name))) << name;
    EXPECT_FAILURE(permission, "external_folders", reopened(name).write('x', {0})) << name;
  }
  EXPECT_FAILURE(permission, "outside", text(reopened(path_of("inside-not/raw"))));

  fs::create_symlink(path_of("inside-not/new"), path_of("inside/dangling"));
  EXPECT_FAILURE(not_found, "leads nowhere", reopened("dangling").write('x', {0}));
  EXPECT_FAILURE(not_found, "leads nowhere", text(reopened("absent/../link")));
  EXPECT_FALSE(fs::exists(path_of("inside-not/new")));
}

TEST_F(External, GoesWhereTheProgramAllows) {
  const FileOptions allowing{.external_folders = {path_of("inside-not")}};
  EXPECT_EQ(text(create("inside/a.h5").create_dataset<char>("d", {4}, {.external = {{"../inside-not/raw", 0, 4}}})),
            "abcd");
  EXPECT_EQ(text(reopened("raw", allowing)), "abcd");
  {
    const Dataset allowed = reopened("../inside-not/raw", allowing);
    EXPECT_EQ(text(allowed), "abcd");
    EXPECT_FAILURE(permission, "outside", text(File(path_of("inside/a.h5")).dataset("d")));
  }

  const fs::path before = fs::current_path();
  fs::current_path(path_of("inside-not"));
  EXPECT_FAILURE(not_found, "inside/raw", text(reopened("raw")));
  EXPECT_EQ(text(reopened("raw", {.external_in_working_folder = true})), "abcd");
  fs::current_path(before);

  setenv("HDF5_EXTFILE_PREFIX", "${ORIGIN}/../inside-not", 1);
  EXPECT_EQ(text(reopened("raw")), "abcd");
}

}  // namespace
}  // namespace pentad
