#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "pentad/array.hpp"
#include "pentad/describe.hpp"
#include "pentad/selection.hpp"

// Templates stop here: they describe the caller's memory as a `Source` or `Target`, and compiled code does the rest.

namespace pentad {

/// Memory to write from. It refers to its arguments, so make one in the call that uses it.
struct Source {
  const Datatype& type;
  const void* data = nullptr;
  Shape shape;
  /// The elements to take, if not all.
  const Selection* part = nullptr;
  Misfit misfit = Misfit::refuse;
};

/// Memory to read into. It refers to its arguments, so make one in the call that uses it.
struct Target {
  const Datatype& type;
  void* data = nullptr;
  Shape shape;
  /// The elements to fill, if not all.
  const Selection* part = nullptr;
  /// Takes the variable-length data of elements that do not own theirs.
  Arena* arena = nullptr;
  /// If set, `data` is a container, which this resizes to what is read before it returns the first element.
  void* (*resize)(void* container, const Shape& shape) = nullptr;
  Misfit misfit = Misfit::refuse;
  /// Whether bytes that belong to no member of a compound must be left alone, at some cost in speed.
  bool keeps_gaps = false;
};

/// Anything that can be written or read into: a container, or one element.
template <class T>
concept Data = Container<std::remove_cvref_t<T>> || Element<std::remove_cvref_t<T>>;

namespace detail {

/// Sees containers and single elements alike as an array of `Leaf`.
template <class T>
struct Flat {
  using Leaf = T;
  static Shape shape(const T& /*value*/) { return {}; }
  static auto* data(auto& value) { return &value; }
};

template <Container T>
struct Flat<T> {
  using Inner = Nested<typename Describe<T>::Element>;
  using Leaf = Inner::Leaf;
  static Shape shape(const T& container) {
    Shape shape = Describe<T>::shape(container);
    Inner::add_axes(shape);
    return shape;
  }
  static auto* data(auto& container) { return Describe<T>::data(container); }
};

/// Throws `Errc::invalid_argument` unless a container of shape `held` has room for exactly `wanted`.
void require_room(const Shape& held, const Shape& wanted);

template <class T>
concept Resizable = requires(T& container, const Shape& shape) { Describe<T>::resize(container, shape); };

template <Resizable T>
void* resize_container(void* erased, const Shape& shape) {
  T& container = *static_cast<T*>(erased);
  if constexpr (Flat<T>::Inner::rank == 0) {
    Describe<T>::resize(container, shape);
  } else {
    Shape inner;
    Flat<T>::Inner::add_axes(inner);
    Describe<T>::resize(container, outer_axes(shape, inner));
  }
  require_room(Flat<T>::shape(container), shape);
  return Flat<T>::data(container);
}

}  // namespace detail

/// Describes `data`, or the `part` of it given.
template <Data T>
Source source(const T& data, const Selection* part = nullptr) {
  using Flat = detail::Flat<T>;
  return {type_of<typename Flat::Leaf>(), Flat::data(data), Flat::shape(data), part};
}

/// Describes `data` at its present size, or the `part` of it given.
template <Data T>
Target target(T&& data, const Selection* part = nullptr) {
  using Flat = detail::Flat<std::remove_cvref_t<T>>;
  Target result{type_of<typename Flat::Leaf>(), Flat::data(data), Flat::shape(data), part};
  result.keeps_gaps = !std::is_trivially_copyable_v<typename Flat::Leaf>;
  if constexpr (requires { result.arena = &data.arena(); }) result.arena = &data.arena();
  return result;
}

/// Describes `data`, to be resized by the read if it can be.
template <Data T>
Target resizing_target(T& data) {
  Target result = target(data);
  if constexpr (detail::Resizable<T>) {
    result.data = &data;
    result.resize = detail::resize_container<T>;
  }
  return result;
}

/// Turns what a caller passes to be written into a `Source`: data, a `Source`, or a string literal.
class Input {
 public:
  template <Data T>
    requires(!std::convertible_to<const T&, const char*>)
  Input(const T& data) : source_(source(data)) {}
  Input(const char* text) : text_(text), source_(source(text_)) {}
  Input(Source described) : source_(std::move(described)) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  const Source& get() const noexcept { return source_; }

 private:
  std::string_view text_;
  Source source_;
};

/// The ways to read a dataset or an attribute. Values are converted to the type asked for, and compound members are
/// matched by name. A value that does not fit is `Errc::value_overflow`. Elements that are arrays add their axes to the
/// shape. All are thread-safe.
class Readable {
 public:
  /// Reads into a new array.
  template <Element T>
  Array<T> read(const Selection& selection = {}) const {
    return read_as<Array<T>>(selection);
  }

  /// Reads into a new container, or one element: `read_as<std::vector<int>>()`, `read_as<std::string>()`.
  template <Data T>
  T read_as(const Selection& selection = {}) const {
    T result{};
    read_into(resizing_target(result), selection);
    return result;
  }

  /// Reads into the caller's memory, which must hold exactly as many elements as are selected.
  template <Data T>
  void read_into(T&& data, const Selection& selection = {}) const {
    read_into(target(data), selection);
  }
  virtual void read_into(const Target& memory, const Selection& selection = {}) const = 0;

  /// Reads data of any type, as `type().native()`.
  Values read_values(const Selection& selection = {}) const;

  /// The elements' type in the file.
  virtual Datatype type() const = 0;

 protected:
  Readable() = default;
  Readable(const Readable&) = default;
  Readable& operator=(const Readable&) = default;
  ~Readable() = default;
};

}  // namespace pentad
