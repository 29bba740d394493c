#include "file_objects.hpp"

#include <algorithm>
#include <cstdio>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "errors.hpp"
#include "storage/memory_storage.hpp"

namespace pentad::python {
namespace {

/// Calls `method` with a view of the engine's memory, which is released afterwards in case a traceback keeps it.
nb::object call_with_view(nb::handle method, Bytes bytes, int access) {
  auto* data = const_cast<char*>(reinterpret_cast<const char*>(bytes.data()));
  const nb::object view = checked(PyMemoryView_FromMemory(data, std::ssize(bytes), access));
  const auto release = [&] { view.attr("release")(); };
  try {
    nb::object result = method(view);
    release();
    return result;
  } catch (const nb::python_error&) {
    release();
    throw;
  }
}

std::size_t count_from(nb::handle result, std::size_t most) {
  std::size_t count = 0;
  if (!nb::try_cast(result, count) || count > most) {
    fail(Errc::io, "the file object answered {} when asked for {} bytes", nb::repr(result).c_str(), most);
  }
  return count;
}

}  // namespace

FileObjectStorage::FileObjectStorage(nb::handle file)
    : file_(nb::borrow(file)), has_readinto_(nb::hasattr(file, "readinto")) {
  file.attr("seek")(0, SEEK_END);
  size_ = nb::cast<std::uint64_t>(file.attr("tell")());
}

FileObjectStorage::~FileObjectStorage() {
  const nb::gil_scoped_acquire python;
  file_.reset();
}

void FileObjectStorage::with_file(FunctionRef<void()> action) const {
  const std::lock_guard lock(mutex_);
  const nb::gil_scoped_acquire python;
  try {
    action();
  } catch (nb::python_error& error) {
    fail_with(error);
  }
}

void FileObjectStorage::read(std::uint64_t offset, std::span<const MutableBytes> parts) const {
  std::uint64_t total = 0;
  for (const MutableBytes part : parts) total += part.size();
  require_inside(offset, total, size_);
  with_file([&] {
    file_.attr("seek")(offset);
    for (const MutableBytes part : parts) read_next(part);
  });
}

void FileObjectStorage::read_next(MutableBytes out) const {
  while (!out.empty()) {
    // A built-in file runs no Python code, which is where Ctrl-C would be noticed.
    if (PyErr_CheckSignals() < 0) throw nb::python_error();
    const MutableBytes piece = out.first(std::min<std::size_t>(out.size(), 64 * mib));
    std::size_t count = 0;
    if (has_readinto_) {
      count = count_from(call_with_view(file_.attr("readinto"), piece, PyBUF_WRITE), piece.size());
    } else {
      const nb::object got = checked(PyBytes_FromObject(file_.attr("read")(piece.size()).ptr()));
      count = count_from(nb::int_(nb::len(got)), piece.size());
      copy_bytes(as_bytes(name_from(got)), piece.data());
    }
    if (count == 0) fail(Errc::truncated, "the file object ended early");
    out = out.subspan(count);
  }
}

void FileObjectStorage::write(std::uint64_t offset, std::span<const Bytes> parts) {
  with_file([&] {
    file_.attr("seek")(offset);
    for (const Bytes part : parts) {
      write_next(part);
      offset += part.size();
    }
    size_ = std::max<std::uint64_t>(size_, offset);
  });
}

void FileObjectStorage::write_next(Bytes bytes) {
  is_flushed_ = false;
  while (!bytes.empty()) {
    const nb::object result = call_with_view(file_.attr("write"), bytes, PyBUF_READ);
    // Simple wrappers return nothing.
    const std::size_t count = result.is_none() ? bytes.size() : count_from(result, bytes.size());
    if (count == 0) fail(Errc::io, "the file object takes no more bytes");
    bytes = bytes.subspan(count);
  }
}

void FileObjectStorage::resize(std::uint64_t size) {
  with_file([&] {
    if (size < size_) {
      is_flushed_ = false;
      file_.attr("truncate")(size);
    } else if (size > size_) {
      // `BytesIO.truncate` does not extend.
      constexpr std::byte zero{};
      file_.attr("seek")(size - 1);
      write_next({&zero, 1});
    }
    size_ = size;
  });
}

void FileObjectStorage::barrier() {
  with_file([&] {
    if (!is_flushed_ && nb::hasattr(file_, "flush")) file_.attr("flush")();
    is_flushed_ = true;
  });
}

void FileObjectStorage::close() {
  barrier();
  with_file([&] { file_ = nb::none(); });
}

std::unique_ptr<Storage> open_buffer(nb::handle object) {
  auto view = std::make_unique<Py_buffer>();
  if (PyObject_GetBuffer(object.ptr(), view.get(), PyBUF_SIMPLE) < 0) throw nb::python_error();
  const std::shared_ptr<Py_buffer> held(view.release(), [](Py_buffer* buffer) {
    const nb::gil_scoped_acquire python;
    PyBuffer_Release(buffer);
    delete buffer;
  });
  return std::make_unique<MemoryStorage>(std::shared_ptr<const std::byte>(held, static_cast<std::byte*>(held->buf)),
                                         held->len);
}

}  // namespace pentad::python
