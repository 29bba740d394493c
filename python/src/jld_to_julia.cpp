#include <algorithm>

#include "arrays.hpp"
#include "errors.hpp"
#include "jld_values.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

using jld::Value;

constinit Imported symbol_class("pentad._jld_values", "Symbol");
constinit Imported record_class("pentad._jld_values", "Record");
constinit Imported undefined("pentad._jld_values", "undef");

std::string bytes_of_text(nb::handle text) {
  return std::string(name_from(checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"))));
}

/// Julia, too, makes an `Int128` of a number that is too large for `Int64`.
Value from_integer(nb::handle object) {
  if (std::int64_t small = 0; nb::try_cast(object, small)) return small;
  const nb::object bytes = object.attr("to_bytes")(16, "little", nb::arg("signed") = true);
  return Value::number(Datatype::integer(16, true), name_from(bytes).data());
}

std::optional<Value> from_scalar(nb::handle object) {
  PyObject* raw = object.ptr();
  if (object.is_none()) return Value();
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return from_integer(object);
  if (PyComplex_Check(raw)) return std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw));
  if (object.is(undefined.get())) return Value::undefined();
  if (!PyUnicode_Check(raw)) return std::nullopt;
  const bool is_symbol = !PyUnicode_CheckExact(raw) && nb::isinstance(object, symbol_class.get());
  return is_symbol ? Value::symbol(bytes_of_text(object)) : Value(bytes_of_text(object));
}

bool holds_objects(nb::handle array) {
  const int number = PyArray_TYPE(as_array(array));
  return number == NPY_OBJECT || number == NPY_UNICODE || number == NPY_VSTRING;
}

/// A subclass may hold more than its elements, which would be lost.
void require_unmasked(nb::handle array) {
  if (!PyArray_CheckExact(array.ptr()) && nb::hasattr(array, "mask") &&
      nb::cast<bool>(array.attr("mask").attr("any")().attr("item")()))
    raise(PyExc_TypeError, "cannot save masked elements, so fill them first");
}

}  // namespace

struct ToJulia::Container {
  Value finish() {
    if (PyTuple_Check(object.ptr())) return Value::tuple(std::move(values));
    if (PyList_Check(object.ptr())) return Value::array(std::move(values));
    if (PyArray_Check(object.ptr())) {
      const Shape shape = shape_of(object);
      return shape.empty() ? values[0] : Value::array(std::move(values), shape);
    }
    std::vector<std::pair<Value, Value>> entries;
    const std::size_t count = values.size() / 2;
    entries.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries.emplace_back(std::move(values[i]), std::move(values[count + i]));
    return Value::dictionary(std::move(entries));
  }

  nb::handle object;
  /// Of a dict, the keys and then the values.
  nb::list items;
  std::vector<Value> values;
};

const std::vector<std::pair<Datatype, int>>& common_numbers() {
  static const std::vector<std::pair<Datatype, int>> numbers{{type_of<double>(), NPY_FLOAT64},
                                                             {type_of<std::int64_t>(), NPY_INT64},
                                                             {type_of<float>(), NPY_FLOAT32},
                                                             {type_of<bool>(), NPY_BOOL},
                                                             {type_of<std::complex<double>>(), NPY_COMPLEX128},
                                                             {type_of<std::complex<float>>(), NPY_COMPLEX64},
                                                             {type_of<std::int32_t>(), NPY_INT32},
                                                             {type_of<std::int16_t>(), NPY_INT16},
                                                             {type_of<std::int8_t>(), NPY_INT8},
                                                             {type_of<std::uint64_t>(), NPY_UINT64},
                                                             {type_of<std::uint32_t>(), NPY_UINT32},
                                                             {type_of<std::uint16_t>(), NPY_UINT16},
                                                             {type_of<std::uint8_t>(), NPY_UINT8},
                                                             {Datatype::floating(2), NPY_FLOAT16}};
  return numbers;
}

Value ToJulia::from_numbers(nb::handle array) {
  const int given = PyArray_TYPE(as_array(array));
  const auto is_same = [&](const auto& entry) { return PyArray_EquivTypenums(entry.second, given) != 0; };
  const auto found =
      PyTypeNum_ISNUMBER(given) ? std::ranges::find_if(common_numbers(), is_same) : common_numbers().end();
  if (found == common_numbers().end())
    raise(PyExc_TypeError, "cannot save elements of the dtype {}", nb::str(dtype_of_array(array)).c_str());
  const nb::object ordered = checked(PyArray_FROM_OTF(array.ptr(), found->second, NPY_ARRAY_FARRAY_RO));
  if (PyArray_NDIM(as_array(ordered)) == 0) return Value::number(found->first, data_of(ordered));
  kept_.append(ordered);
  return Value::array({found->first, shape_of(ordered), {std::shared_ptr<void>(), data_of(ordered)}});
}

std::optional<Value> ToJulia::value_or_open(nb::handle object, std::vector<Container>& open) {
  if (std::optional<Value> scalar = from_scalar(object)) return scalar;
  PyObject* raw = object.ptr();
  if (PyBytes_Check(raw)) return Value::array(std::vector<std::uint8_t>(name_from(raw).begin(), name_from(raw).end()));
  if (PyArray_IsScalar(raw, Generic)) return from_numbers(checked(PyArray_FromScalar(raw, nullptr)));

  const auto [entry, is_new] = met_.try_emplace(raw);
  if (!is_new && !entry->second) raise(PyExc_ValueError, "it holds a cycle, which JLD.jl could not load");
  if (!is_new) return entry->second;
  kept_.append(object);
  nb::list items;
  if (PyArray_Check(raw)) {
    require_unmasked(object);
    if (!holds_objects(object)) return entry->second = from_numbers(object);
    const nb::object plain = checked(PyArray_FROM_OF(raw, NPY_ARRAY_ENSUREARRAY));
    items.extend(plain.attr("ravel")("F").attr("tolist")());
  } else if (PyDict_Check(raw)) {
    items.extend(object.attr("keys")());
    items.extend(object.attr("values")());
  } else if (PyList_Check(raw) || PyTuple_Check(raw)) {
    items.extend(object);
  } else if (nb::isinstance(object, record_class.get())) {
    raise(PyExc_TypeError, "cannot save a {}: structs are only loaded", nb::str(object.attr("type_name")).c_str());
  } else {
    raise(PyExc_TypeError, "cannot save a {}", class_name(object));
  }
  open.push_back({object, items});
  return std::nullopt;
}

Value ToJulia::operator()(nb::handle object) {
  std::vector<Container> open;
  for (std::optional<Value> done = value_or_open(object, open);;) {
    if (done && open.empty()) return *done;
    Container& inner = open.back();
    if (done) inner.values.push_back(std::move(*done));
    if (inner.values.size() < inner.items.size()) {
      done = value_or_open(nb::object(inner.items[inner.values.size()]), open);
    } else {
      done = met_[inner.object.ptr()] = inner.finish();
      open.pop_back();
    }
  }
}

}  // namespace pentad::python
