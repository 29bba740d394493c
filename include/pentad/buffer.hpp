#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace pentad {

using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

/// Owned memory that is not zeroed first. Large buffers sit on huge pages, and chunk-sized ones are recycled, because
/// faulting in fresh pages costs more than filling them. Aligned like `malloc`.
class Buffer {
 public:
  Buffer() noexcept = default;
  explicit Buffer(std::size_t size);
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) release();
  }

  static Buffer copy_of(Bytes bytes);
  static Buffer zeroed(std::size_t size);

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  std::byte* data() noexcept { return data_; }
  const std::byte* data() const noexcept { return data_; }
  std::byte* begin() noexcept { return data_; }
  const std::byte* begin() const noexcept { return data_; }
  std::byte* end() noexcept { return data_ + size_; }
  const std::byte* end() const noexcept { return data_ + size_; }

  /// Keeps the leading bytes and leaves new ones unset. Shrinking keeps the memory; growing at least doubles it.
  void resize(std::size_t size);

 private:
  void release() noexcept;
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Hands out memory that lives, in place, as long as the arena does. Holds the text behind a read's `string_view`s.
/// Not thread-safe.
class Arena {
 public:
  Arena() = default;
  Arena(Arena&&) noexcept = default;
  Arena& operator=(Arena&& other) noexcept {
    // The objects go before the blocks that hold them.
    constructed_ = std::move(other.constructed_);
    blocks_ = std::move(other.blocks_);
    used_ = other.used_;
    return *this;
  }
  ~Arena() = default;

  /// `alignment` is a power of two, at most that of `malloc`.
  std::byte* allocate(std::size_t size, std::size_t alignment = 1);

  /// Constructs a `T` at `place`, which is in the arena, and destroys it with the arena.
  template <class T>
  void construct_at(void* place) {
    constructed_.emplace_back(new (place) T(), [](void* object) { static_cast<T*>(object)->~T(); });
  }

 private:
  std::vector<Buffer> blocks_;
  std::size_t used_ = 0;
  std::vector<std::unique_ptr<void, void (*)(void*)>> constructed_;
};

}  // namespace pentad
