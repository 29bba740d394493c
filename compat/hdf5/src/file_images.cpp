// Files in memory, which a program may manage with callbacks of its own.

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>

#include "base/bytes.hpp"
#include "base/shared_mutex.hpp"
#include "drivers.hpp"
#include "storage/file_storage.hpp"

namespace pentad::hdf5 {

/// The program's callbacks, with `malloc` and its kin for those that it left out.
class ImageCallbacks {
 public:
  explicit ImageCallbacks(const H5FD_file_image_callbacks_t& functions = {}) : functions_(functions) {
    functions_ = copy();
  }
  ImageCallbacks(const ImageCallbacks&) = delete;
  ImageCallbacks& operator=(const ImageCallbacks&) = delete;
  ~ImageCallbacks() {
    if (functions_.udata != nullptr) functions_.udata_free(functions_.udata);
  }

  /// With a context of its own.
  H5FD_file_image_callbacks_t copy() const {
    H5FD_file_image_callbacks_t copied = functions_;
    if (copied.udata == nullptr) return copied;
    require(copied.udata_copy != nullptr && copied.udata_free != nullptr,
            "a context needs functions to copy and free it");
    copied.udata = copied.udata_copy(copied.udata);
    return copied;
  }

  std::byte* allocate(std::size_t size, H5FD_file_image_op_t reason) const {
    return checked(functions_.image_malloc != nullptr ? functions_.image_malloc(size, reason, functions_.udata)
                                                      : std::malloc(size));
  }
  std::byte* duplicate(Bytes bytes, H5FD_file_image_op_t reason) const {
    std::byte* image = allocate(bytes.size(), reason);
    return checked(functions_.image_memcpy != nullptr
                       ? functions_.image_memcpy(image, bytes.data(), bytes.size(), reason, functions_.udata)
                       : std::memcpy(image, bytes.data(), bytes.size())),
           image;
  }
  std::byte* resize(std::byte* image, std::size_t size) const {
    return checked(functions_.image_realloc != nullptr
                       ? functions_.image_realloc(image, size, H5FD_FILE_IMAGE_OP_FILE_RESIZE, functions_.udata)
                       : std::realloc(image, size));
  }
  void release(std::byte* image, H5FD_file_image_op_t reason) const {
    if (image == nullptr) return;
    functions_.image_free != nullptr ? void(functions_.image_free(image, reason, functions_.udata)) : std::free(image);
  }
  bool is_own() const noexcept { return functions_.image_realloc != nullptr; }

 private:
  static std::byte* checked(void* memory) {
    if (memory == nullptr) fail(Errc::io, "there is no memory for the file's image");
    return static_cast<std::byte*>(memory);
  }

  H5FD_file_image_callbacks_t functions_;
};

/// The copy that a list keeps, and shares with the list's copies.
class FileImage {
 public:
  FileImage(std::shared_ptr<const ImageCallbacks> callbacks, Bytes bytes)
      : callbacks_(std::move(callbacks)),
        bytes_(callbacks_->duplicate(bytes, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET), bytes.size()) {}
  FileImage(const FileImage&) = delete;
  FileImage& operator=(const FileImage&) = delete;
  ~FileImage() { callbacks_->release(bytes_.data(), H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE); }

  Bytes bytes() const noexcept { return bytes_; }

 private:
  std::shared_ptr<const ImageCallbacks> callbacks_;
  MutableBytes bytes_;
};

namespace {

std::shared_ptr<const ImageCallbacks> callbacks_of(const FileAccessList& access) {
  return access.image_callbacks ? access.image_callbacks : std::make_shared<ImageCallbacks>();
}

class ImageStorage final : public DriverStorage {
 public:
  /// Without callbacks the memory is borrowed.
  ImageStorage(std::shared_ptr<const ImageCallbacks> callbacks, MutableBytes image)
      : callbacks_(std::move(callbacks)), data_(image.data()), size_(image.size()), capacity_(image.size()) {}
  ImageStorage(const ImageStorage&) = delete;
  ImageStorage& operator=(const ImageStorage&) = delete;
  ~ImageStorage() override { close(); }

