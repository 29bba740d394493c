#pragma once

#include <hdf5.h>

#include <source_location>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/fail.hpp"

// The one way in and out of a C entry point: `return api(task, [&] { ... });`.
namespace pentad::hdf5 {

/// What a call was trying to do. Clients choose their exception by these codes, whatever the cause was.
struct Task {
  /// Null to let the cause choose.
  const hid_t* major = nullptr;
  const hid_t* minor = nullptr;
  const char* failure = nullptr;
};

/// Empties this thread's error stack.
void forget_errors() noexcept;
/// Puts the exception being handled on this thread's error stack, under the task, and prints it if that is asked for.
void report_exception(const Task& task, const std::source_location& where);

/// Becomes the entry point's return value, or else the one that stands for failure in its type.
template <class Value>
struct Outcome {
  template <class Result>
  operator Result() const noexcept {
    if (!has_failed) return static_cast<Result>(value);
    if constexpr (std::is_pointer_v<Result> || std::is_unsigned_v<Result>) {
      return {};
    } else {
      return static_cast<Result>(-1);
    }
  }

  Value value{};  // NOLINT(bugprone-invalid-enum-default-initialization): it is set unless the call failed.
  bool has_failed = false;
};

/// For the calls that inspect the error stack, and so must not empty it.
template <class Body>
auto api_keeping_errors(const Task& task, const Body& body,
                        const std::source_location& where = std::source_location::current()) {
  using Value = decltype(body());
  Outcome<std::conditional_t<std::is_void_v<Value>, herr_t, Value>> outcome;
  try {
    if constexpr (std::is_void_v<Value>) {
      body();
    } else {
      outcome.value = body();
    }
  } catch (...) {
    report_exception(task, where);
    outcome.has_failed = true;
  }
  return outcome;
}

template <class Body>
auto api(const Task& task, const Body& body, const std::source_location& where = std::source_location::current()) {
  forget_errors();
  return api_keeping_errors(task, body, where);
}

template <class Body>
auto api(const Body& body, const std::source_location& where = std::source_location::current()) {
  return api(Task{}, body, where);
}

/// Fails the calling entry point, saying that Pentad has no such feature.
herr_t unsupported(const char* feature, const std::source_location& where = std::source_location::current());

[[noreturn]] void refuse_argument(const char* problem);

inline void require(bool condition, const char* problem) {
  if (!condition) refuse_argument(problem);
}

/// What a pointer argument points to.
template <class T>
T& given(T* pointer) {
  require(pointer != nullptr, "a pointer that must be given is null");
  return *pointer;
}

inline std::string_view name_from(const char* name) {
  require(name != nullptr && name[0] != '\0', "no name was given");
  return name;
}

/// Sets a result that the caller may have no use for.
template <class T, class Value>
void set_if_wanted(T* out, const Value& value) {
  if (out != nullptr) *out = static_cast<T>(value);
}

/// Copies as much of the text as fits, terminated, and returns its full length.
ssize_t copy_text(std::string_view text, char* out, std::size_t room);
/// A copy for the caller to give to `H5free_memory`.
char* allocate_text(std::string_view text);

/// Passes on what a program's visitor returned, unless that is a failure.
herr_t visitor_result(herr_t result);

}  // namespace pentad::hdf5
