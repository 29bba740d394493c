#pragma once

#include <string>

#include "interpreter.hpp"
#include "pentad/datatype.hpp"

// Datatypes and NumPy dtypes, related as h5py relates them, with the same metadata for strings, sequences, enumerations
// and references.
namespace pentad::python {

/// What `get_config()` returns.
struct Config {
  std::string real_name = "r";
  std::string imaginary_name = "i";
  std::string false_name = "FALSE";
  std::string true_name = "TRUE";
  bool track_order = false;
};
Config& config();

/// The dtype in which elements of a stored type are read. Raises `TypeError` if NumPy has none.
nb::object dtype_of(const Datatype& stored);

/// The type in which a file stores elements of a dtype. For one that holds no Python objects it is also their layout in
/// memory. Raises `TypeError` if HDF5 has none.
Datatype stored_type_of(nb::handle dtype);

/// `numpy.dtype(description)`.
nb::object to_dtype(nb::handle description);
/// Arrays of `shape` as one element.
nb::object array_dtype(nb::handle element, const Shape& shape);
/// An entry of the dtype's metadata, or an invalid handle.
nb::handle hint_of(nb::handle dtype, const char* key);

/// The bytes of a field's or an enumerator's name.
std::string member_name_from(nb::handle name);

}  // namespace pentad::python
