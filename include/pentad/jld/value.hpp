#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "pentad/array.hpp"
#include "pentad/error.hpp"

namespace pentad::jld {

enum class Kind : std::uint8_t {
  nothing,
  /// An element or a field that was never assigned: `#undef`.
  undefined,
  /// `Bool`, an integer, a float or a complex number.
  number,
  character,
  string,
  symbol,
  array,
  tuple,
  /// Also a group of variables.
  dictionary,
  /// A struct. A primitive type, such as an enum, has the one field `bits`.
  record,
  /// It has a type name, and cannot be loaded.
  unsupported,
};

/// Numbers side by side in column-major order.
struct Numbers {
  /// Native. `Bool` is `Datatype::boolean()`, complex numbers are `Datatype::complex`, and structs are compounds.
  Datatype type;
  /// As Julia's `size` gives it.
  Shape shape;
  std::shared_ptr<const void> data;
};

/// Elements in Julia's order, in which the first index runs fastest. It keeps them alive.
template <class T>
class ColumnMajor {
 public:
  explicit ColumnMajor(Numbers numbers) : numbers_(std::move(numbers)), size_(numbers_.shape.elements()) {}

  const Shape& shape() const noexcept { return numbers_.shape; }
  std::size_t size() const noexcept { return size_; }
  const T* data() const noexcept { return static_cast<const T*>(numbers_.data.get()); }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size_; }

  /// Julia's `a[i + 1, j + 1]` is `a(i, j)`. Unchecked.
  template <std::integral... Index>
  const T& operator()(Index... index) const noexcept {
    std::size_t position = 0;
    [[maybe_unused]] std::size_t stride = 1;
    [[maybe_unused]] std::size_t axis = 0;
    ((position += stride * static_cast<std::size_t>(index), stride *= shape()[axis++]), ...);
    return data()[position];
  }

 private:
  Numbers numbers_;
  std::size_t size_;
};

template <class T>
concept Number = std::is_arithmetic_v<T> || std::same_as<T, std::complex<typename T::value_type>>;

struct Node;

/// A Julia value. Immutable, cheap to copy and safe to share. A loaded value keeps alive all that was loaded with it,
/// cycles included, and no more than that. Asking for what its kind lacks throws `Errc::type_mismatch`.
class Value {
 public:
  /// `nothing`.
  Value() noexcept;
  template <Number T>
  Value(T value) : Value(number(type_of<T>(), &value)) {}
  Value(std::string text);
  Value(const char* text) : Value(std::string(text)) {}

  static Value undefined();
  static Value number(const Datatype& type, const void* value);
  static Value symbol(std::string name);
  /// Refers to the numbers without copying them.
  static Value array(Numbers numbers);
  /// The elements are in column-major order. With no shape it is a vector.
  template <Number T>
  static Value array(std::vector<T> elements, const Shape& shape = {}) {
    const Shape checked = shape_for(elements.size(), shape);
    if constexpr (std::same_as<T, bool>) {
      return array({type_of<bool>(), checked, owning(std::vector<std::uint8_t>(elements.begin(), elements.end()))});
    } else {
      return array({type_of<T>(), checked, owning(std::move(elements))});
    }
  }
  /// Its element type is the one that all the elements have, or else `Any`.
  static Value array(std::vector<Value> elements, const Shape& shape = {});
  static Value tuple(std::vector<Value> elements);
  /// A `Dict`, whose key and value types are chosen as an array's element type is.
  static Value dictionary(std::vector<std::pair<Value, Value>> entries);

  Kind kind() const noexcept;
  /// As Julia prints it: `Matrix{Float64}`, `Dict{Symbol, Any}`, `Geometry.Point`.
  std::string type_name() const;
  /// Of an array.
  std::string element_type_name() const;

  /// A number as a `T`. Throws `Errc::value_overflow` if it does not fit.
  template <Number T>
  T as() const {
    T result{};
    convert(type_of<T>(), &result);
    return result;
  }
  /// Of a string, a symbol or a character. It lasts as long as this handle.
  std::string_view text() const;

  /// Set for a number, an array of numbers, and an array of structs whose fields are all numbers. An array's data keeps
  /// nothing else alive.
  std::optional<Numbers> numbers() const;
  /// The elements of an array of `T`, without a copy.
  template <Number T>
  ColumnMajor<T> view() const {
    return ColumnMajor<T>(numbers_of(type_of<T>()));
  }

  /// Of an array, as Julia's `size` gives it.
  const Shape& shape() const;
  /// How many elements, entries or fields it has. Zero for the other kinds.
  std::size_t size() const noexcept;
  /// An element in column-major order, an entry's value or a field, counted from 0. Throws `Errc::out_of_range`.
  Value operator[](std::size_t position) const;
  /// An entry's key, or a field's name as a symbol.
  Value key(std::size_t position) const;
  /// The field of that name, or the entry with that string or symbol, by a linear search. Throws `Errc::not_found`.
  Value operator[](std::string_view name) const;

  /// The same for all handles to one value, while one of them lasts. Null for a value that is merely part of another.
  const void* identity() const noexcept;
  /// How many containers deep it is. Nothing if it holds a cycle.
  std::optional<std::size_t> depth() const;

 private:
  friend struct Node;
  explicit Value(std::shared_ptr<const Node> node) noexcept : node_(std::move(node)) {}

  template <class T>
  static std::shared_ptr<const void> owning(std::vector<T> elements) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    return {owner, owner->data()};
  }
  static Shape shape_for(std::size_t count, const Shape& wanted);
  void convert(const Datatype& type, void* out) const;
  Numbers numbers_of(const Datatype& type) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace pentad::jld
