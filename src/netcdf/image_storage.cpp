#include "netcdf/image_storage.hpp"

#include <mutex>
#include <shared_mutex>

#include "base/bytes.hpp"
#include "base/shared_mutex.hpp"

namespace pentad::netcdf {
namespace {

class ImageStorage final : public Storage {
 public:
  explicit ImageStorage(std::shared_ptr<Buffer> image) : image_(std::move(image)) {}

  std::uint64_t size() const override {
    const std::shared_lock lock(mutex_);
    return image_->size();
  }

  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override {
    const std::shared_lock lock(mutex_);
    for (const MutableBytes part : parts) {
      require_inside(offset, part.size(), image_->size());
      copy_bytes({image_->data() + offset, part.size()}, part.data());
      offset += part.size();
    }
  }

  void write(std::uint64_t offset, std::span<const Bytes> parts) override {
    const std::lock_guard lock(mutex_);
    for (const Bytes part : parts) {
      if (offset + part.size() > image_->size()) set_size(offset + part.size());
      copy_bytes(part, image_->data() + offset);
      offset += part.size();
    }
  }

  void resize(std::uint64_t size) override {
    const std::lock_guard lock(mutex_);
    set_size(size);
  }

 private:
  void set_size(std::uint64_t size) {
    const std::size_t old = image_->size();
    image_->resize(size);
    if (size > old) zero_bytes(MutableBytes(*image_).subspan(old));
  }

  std::shared_ptr<Buffer> image_;
  mutable SharedMutex mutex_;
};

}  // namespace

std::unique_ptr<Storage> open_image_storage(std::shared_ptr<Buffer> image) {
  return std::make_unique<ImageStorage>(std::move(image));
}

}  // namespace pentad::netcdf
