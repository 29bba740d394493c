#pragma once

#include <string>
#include <string_view>

#include "base/fail.hpp"
#include "pentad/netcdf/error.hpp"

namespace pentad::netcdf {

[[noreturn]] void throw_broken(Rule rule, fmt::string_view format, fmt::format_args arguments);

/// As `fail`, for one of netCDF's own rules.
template <class... Args>
[[noreturn, gnu::cold]] void refuse(Rule rule, fmt::format_string<const Args&...> format, const Args&... arguments) {
  throw_broken(rule, format, fmt::make_format_args(arguments...));
}

inline constexpr std::size_t longest_name = 256;

/// The form in which names are compared. Text that is not UTF-8 stays as it is.
std::string composed(std::string_view name);
/// The composed form of a name for something new. Throws if netCDF does not allow it.
std::string checked_name(std::string_view name);

}  // namespace pentad::netcdf
