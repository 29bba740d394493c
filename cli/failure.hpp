#pragma once

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string>

#include "pentad/error.hpp"

namespace pentad::cli {

/// The arguments make no sense, whatever the file holds.
class UsageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// The reader of standard output has gone, which is no error.
class ClosedPipe : public std::exception {};

template <class... Args>
[[noreturn, gnu::cold]] void fail(Errc code, fmt::format_string<const Args&...> format, const Args&... arguments) {
  throw Error(code, fmt::format(format, arguments...));
}

/// Runs `action`. If Pentad fails in it, keeps the message in `error`, unless that holds an earlier one.
void attempt(std::string& error, const auto& action) {
  try {
    action();
  } catch (const Error& failure) {
    if (error.empty()) error = failure.what();
  } catch (const std::bad_alloc&) {
    if (error.empty()) error = "out of memory";
  }
}

}  // namespace pentad::cli
