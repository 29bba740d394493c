#pragma once

#include "interpreter.hpp"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL pentad_numpy_table
#ifndef PENTAD_OWNS_NUMPY_TABLE
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

// NumPy's C API, since nanobind's own arrays know nothing of records, strings, byte orders or scalars.
namespace pentad::python {

// Neither checks the object's class.
inline PyArrayObject* as_array(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }
inline PyArray_Descr* as_descr(nb::handle dtype) { return reinterpret_cast<PyArray_Descr*>(dtype.ptr()); }

/// For the many functions that take over a reference to their dtype.
inline PyArray_Descr* given_away(nb::handle dtype) { return as_descr(dtype.inc_ref()); }

inline nb::handle dtype_of_array(nb::handle array) {
  return reinterpret_cast<PyObject*>(PyArray_DESCR(as_array(array)));
}
inline std::byte* data_of(nb::handle array) { return static_cast<std::byte*>(PyArray_DATA(as_array(array))); }
inline std::size_t item_size(nb::handle dtype) { return PyDataType_ELSIZE(as_descr(dtype)); }

}  // namespace pentad::python
