#include "storage/memory_storage.hpp"

#include "base/bytes.hpp"

namespace pentad {

std::unique_ptr<Storage> MemoryStorage::mapping(std::unique_ptr<Storage> file) {
  const std::size_t size = file->size();
  std::shared_ptr<const std::byte> image = file->map(0, size);
  return std::make_unique<MemoryStorage>(std::move(image), size, std::move(file));
}

void MemoryStorage::read(std::uint64_t offset, std::span<const MutableBytes> parts) const {
  for (const MutableBytes part : parts) {
    require_inside(offset, part.size(), size_);
    copy_bytes(resident().subspan(offset, part.size()), part.data());
    offset += part.size();
  }
}

std::shared_ptr<const std::byte> MemoryStorage::map(std::uint64_t offset, std::size_t size) {
  require_inside(offset, size, size_);
  return {image_, image_.get() + offset};
}

void MemoryStorage::close() {
  image_.reset();
  size_ = 0;
  if (origin_) origin_->close();
}

}  // namespace pentad
