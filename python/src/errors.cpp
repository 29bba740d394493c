#include "errors.hpp"

#include <cerrno>
#include <utility>

#include "bindings.hpp"
#include "pentad/file.hpp"

namespace pentad::python {
namespace {

constinit Imported closed_error("pentad._errors", "ClosedError");
constinit Imported exists_error("pentad._errors", "ExistsError");
constinit Imported misfit_error("pentad._errors", "MisfitError");
constinit Imported read_only_error("pentad._errors", "ReadOnlyError");

constexpr std::string_view python_failure = "the file object raised";
thread_local PyObject* pending_cause = nullptr;

nb::object readable(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

/// `OSError` picks its subclass by the number.
nb::object system_error(int number, nb::handle message) { return nb::handle(PyExc_OSError)(number, message); }

nb::object exception_for(const Error& error) {
  const std::string_view text = error.what();
  nb::object cause = nb::steal(std::exchange(pending_cause, nullptr));
  if (cause.is_valid() && text.find(python_failure) != std::string_view::npos) return cause;

  const nb::object message = readable(text);
  switch (error.code()) {
    case Errc::not_found: return nb::handle(PyExc_KeyError)(message);
    case Errc::already_exists: return exists_error.get()(message);
    case Errc::read_only: return read_only_error.get()(message);
    case Errc::closed: return closed_error.get()(message);
    case Errc::permission: return system_error(EACCES, message);
    case Errc::locked: return system_error(EAGAIN, message);
    case Errc::type_mismatch: return nb::handle(PyExc_TypeError)(message);
    case Errc::invalid_argument:
    case Errc::out_of_range: return nb::handle(PyExc_ValueError)(message);
    case Errc::value_overflow: return misfit_error.get()(message);
    default: return nb::handle(PyExc_OSError)(message);
  }
}

void set_exception(nb::handle exception) { PyErr_SetObject(exception.type().ptr(), exception.ptr()); }

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    set_exception(exception_for(error));
  }
}

/// As Python does for its own files, when one that was never closed fails in its destructor.
void report_unraisable(const Error& error) {
  const nb::gil_scoped_acquire lock;
  const nb::error_scope exception_under_way;
  PyErr_Format(PyExc_OSError, "data was lost while closing %s", error.what());
  PyErr_WriteUnraisable(nullptr);
}

}  // namespace

void raise_formatted(nb::handle type, fmt::string_view format, fmt::format_args arguments) {
  set_exception(type(readable(fmt::vformat(format, arguments))));
  throw nb::python_error();
}

void raise_file_error(const Error& error) {
  if (error.code() == Errc::not_found || error.code() == Errc::already_exists) {
    set_exception(system_error(error.code() == Errc::not_found ? ENOENT : EEXIST, readable(error.what())));
  } else {
    set_exception(exception_for(error));
  }
  throw nb::python_error();
}

void fail_with(nb::python_error& cause) {
  Py_XSETREF(pending_cause, cause.value().inc_ref().ptr());
  throw Error(Errc::io, fmt::format("{} {}", python_failure, nb::repr(cause.value()).c_str()));
}

void bind_errors(nb::module_& /*module*/) {
  nb::register_exception_translator(translate);
  set_close_failure_handler(report_unraisable);
}

}  // namespace pentad::python
