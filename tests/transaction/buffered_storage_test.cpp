#include "transaction/buffered_storage.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "storage/file_storage.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

using BufferedStorageTest = InTemporaryFolder;

TEST_F(BufferedStorageTest, ActsAsAnArrayOfBytesUnderAnyMixOfWrites) {
  BufferedStorage file(std::make_unique<FileStorage>(path, FileStorage::Access::create_new), true);
  std::mt19937 random(1);
  std::vector<std::byte> model;
  const auto any_size = [&] { return 1 + random() % (std::size_t{1} << (random() % 20)); };

  for (int step = 0; step < 1500; ++step) {
    const std::size_t size = any_size();
    const std::size_t gap = random() % 2 * any_size() / 8;
    const std::size_t offset = random() % 4 == 0 ? model.size() + gap : random() % (model.size() + 1);
    model.resize(std::max(model.size(), offset + size));
    const MutableBytes range = MutableBytes(model).subspan(offset, size);
    if (step % 7 == 0) {
      zero_bytes(range);
      file.write_zeros({offset, size});
    } else {
      std::ranges::fill(range, static_cast<std::byte>(step));
      const std::size_t cut = random() % size;
      file.write(offset, std::vector<Bytes>{range.first(cut), range.subspan(cut)});
    }

    const std::size_t start = step % 2 == 0 ? offset : random() % model.size();
    Buffer seen(std::min(any_size(), model.size() - start));
    const MutableBytes out = seen;
    step % 3 == 0 ? file.read(start, {&out, 1}) : file.read_small(start, out);
    ASSERT_TRUE(as_text(seen) == as_text(model).substr(start, seen.size())) << "step " << step;
  }
  file.drain();
  file.resize(model.size());
  Buffer stored(model.size());
  file.storage().read_one(0, stored);
  EXPECT_TRUE(as_text(stored) == as_text(model));
}

}  // namespace
}  // namespace pentad
