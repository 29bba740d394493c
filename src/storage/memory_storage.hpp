#pragma once

#include <memory>

#include "storage/storage.hpp"

namespace pentad {

/// A read-only file that is all in memory: a caller's image, or a mapped file.
class MemoryStorage final : public Storage {
 public:
  /// `image` may own the bytes or only point to them. `origin`, if any, stays open as long as this does.
  MemoryStorage(std::shared_ptr<const std::byte> image, std::size_t size, std::unique_ptr<Storage> origin = nullptr)
      : image_(std::move(image)), size_(size), origin_(std::move(origin)) {}

  /// Maps all of `file`.
  static std::unique_ptr<Storage> mapping(std::unique_ptr<Storage> file);

  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override;
  Bytes resident() const noexcept override { return {image_.get(), size_}; }
  std::shared_ptr<const std::byte> map(std::uint64_t offset, std::size_t size) override;
  void close() override;

 private:
  std::shared_ptr<const std::byte> image_;
  std::size_t size_;
  std::unique_ptr<Storage> origin_;
};

}  // namespace pentad
