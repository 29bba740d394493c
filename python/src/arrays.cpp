#include "arrays.hpp"

#include <new>
#include <unordered_map>

#include "base/bytes.hpp"
#include "errors.hpp"
#include "model/storage_type.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

/// Below this, `malloc` already reuses its memory.
constexpr std::size_t smallest_in_buffer = 128 * kib;

/// The memory of arrays, by address. Python's lock guards it, and it outlives any array that is freed at exit.
std::unordered_map<void*, Buffer>& buffers() {
  static auto& all = *new std::unordered_map<void*, Buffer>;
  return all;
}

void* allocate(void* /*context*/, std::size_t size) noexcept {
  try {
    Buffer buffer(size);
    void* data = buffer.data();
    buffers().emplace(data, std::move(buffer));
    return data;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void* allocate_zeroed(void* context, std::size_t count, std::size_t size) noexcept {
  void* data = allocate(context, count * size);
  if (data != nullptr) zero_bytes(buffers().at(data));
  return data;
}

void release(void* /*context*/, void* data, std::size_t /*size*/) noexcept { buffers().erase(data); }

void* reallocate(void* context, void* old, std::size_t size) noexcept {
  void* data = allocate(context, size);
  if (data == nullptr) return nullptr;
  const Bytes kept = buffers().at(old);
  copy_bytes(kept.first(std::min(kept.size(), size)), static_cast<std::byte*>(data));
  buffers().erase(old);
  return data;
}

/// While it lives, the arrays that this thread makes own `Buffer`s, and behave like any others.
class BufferPolicy {
 public:
  BufferPolicy() {
    static PyDataMem_Handler handler{"pentad", 1, {nullptr, allocate, allocate_zeroed, reallocate, release}};
    static PyObject* const policy = PyCapsule_New(&handler, "mem_handler", nullptr);
    outer_ = checked(PyDataMem_SetHandler(policy));
  }
  BufferPolicy(const BufferPolicy&) = delete;
  BufferPolicy& operator=(const BufferPolicy&) = delete;
  ~BufferPolicy() { Py_XDECREF(PyDataMem_SetHandler(outer_.ptr())); }

 private:
  nb::object outer_;
};

nb::object make_array(nb::handle dtype, const Shape& shape, void* data, int flags) {
  // An extent beyond NumPy's reach turns negative, and is refused.
  const auto* extents = reinterpret_cast<const npy_intp*>(shape.data());
  return checked(PyArray_NewFromDescr(&PyArray_Type, given_away(dtype), static_cast<int>(shape.rank()), extents,
                                      nullptr, data, flags, nullptr));
}

}  // namespace

nb::object new_array(nb::handle dtype, const Shape& shape) {
  if (shape.elements() * item_size(dtype) < smallest_in_buffer) return make_array(dtype, shape, nullptr, 0);
  const BufferPolicy policy;
  return make_array(dtype, shape, nullptr, 0);
}

nb::object array_over(const void* data, nb::handle dtype, const Shape& shape, nb::handle owner, bool writable) {
  if (data == nullptr) return new_array(dtype, shape);
  nb::object array = make_array(dtype, shape, const_cast<void*>(data), writable ? NPY_ARRAY_WRITEABLE : 0);
  if (PyArray_SetBaseObject(as_array(array), owner.inc_ref().ptr()) < 0) throw nb::python_error();
  return array;
}

Shape shape_of(nb::handle array) {
  return Shape(std::span(reinterpret_cast<const std::uint64_t*>(PyArray_DIMS(as_array(array))),
                         static_cast<std::size_t>(PyArray_NDIM(as_array(array)))));
}

nb::object as_numbers(nb::handle value) {
  PyObject* given = value.ptr();
  if (!PyArray_Check(given) && !PyFloat_Check(given) && !PyLong_Check(given) && !PyComplex_Check(given) &&
      !PyArray_IsScalar(given, Generic)) {
    return {};
  }
  nb::object array =
      PyArray_CheckExact(given) ? nb::borrow(value) : checked(PyArray_FROM_OF(given, NPY_ARRAY_ENSUREARRAY));
  return PyArray_ISNUMBER(as_array(array)) ? array : nb::object();
}

void require_broadcast(const Shape& given, const Shape& wanted) {
  for (std::size_t back = 1; back <= given.rank(); ++back) {
    const std::uint64_t length = given[given.rank() - back];
    if (length != 1 && (back > wanted.rank() || length != wanted[wanted.rank() - back])) {
      raise(PyExc_TypeError, "data of the shape {} cannot be broadcast to {}", to_string(given), to_string(wanted));
    }
  }
}

nb::object array_or_scalar(nb::object array) { return checked(PyArray_Return(as_array(array.release()))); }

nb::object read_array(const ElementForm& form, const Shape& shape, FunctionRef<void(const Target&)> read,
                      const Decoding& decoding) {
  nb::object array = new_array(form.dtype(), shape);
  if (!form.is_staged()) {
    const MutableBytes bytes(data_of(array), PyArray_NBYTES(as_array(array)));
    unlocked([&] {
      if (has_gaps(form.type())) zero_bytes(bytes);
      read({.type = form.type(), .data = bytes.data(), .shape = shape, .misfit = form.reading_misfit()});
    });
    return array;
  }
  Arena arena;
  const std::byte* staged = unlocked([&] {
    std::byte* room = construct_native(form.type(), shape.elements(), arena).data();
    read({.type = form.type(), .data = room, .shape = shape, .arena = &arena});
    return room;
  });
  form.box(staged, array, decoding);
  return array;
}

ArraySource::ArraySource(nb::handle array, const Datatype* stored)
    : array_(checked(PyArray_FROM_OF(array.ptr(), NPY_ARRAY_C_CONTIGUOUS))),
      form_(dtype_of_array(array_), stored),
      shape_(shape_of(array_)),
      data_(form_.is_staged() ? form_.unbox(array_, arena_) : data_of(array_)) {}

}  // namespace pentad::python
