#include "interpreter.hpp"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <optional>

#include "base/interruption.hpp"
#include "errors.hpp"

namespace pentad::python {
namespace {

struct Interrupted : std::exception {};

/// Looks for Ctrl-C now and then. It runs no handler, since one that used the file would wait for the read forever.
class InterruptWatch {
 public:
  void check() {
    const auto now = std::chrono::steady_clock::now();
    const bool is_due = next_ && now >= *next_;
    if (!next_ || is_due) next_ = now + std::chrono::milliseconds(50);
    // Only the main thread gets signals.
    if (!is_due || gettid() != getpid()) return;
    const nb::gil_scoped_acquire python;
    if (PyOS_InterruptOccurred() != 0) throw Interrupted();
  }

 private:
  std::optional<std::chrono::steady_clock::time_point> next_;
};

}  // namespace

void interruptibly(FunctionRef<void()> read) {
  for (InterruptWatch watch;;) {
    try {
      const auto check = [&] { watch.check(); };
      const InterruptionScope scope(check);
      return read();
    } catch (const Interrupted&) {
      const nb::gil_scoped_acquire python;
      PyErr_SetInterrupt();
      if (PyErr_CheckSignals() < 0) throw nb::python_error();
    }
  }
}

Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort the process.
    for (;;) pause();
  }
}

nb::handle Imported::get() {
  if (found_ == nullptr) found_ = nb::getattr(nb::module_::import_(module_), name_).release().ptr();
  return found_;
}

std::string_view name_from(nb::handle name) {
  if (PyBytes_Check(name.ptr())) {
    return {PyBytes_AS_STRING(name.ptr()), static_cast<std::size_t>(PyBytes_GET_SIZE(name.ptr()))};
  }
  if (!PyUnicode_Check(name.ptr())) raise(PyExc_TypeError, "a name is a str or bytes, not {}", class_name(name));
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(name.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

nb::object name_to_python(std::string_view name) {
  if (PyObject* text = PyUnicode_DecodeUTF8(name.data(), std::ssize(name), nullptr)) return nb::steal(text);
  PyErr_Clear();
  return nb::bytes(name.data(), name.size());
}

std::string path_from(nb::handle path) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), &encoded) == 0) throw nb::python_error();
  return std::string(name_from(nb::steal(encoded)));
}

nb::object path_to_python(std::string_view path) {
  return checked(PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path)));
}

Shape shape_from(nb::handle extents) {
  Shape shape;
  for (const nb::handle extent : extents) {
    if (extent.is_none()) {
      shape.push_back(unlimited);
      continue;
    }
    // h5py takes the likes of `n / 2`.
    const bool is_whole_float = PyFloat_Check(extent.ptr()) && std::fmod(PyFloat_AS_DOUBLE(extent.ptr()), 1) == 0;
    const nb::object number = checked(is_whole_float ? PyNumber_Long(extent.ptr()) : PyNumber_Index(extent.ptr()));
    std::uint64_t value = 0;
    if (!nb::try_cast(number, value)) raise(PyExc_ValueError, "{} cannot be an extent", nb::repr(number).c_str());
    shape.push_back(value);
  }
  return shape;
}

nb::object shape_to_python(const Shape& shape) {
  nb::object tuple = checked(PyTuple_New(std::ssize(shape)));
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    nb::object extent = shape[axis] == unlimited ? nb::none() : checked(PyLong_FromUnsignedLongLong(shape[axis]));
    PyTuple_SET_ITEM(tuple.ptr(), axis, extent.release().ptr());
  }
  return tuple;
}

}  // namespace pentad::python
