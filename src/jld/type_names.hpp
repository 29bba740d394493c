#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// A JLD file spells types with their modules, as `Core.Array{Core.Float64,2}`. These are its "stored names".
namespace pentad::jld {

inline constexpr std::string_view any_name = "Core.Any";
inline constexpr std::string_view dictionary_wrapper = "JLD.AssociativeWrapper";

/// `Head{a,b}` or `Head(a,b)`. Any other text is all head.
struct TypeName {
  explicit TypeName(std::string_view name);

  /// Whether it is one of Julia's own types, whichever module held it at the time.
  bool is(std::string_view built_in) const;

  std::string_view head;
  std::vector<std::string_view> parameters;
  /// Zero if there is none.
  char bracket = 0;
};

std::string array_name(std::string_view element, std::size_t rank);

/// As Julia prints it today: `Matrix{Float64}`.
std::string display_name(std::string_view stored);

}  // namespace pentad::jld
