#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace pentad {

/// A vector of plain values that allocates only beyond `Inline` of them, since shapes and slices are made per call.
template <class T, std::size_t Inline>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  // Not defaulted: value-initialization would then zero the inline room.
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  explicit SmallVector(std::span<const T> values) { append(values); }
  SmallVector(const SmallVector& other) { *this = other; }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    if (is_inline() && other.is_inline()) {
      copy_inline(other);
      size_ = other.size_;
    } else {
      clear();
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T* data() noexcept { return data_; }
  const T* data() const noexcept { return data_; }
  T* begin() noexcept { return data_; }
  const T* begin() const noexcept { return data_; }
  T* end() noexcept { return data_ + size_; }
  const T* end() const noexcept { return data_ + size_; }
  T& operator[](std::size_t index) noexcept { return data_[index]; }
  const T& operator[](std::size_t index) const noexcept { return data_[index]; }
  T& back() noexcept { return data_[size_ - 1]; }
  const T& back() const noexcept { return data_[size_ - 1]; }

  void clear() noexcept { size_ = 0; }
  void pop_back() noexcept { --size_; }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) {
    if (Inline > 8) {
      std::ranges::copy(values, extend(values.size()));
    } else {
      for (const T& value : values) push_back(value);
    }
  }
  void resize(std::size_t size, T value = {}) {
    if (size <= size_) size_ = size;
    while (size_ < size) push_back(value);
  }

  /// Adds `count` unset values and returns the first.
  T* extend(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      grow(size_ + count);
    }
    size_ += count;
    return end() - count;
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const T& x, const T& y) { return x == y; });
  }

 private:
  T* inline_data() noexcept { return reinterpret_cast<T*>(room_.data()); }
  bool is_inline() const noexcept { return capacity_ == Inline; }

  [[gnu::noinline]] void grow(std::size_t needed) {
    const std::size_t capacity = std::max(needed, 2 * capacity_);
    T* larger = std::allocator<T>().allocate(capacity);
    std::copy_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ = capacity;
  }
  void release() noexcept {
    if (!is_inline()) free_heap();
  }
  [[gnu::noinline]] void free_heap() noexcept { std::allocator<T>().deallocate(data_, capacity_); }
  void copy_inline(const SmallVector& other) noexcept {
    if constexpr (Inline > 8) {
      std::copy_n(other.data_, other.size_, inline_data());
    } else {
      // One by one: a call would cost more, and so would a wide load of values that were just stored singly.
      [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        (void)((Index < other.size_ && (inline_data()[Index] = other.data_[Index], true)) && ...);
      }(std::make_index_sequence<Inline>());
    }
  }
  void take(SmallVector& other) noexcept {
    if (other.is_inline()) copy_inline(other);
    data_ = other.is_inline() ? inline_data() : other.data_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.data_ = other.inline_data();
    other.size_ = 0;
    other.capacity_ = Inline;
  }

  alignas(T) std::array<std::byte, Inline * sizeof(T)> room_;
  T* data_ = inline_data();
  std::size_t size_ = 0;
  std::size_t capacity_ = Inline;
};

}  // namespace pentad
