#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "model/failure.hpp"
#include "storage/callback_storage.hpp"
#include "storage/file_storage.hpp"
#include "storage/memory_storage.hpp"
#include "storage/replacement.hpp"
#include "support/temporary_folder.hpp"

namespace {
std::function<void()> on_folder_sync;
}  // namespace

/// Takes the place of the C library's in this program.
extern "C" int fsync(int fd) {
  struct stat status{};
  if (on_folder_sync && fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) on_folder_sync();
  return static_cast<int>(syscall(SYS_fsync, fd));
}

namespace pentad {
namespace {

using Access = FileStorage::Access;

class StorageTest : public InTemporaryFolder {
 protected:
  StorageTest() {
    for (int i = 0; i < 5000; ++i) contents += static_cast<char>('a' + i % 23);
    std::ofstream(path) << contents;
  }

  std::vector<std::unique_ptr<Storage>> every_kind() const {
    std::vector<std::unique_ptr<Storage>> all;
    all.push_back(std::make_unique<FileStorage>(path, Access::read));
    all.push_back(MemoryStorage::mapping(std::make_unique<FileStorage>(path, Access::read)));
    const auto read = [this](std::uint64_t offset, MutableBytes out) {
      copy_bytes(as_bytes(contents).subspan(offset, out.size()), out.data());
    };
    all.push_back(std::make_unique<CallbackStorage>(ReadCallbacks{"callbacks", contents.size(), read}));
    return all;
  }

  std::string contents;
};

TEST_F(StorageTest, FillsMorePartsThanOneSystemCallTakes) {
  for (const auto& storage : every_kind()) {
    Buffer out(4000);
    std::vector<MutableBytes> parts;
    for (std::size_t start = 0; start < out.size(); start += 2) parts.emplace_back(out.data() + start, 2);
    storage->read(7, parts);
    EXPECT_EQ(storage->size(), contents.size());
    EXPECT_EQ(as_text(out), contents.substr(7, 4000));
  }
}

TEST_F(StorageTest, RefusesToReadPastItsEnd) {
  for (const auto& storage : every_kind()) {
    std::array<std::byte, 10> out{};
    EXPECT_FAILURE(truncated, "cut short", storage->read_one(4995, out));
  }
}

TEST_F(StorageTest, ReadsAGapAsZeros) {
  FileStorage file(path, Access::write);
  file.write_one(6000, as_bytes("x"));
  std::array<std::byte, 3> out{};
  file.read_one(5998, out);
  EXPECT_EQ(as_text(out), std::string_view("\0\0x", 3));
}

TEST_F(StorageTest, DoesNotGrowByWritingNothing) {
  FileStorage file(path, Access::write);
  file.write_one(6000, {});
  EXPECT_EQ(file.size(), std::filesystem::file_size(path));
}

TEST_F(StorageTest, RefusesNamesThatNoFileCanHave) {
  // The system would stop at the NUL, and open another file.
  EXPECT_FAILURE(invalid_argument, "NUL", FileStorage(path.native() + '\0' + ".new", Access::write_or_create));
  EXPECT_FAILURE(not_found, "name is empty", FileStorage("", Access::create_new));
}

TEST_F(StorageTest, SyncsTheFolderOnceAReplacementHasItsName) {
  Replacement replacement(path);
  const std::unique_ptr<Storage> copy = replacement.open();
  std::uint64_t size_at_last_sync = 0;
  on_folder_sync = [&] { size_at_last_sync = std::filesystem::file_size(path); };
  copy->write_one(0, as_bytes("new"));
  copy->barrier();
  replacement.publish(Durability::power);
  on_folder_sync = nullptr;
  EXPECT_EQ(size_at_last_sync, 3U);
}

TEST_F(StorageTest, SharesALockAmongReadersAndWithNoWriter) {
  FileStorage reader(path, Access::read);
  reader.lock(true);
  FileStorage(path, Access::read).lock(true);
  FileStorage writer(path, Access::write);
  EXPECT_FAILURE(locked, "locked", writer.lock(true));
  reader.close();
  writer.lock(true);
  EXPECT_FAILURE(locked, "open for writing", FileStorage(path, Access::read).lock(true));
}

}  // namespace
}  // namespace pentad