  std::uint64_t size() const override { return size_; }
  bool runs_on_any_thread() const noexcept override { return !callbacks_ || !callbacks_->is_own(); }
  void* handle() override { return static_cast<void*>(&data_); }

  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override {
    const std::shared_lock lock(moving_);
    for (const MutableBytes part : parts) {
      require_inside(offset, part.size(), size_);
      copy_bytes({data_ + offset, part.size()}, part.data());
      offset += part.size();
    }
  }

  void write(std::uint64_t offset, std::span<const Bytes> parts) override {
    const std::lock_guard lock(moving_);
    for (const Bytes part : parts) {
      grow(offset + part.size());
      copy_bytes(part, data_ + offset);
      offset += part.size();
    }
  }

  void resize(std::uint64_t size) override {
    const std::lock_guard lock(moving_);
    grow(size);
    size_ = size;
  }

  void close() override {
    if (const auto callbacks = std::move(callbacks_)) callbacks->release(data_, H5FD_FILE_IMAGE_OP_FILE_CLOSE);
  }

 private:
  void grow(std::uint64_t size) {
    if (size <= size_) return;
    if (size > capacity_) {
      if (!callbacks_) fail(Errc::io, "the file's image is full, and is not the library's to move");
      const std::size_t capacity = std::max<std::size_t>(size, capacity_ + capacity_ / 2);
      data_ = callbacks_->resize(data_, capacity);
      // A program that takes the image sees all of its memory.
      if (callbacks_->is_own()) zero_bytes({data_ + size, capacity - size});
      capacity_ = capacity;
    }
    zero_bytes({data_ + size_, size - size_});
    size_ = size;
  }

  std::shared_ptr<const ImageCallbacks> callbacks_;
  std::byte* data_;
  std::atomic<std::size_t> size_;
  std::size_t capacity_;
  mutable SharedMutex moving_;
};

}  // namespace

std::unique_ptr<Storage> open_in_memory(const char* name, const FileAccessList& access, bool reads_file) {
  const auto callbacks = callbacks_of(access);
  if (access.image) {
    const Bytes bytes = access.image->bytes();
    return std::make_unique<ImageStorage>(
        callbacks, MutableBytes(callbacks->duplicate(bytes, H5FD_FILE_IMAGE_OP_FILE_OPEN), bytes.size()));
  }
  if (!reads_file) return std::make_unique<ImageStorage>(callbacks, MutableBytes());
  return with_context([&] { return name; },
                      [&] {
                        const FileStorage file(name, FileStorage::Access::read);
                        const MutableBytes image(
                            callbacks->allocate(std::max<std::size_t>(file.size(), 1), H5FD_FILE_IMAGE_OP_FILE_OPEN),
                            file.size());
                        auto storage = std::make_unique<ImageStorage>(callbacks, image);
                        file.read_one(0, image);
                        return storage;
                      });
}

std::unique_ptr<Storage> open_in_place(void* image, std::size_t size, bool owns) {
  return std::make_unique<ImageStorage>(owns ? std::make_shared<ImageCallbacks>() : nullptr,
                                        MutableBytes(static_cast<std::byte*>(image), size));
}

extern "C" {

herr_t H5Pset_file_image(hid_t list, void* image, size_t size) {
  return api([&] {
    require((image == nullptr) == (size == 0), "the image and its size disagree");
    const auto access = list_of<FileAccessList>(list);
    access->image.reset();
    if (image != nullptr)
      access->image = std::make_shared<FileImage>(callbacks_of(*access), Bytes(static_cast<std::byte*>(image), size));
  });
}

herr_t H5Pget_file_image(hid_t list, void** image, size_t* size) {
  return api([&] {
    const auto access = list_or_default<FileAccessList>(list);
    const Bytes bytes = access->image ? access->image->bytes() : Bytes();
    set_if_wanted(size, bytes.size());
    if (image != nullptr)
      *image = bytes.empty() ? nullptr : callbacks_of(*access)->duplicate(bytes, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET);
  });
}

herr_t H5Pset_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t* callbacks) {
  return api([&] {
    const auto access = list_of<FileAccessList>(list);
    require(!access->image, "the callbacks must be set before the image");
    access->image_callbacks = std::make_shared<ImageCallbacks>(given(callbacks));
  });
}

herr_t H5Pget_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t* callbacks) {
  return api([&] { given(callbacks) = callbacks_of(*list_or_default<FileAccessList>(list))->copy(); });
}

}  // extern "C"
}  // namespace pentad::hdf5
