#pragma once

#include <fmt/core.h>

#include <string>

#include "pentad/error.hpp"

namespace pentad {

[[noreturn]] void throw_error(Errc code, fmt::string_view format, fmt::format_args arguments);

/// Throws an `Error`. The message is a lower-case clause, since outer layers put their context in front of it.
template <class... Args>
[[noreturn, gnu::cold]] void fail(Errc code, fmt::format_string<const Args&...> format, const Args&... arguments) {
  throw_error(code, format, fmt::make_format_args(arguments...));
}

/// Runs `action`, and puts the text from `describe` in front of any `Error` that it throws.
template <class Describe, class Action>
decltype(auto) with_context(const Describe& describe, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    error.add_context(describe());
    throw;
  }
}

}  // namespace pentad
