#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "pentad/buffer.hpp"
#include "pentad/describe.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// Row-major elements with a shape, owned by someone else: `Span(pointer, {rows, columns})`.
template <class T>
class Span {
 public:
  using value_type = std::remove_const_t<T>;

  Span() = default;
  Span(T* data, Shape shape) : data_(data), size_(shape.elements()), shape_(std::move(shape)) {}

  const Shape& shape() const noexcept { return shape_; }
  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T* data() const noexcept { return data_; }
  T* begin() const noexcept { return data_; }
  T* end() const noexcept { return data_ + size_; }

  /// By position in row-major order. Unchecked, as is the next.
  T& operator[](std::size_t position) const noexcept { return data_[position]; }

  /// By one index per axis.
  template <std::integral... Index>
  T& operator()(Index... index) const noexcept {
    std::size_t position = 0;
    [[maybe_unused]] std::size_t axis = 0;
    ((position = position * shape_[axis++] + static_cast<std::size_t>(index)), ...);
    return data_[position];
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  Shape shape_{0};
};

namespace detail {
/// Throws `std::bad_alloc` if the size cannot be counted.
Buffer allocate_elements(const Shape& shape, std::size_t element_size);
}  // namespace detail

/// Row-major elements with a shape, owned. Numbers start out unset. It moves, and does not copy.
template <class T>
class Array : public Span<T> {
  static_assert(alignof(T) <= alignof(std::max_align_t));

 public:
  Array() = default;
  explicit Array(const Shape& shape) { reset(shape); }
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  ~Array() { std::destroy(this->begin(), this->end()); }

  /// Replaces the elements with new ones in `shape`.
  void reset(const Shape& shape) {
    Buffer buffer = detail::allocate_elements(shape, sizeof(T));
    Span<T> elements(reinterpret_cast<T*>(buffer.data()), shape);
    std::uninitialized_default_construct(elements.begin(), elements.end());
    std::destroy(this->begin(), this->end());
    static_cast<Span<T>&>(*this) = std::move(elements);
    buffer_ = std::move(buffer);
  }

  /// Holds what the elements point to, such as the text of `std::string_view`s.
  Arena& arena() noexcept { return arena_; }

 private:
  void swap(Array& other) noexcept {
    std::swap<Span<T>>(*this, other);
    std::swap(buffer_, other.buffer_);
    std::swap(arena_, other.arena_);
  }

  Buffer buffer_;
  Arena arena_;
};

/// A dataset's elements where they lie in the file. The mapping lasts as long as any copy of the view.
template <class T>
class View : public Span<const T> {
 public:
  View() = default;
  View(std::shared_ptr<const void> mapping, Shape shape)
      : Span<const T>(static_cast<const T*>(mapping.get()), std::move(shape)), mapping_(std::move(mapping)) {}

 private:
  std::shared_ptr<const void> mapping_;
};

/// Elements whose type is known only at run time. See `Datatype::native` for how they are laid out.
struct Values {
  Datatype type;
  Shape shape;
  Bytes bytes;
  /// Holds the elements and what they point to.
  Arena arena;
};

template <class T>
struct Describe<Span<T>> {
  using Element = std::remove_const_t<T>;
  static Shape shape(const Span<T>& span) { return span.shape(); }
  static T* data(const Span<T>& span) { return span.data(); }
};

template <class T>
struct Describe<Array<T>> : Describe<Span<T>> {
  static void resize(Array<T>& array, const Shape& shape) { array.reset(shape); }
};

template <class T>
struct Describe<View<T>> : Describe<Span<const T>> {};

}  // namespace pentad
