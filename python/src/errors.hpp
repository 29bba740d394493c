#pragma once

#include <fmt/core.h>

#include "interpreter.hpp"
#include "pentad/error.hpp"

// An `Error` that leaves a bound function becomes the exception that h5py raises for that cause.
namespace pentad::python {

[[noreturn]] void raise_formatted(nb::handle type, fmt::string_view format, fmt::format_args arguments);

/// Raises a Python exception. The caller holds Python's lock.
template <class... Args>
[[noreturn, gnu::cold]] void raise(nb::handle type, fmt::format_string<const Args&...> format,
                                   const Args&... arguments) {
  raise_formatted(type, format, fmt::make_format_args(arguments...));
}

inline const char* class_name(nb::handle object) { return Py_TYPE(object.ptr())->tp_name; }

/// Raises `FileNotFoundError` or `FileExistsError` where the error would otherwise be about a name in the file.
[[noreturn]] void raise_file_error(const Error& error);

/// Runs `action`, which opens files or reaches into others.
template <class Action>
decltype(auto) with_file_errors(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    raise_file_error(error);
  }
}

/// For Python code that the engine has called: throws an `Error` for the engine to handle, which becomes `cause` again
/// when it gets back to Python on this thread.
[[noreturn]] void fail_with(nb::python_error& cause);

}  // namespace pentad::python
