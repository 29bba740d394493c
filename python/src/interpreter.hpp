#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "pentad/shape.hpp"

namespace nb = nanobind;

namespace pentad::python {

/// Lets other Python threads run. Every engine call that can wait is made under one: a thread that reads a file-like
/// object needs Python's lock while it holds the engine's.
class Unlocked {
 public:
  Unlocked() noexcept : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

/// Runs `action`, which must touch no Python object, without Python's lock.
template <class Action>
decltype(auto) unlocked(const Action& action) {
  const Unlocked scope;
  return action();
}

/// Runs `read`, which starts again if Ctrl-C stops it and the program's handler does not raise. The caller does not
/// hold Python's lock.
void interruptibly(FunctionRef<void()> read);

/// Takes over the result of a C API call, which is null if that raised.
template <class Pointee>
nb::object checked(Pointee* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(reinterpret_cast<PyObject*>(result));
}

/// Something defined by a module, such as the package's own Python code. It lives as long as the process, so keep it in
/// a `static constinit`, and it is looked up on first use.
class Imported {
 public:
  constexpr Imported(const char* module, const char* name) noexcept : module_(module), name_(name) {}
  nb::handle get();

 private:
  const char* module_;
  const char* name_;
  PyObject* found_ = nullptr;
};

/// The bytes of a `str` or `bytes`, which last as long as it does.
std::string_view name_from(nb::handle name);
/// A `str`, or `bytes` if it is not UTF-8.
nb::object name_to_python(std::string_view name);

/// From a `str`, `bytes` or path object.
std::string path_from(nb::handle path);
nb::object path_to_python(std::string_view path);

/// Both have `None` for `unlimited`.
Shape shape_from(nb::handle extents);
nb::object shape_to_python(const Shape& shape);

}  // namespace pentad::python
