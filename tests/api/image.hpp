#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <mutex>
#include <string>

#include "api/handles.hpp"
#include "file/check.hpp"

namespace pentad {

/// All the bytes of a file.
using Image = std::string;

inline Image load_image(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) fail(Errc::not_found, "cannot open {}", path.native());
  return {std::istreambuf_iterator<char>(in), {}};
}

/// One of the files that `make_samples.py` writes.
inline Image sample(const std::string& name) { return load_image(PENTAD_TESTS_FOLDER "/api/samples/" + name + ".h5"); }

/// A writable file in memory, on a small disk.
class ImageStorage final : public Storage {
 public:
  explicit ImageStorage(Image& image) : image_(image) {}

  std::uint64_t size() const override {
    const std::lock_guard lock(mutex_);
    return image_.size();
  }

  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override {
    const std::lock_guard lock(mutex_);
    for (const MutableBytes part : parts) {
      require_inside(offset, part.size(), image_.size());
      copy_bytes(as_bytes(image_).subspan(offset, part.size()), part.data());
      offset += part.size();
    }
  }

  void write(std::uint64_t offset, std::span<const Bytes> parts) override {
    const std::lock_guard lock(mutex_);
    for (const Bytes part : parts) {
      set_size(std::max<std::uint64_t>(image_.size(), offset + part.size()));
      image_.replace(offset, part.size(), as_text(part));
      offset += part.size();
    }
  }

  void resize(std::uint64_t size) override {
    const std::lock_guard lock(mutex_);
    set_size(size);
  }

 private:
  void set_size(std::uint64_t size) {
    if (size > 32 * mib) fail(Errc::io, "the disk is full");
    image_.resize(size);
  }

  Image& image_;
  mutable std::mutex mutex_;
};

/// Opens an image, which may be empty, gives its root group to `use`, and closes it.
inline void with_root(Image& image, bool writable, FunctionRef<void(const Group&)> use) {
  const std::shared_ptr<FileAccess> access =
      FileAccess::open(std::make_unique<ImageStorage>(image), "image", {}, writable);
  try {
    use(Handles::make_group({access, access->file().root()}, "/"));
  } catch (...) {
    access->close();
    throw;
  }
  access->close();
}

inline void edit(Image& image, FunctionRef<void(const Group&)> change) { with_root(image, true, change); }
inline CheckReport check_image(Image image) { return check_stored(ImageStorage(image)); }

/// Each finding on a line.
inline std::string findings_in(const Image& image) {
  std::string lines;
  for (const Finding& finding : check_image(image).findings) lines += to_string(finding) + '\n';
  return lines;
}

}  // namespace pentad
