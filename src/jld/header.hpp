#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "pentad/object.hpp"

// The text in the user block, and the names that the formats keep for themselves.
namespace pentad::jld {

inline constexpr std::uint64_t header_size = 512;
inline constexpr std::string_view current_header = "Julia data file (HDF5), version 0.1.3";

inline constexpr std::string_view references_group = "_refs";
inline constexpr std::string_view types_group = "_types";
inline constexpr std::string_view type_attribute = "julia type";
inline constexpr std::string_view element_type_attribute = "julia eltype";
inline constexpr std::string_view empty_shape_attribute = "dims";

enum class Dialect : std::uint8_t {
  /// JLD 0.0, in which each dataset names its type.
  jld_0_0,
  /// JLD 0.1.0 and 0.1.1, in which a `Char` is a code point.
  jld_0_1_1,
  jld,
  jld2,
};

/// Of the file that holds the object. Nothing if it has no Julia header.
std::optional<Dialect> dialect_of(const Object& object);

}  // namespace pentad::jld
