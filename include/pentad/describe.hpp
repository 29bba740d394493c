#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pentad/datatype.hpp"
#include "pentad/reference.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// The one customization point. Specialize it to make `T` an element:
///
///     static Datatype type();
///
/// or a container of elements that lie side by side in row-major order:
///
///     using Element = ...;
///     static Shape shape(const T&);
///     static auto* data(auto& container);      // Called with const and non-const containers.
///     static void resize(T&, const Shape&);    // Optional; `read_as` needs it.
template <class T>
struct Describe {};

template <class T>
concept Element = requires { Describe<T>::type(); };

template <class T>
concept Container = requires { typename Describe<T>::Element; };

template <Element T>
const Datatype& type_of() {
  static const Datatype type = Describe<T>::type();
  return type;
}

/// A member of the struct `T`, for `compound`.
template <class T>
struct Field : Member {
  template <Element M>
  Field(std::string field_name, M T::* member) : Member{std::move(field_name), 0, type_of<M>()} {
    const auto sample = std::make_unique<T>();
    offset = static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&((*sample).*member)) -
                                      reinterpret_cast<const std::byte*>(sample.get()));
  }
};

/// The type of a struct: `compound<Hit>({{"time", &Hit::time}, {"energy", &Hit::energy}})`.
template <class T>
Datatype compound(std::initializer_list<Field<T>> fields) {
  return {sizeof(T), CompoundType{{fields.begin(), fields.end()}}};
}

/// An enumeration that keeps its names in the file: `enumeration<Phase>({{"solid", Phase::solid}, ...})`.
template <class T>
  requires std::is_enum_v<T>
Datatype enumeration(std::initializer_list<std::pair<std::string, T>> values) {
  EnumType layout{.base = type_of<std::underlying_type_t<T>>()};
  for (const auto& [name, value] : values) {
    const Bytes bytes = std::as_bytes(std::span(&value, 1));
    layout.members.push_back({name, {bytes.begin(), bytes.end()}});
  }
  return {sizeof(T), std::move(layout)};
}

namespace detail {

/// The type of a `std::basic_string` or `std::vector` as a variable-length element.
template <class Owner>
Datatype owning_sequence(const Datatype& element, bool is_string) {
  static constexpr SequenceAccess access{
      .view =
          [](const void* container) {
            const auto& owner = *static_cast<const Owner*>(container);
            return SequenceView{owner.data(), owner.size()};
          },
      .resize = [](void* container, std::size_t count, const Datatype&, Arena*) -> void* {
        auto& owner = *static_cast<Owner*>(container);
        owner.resize(count);
        return owner.data();
      }};
  return {sizeof(Owner), SequenceType{.element = element, .is_string = is_string, .access = &access}};
}

template <class Range, class T>
struct DescribeRange {
  using Element = std::remove_const_t<T>;
  static Shape shape(const Range& range) { return {std::size(range)}; }
  static auto* data(auto& range) { return std::data(range); }
};

/// Fixed-size arrays nested in a container are further axes of it.
template <class T>
struct Nested {
  using Leaf = T;
  static constexpr std::size_t rank = 0;
  static void add_axes(Shape& /*shape*/) {}
};

template <class T, std::size_t N>
struct Nested<std::array<T, N>> {
  using Leaf = Nested<T>::Leaf;
  static constexpr std::size_t rank = 1 + Nested<T>::rank;
  static void add_axes(Shape& shape) {
    shape.push_back(N);
    Nested<T>::add_axes(shape);
  }
};

template <class T, std::size_t N>
struct Nested<T[N]> : Nested<std::array<T, N>> {};  // NOLINT(modernize-avoid-c-arrays)

template <class Fixed, class T>
struct DescribeFixed : DescribeRange<Fixed, T> {
  static Datatype type() {
    Shape shape;
    Nested<Fixed>::add_axes(shape);
    return Datatype::array(type_of<typename Nested<Fixed>::Leaf>(), shape);
  }
};

}  // namespace detail

template <std::integral T>
struct Describe<T> {
  static Datatype type() {
    return std::same_as<T, bool> ? Datatype::boolean() : Datatype::integer(sizeof(T), std::is_signed_v<T>);
  }
};

template <std::floating_point T>
struct Describe<T> {
  static Datatype type() {
    return std::same_as<T, long double> ? Datatype::long_double() : Datatype::floating(sizeof(T));
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Describe<T> : Describe<std::underlying_type_t<T>> {};

template <std::floating_point T>
struct Describe<std::complex<T>> {
  static Datatype type() { return Datatype::complex(type_of<T>()); }
};

template <>
struct Describe<std::string> {
  static Datatype type();
};

/// Read into an `Array`, the text of all views is held by that array.
template <>
struct Describe<std::string_view> {
  static Datatype type();
};

template <>
struct Describe<Reference> {
  static Datatype type() { return {sizeof(Reference), ReferenceType{ReferenceType::Form::in_memory}}; }
};

/// Inside another container or a struct, a vector is a variable-length element.
template <class T, class Allocator>
  requires(!std::same_as<T, bool>)
struct Describe<std::vector<T, Allocator>> : detail::DescribeRange<std::vector<T, Allocator>, T> {
  static Datatype type() { return detail::owning_sequence<std::vector<T, Allocator>>(type_of<T>(), false); }
  static void resize(std::vector<T, Allocator>& vector, const Shape& shape) { vector.resize(shape.elements()); }
};

template <class T, std::size_t N>
struct Describe<std::span<T, N>> : detail::DescribeRange<std::span<T, N>, T> {};

template <class T, std::size_t N>
struct Describe<std::array<T, N>> : detail::DescribeFixed<std::array<T, N>, T> {};

// NOLINTBEGIN(modernize-avoid-c-arrays)
template <class T, std::size_t N>
struct Describe<T[N]> : detail::DescribeFixed<T[N], T> {};

/// In a struct, a `char` array is a fixed-length string.
template <std::size_t N>
struct Describe<char[N]> {
  static Datatype type() { return Datatype::fixed_string(N, StringPadding::null_terminated); }
};
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace pentad
