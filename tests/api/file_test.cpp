#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "storage/file_storage.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

class FileTest : public InTemporaryFolder {
 protected:
  std::string contents() const {
    std::string bytes(std::filesystem::file_size(path), '\0');
    std::ifstream(path).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
  }

  const std::vector<double> numbers = std::vector(10'000, 1.5);
};

/// Makes writes past a size fail, as on a full disk.
class SizeLimit {
 public:
  explicit SizeLimit(rlim_t size) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  SizeLimit(const SizeLimit&) = delete;
  SizeLimit& operator=(const SizeLimit&) = delete;
  ~SizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

TEST_F(FileTest, SaysWhyAFileCannotBeOpened) {
  EXPECT_FAILURE(not_found, "test.h5: no such file", File(path));
  EXPECT_FAILURE(not_hdf5, "folder", File(folder));
  std::ofstream(path).close();
  EXPECT_FAILURE(empty_file, "empty", File(path));
  std::ofstream(path) << "time,value\n";
  EXPECT_FAILURE(not_hdf5, "not an HDF5 file", File(path, Mode::edit_or_create));
  EXPECT_FAILURE(already_exists, "exists", File(path, Mode::create));
  EXPECT_EQ(contents(), "time,value\n");

  File(path, Mode::overwrite).write("numbers", numbers);
  for (const std::size_t size : {5000, 30, 4}) {
    std::filesystem::resize_file(path, size);
    EXPECT_FAILURE(truncated, "cut short", File(path));
  }
}

TEST_F(FileTest, IsNotEmptiedByACreateThatTheLockRefuses) {
  save(path, "numbers", numbers);
  const std::string before = contents();
  FileStorage other(path, FileStorage::Access::read);
  other.lock(true);
  EXPECT_FAILURE(locked, "locked", File(path, Mode::overwrite));
  EXPECT_EQ(contents(), before);
}

TEST_F(FileTest, OpenedTwiceIsOneFile) {
  const File writer(path, Mode::create);
  const File reader(path);
  const Dataset written = writer.write("numbers", numbers);
  EXPECT_EQ(reader.dataset("numbers"), written);
  EXPECT_FAILURE(read_only, "reading only", reader.write("other", 1));
  EXPECT_FAILURE(locked, "this process", File(path, Mode::overwrite));
  writer.close();
  EXPECT_FAILURE(closed, "test.h5: /numbers: the file is closed", written.read<double>());
  EXPECT_EQ(reader.read<double>("numbers")[9], 1.5);
}

TEST_F(FileTest, IsUnchangedByAnEditThatChangesNothing) {
  save(path, "numbers", numbers);
  const std::string before = contents();
  File(path, Mode::edit).read<double>("numbers");
  EXPECT_EQ(contents(), before);
}

TEST_F(FileTest, IsReadFromMemoryAndThroughCallbacksBehindAUserBlock) {
  File(path, Mode::create, {.user_block = 1024}).write("numbers", numbers, {.filters = {deflate()}});
  const std::string image = contents();
  const auto read = [&](std::uint64_t offset, MutableBytes out) {
    std::memcpy(out.data(), &image[offset], out.size());
  };
  for (const File& file : {File::from_memory(as_bytes(image)), File::from_callbacks({"remote", image.size(), read})}) {
    EXPECT_EQ(file.user_block_size(), 1024U);
    EXPECT_EQ(file.dataset("numbers").read_as<std::vector<double>>(), numbers);
  }
}

TEST_F(FileTest, RefusesWritesAfterAFailureAndKeepsWhatWasFlushed) {
  const File file(path, Mode::create);
  file.write("kept", numbers);
  file.flush();
  {
    const SizeLimit limit(100'000);
    EXPECT_FAILURE(io, "/lost: cannot write the file", file.write("lost", numbers));
  }
  EXPECT_FAILURE(io, "an earlier write failed", file.write("later", 1));
  EXPECT_FAILURE(io, "an earlier write failed", file.close());
  EXPECT_EQ(File(path).size(), 1U);
  EXPECT_EQ(load<double>(path, "kept")[9999], 1.5);
}

TEST_F(FileTest, HandsAFailureInItsDestructorToTheHandler) {
  std::string heard;
  set_close_failure_handler([&](const Error& error) { heard = error.what(); });
  {
    const SizeLimit limit(100);
    File(path, Mode::create).write("small", 1);
  }
  set_close_failure_handler({});
  EXPECT_NE(heard.find("test.h5: cannot write the file"), std::string::npos) << heard;
}

TEST_F(FileTest, StaysMappedAndLockedForAViewThatOutlivesIt) {
  View<double> view;
  {
    const File file(path, Mode::create);
    view = file.write("numbers", numbers).view<double>();
    EXPECT_FAILURE(unsupported, "read them instead", file.dataset("numbers").view<float>());
    EXPECT_FAILURE(unsupported, "instead", file.write("packed", numbers, {.filters = {deflate()}}).view<double>());
    file.remove("numbers");
    file.flush();
    file.write("other", std::vector(10'000, 2.5));
  }
  EXPECT_FAILURE(locked, "a view", File(path, Mode::overwrite));
  EXPECT_EQ(std::vector(view.begin(), view.end()), numbers);
}

TEST_F(FileTest, ReusesTheSpaceOfWhatIsDeletedOnceItHasNoHandles) {
  const File file(path, Mode::create);
  const Dataset held = file.write("held", numbers);
  file.remove("held");
  for (int round = 0; round < 20; ++round) {
    file.write("group/numbers", std::vector(10'000, 2.5));
    file.flush();
    file.remove("group");
  }
  EXPECT_EQ(held.read_as<std::vector<double>>(), numbers);
  file.close();
  EXPECT_LT(std::filesystem::file_size(path), 300'000U);
}

}  // namespace
}  // namespace pentad
