#include <algorithm>

#include "convert/c_forms.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "model/type_forms.hpp"
#include "numpy.hpp"
#include "references.hpp"

namespace pentad::python {
namespace {

constinit Imported numpy_dtype("numpy", "dtype");

nb::object convert(const Datatype& type);

[[noreturn]] void refuse(const Datatype& type) {
  raise(PyExc_TypeError, "NumPy has no dtype for {}: read it through astype", to_string(type));
}

nb::object builtin(int number, ByteOrder order = ByteOrder::little) {
  nb::object dtype = checked(PyArray_DescrFromType(number));
  return order == ByteOrder::big ? checked(PyArray_DescrNewByteorder(as_descr(dtype), NPY_BIG)) : dtype;
}

nb::object hinted(nb::handle dtype, const char* key, nb::handle value) {
  nb::dict metadata;
  metadata[key] = value;
  return numpy_dtype.get()(dtype, nb::arg("metadata") = metadata);
}

nb::object sized(char kind, std::size_t size) { return to_dtype(nb::str(fmt::format("{}{}", kind, size).c_str())); }

nb::object integer_dtype(const Datatype& type) {
  const IntegerType form = *integer_form(type);
  if (type.size() > 8) refuse(type);
  if (type.size() > 4) return builtin(form.is_signed ? NPY_INT64 : NPY_UINT64, form.bits.order);
  if (type.size() > 2) return builtin(form.is_signed ? NPY_INT32 : NPY_UINT32, form.bits.order);
  if (type.size() > 1) return builtin(form.is_signed ? NPY_INT16 : NPY_UINT16, form.bits.order);
  return builtin(form.is_signed ? NPY_INT8 : NPY_UINT8);
}

/// The smallest that holds the values, and is no smaller than the stored type.
nb::object float_dtype(const Datatype& type) {
  const ByteOrder order = type.as<FloatType>()->bits.order;
  const Datatype native = type.native();
  const std::size_t size = std::max(type.size(), native.size());
  if (size <= 8) return builtin(size > 4 ? NPY_FLOAT64 : size > 2 ? NPY_FLOAT32 : NPY_FLOAT16, order);
  if (native.size() > 8 && native != Datatype::long_double()) refuse(type);
  return builtin(NPY_LONGDOUBLE, order);
}

/// Invalid if NumPy has no complex numbers of such parts.
nb::object complex_dtype(const Datatype& part) {
  const std::size_t size = item_size(float_dtype(part));
  if (size == 2) return {};
  return builtin(size == 4 ? NPY_CFLOAT : size == 8 ? NPY_CDOUBLE : NPY_CLONGDOUBLE, part.as<FloatType>()->bits.order);
}

nb::object enum_dtype(const Datatype& type) {
  const nb::object base = integer_dtype(type);
  const Datatype native = type.native();
  const nb::object native_base = integer_dtype(native);
  nb::dict values;
  for (const Enumerator& member : native.as<EnumType>()->members) {
    const nb::object value =
        checked(PyArray_Scalar(const_cast<std::byte*>(member.value.data()), as_descr(native_base), nullptr));
    values[name_to_python(member.name)] = nb::int_(value);
  }
  nb::dict booleans;
  booleans[config().false_name.c_str()] = 0;
  booleans[config().true_name.c_str()] = 1;
  return values.equal(booleans) ? builtin(NPY_BOOL) : hinted(base, "enum", values);
}

nb::object opaque_dtype(const Datatype& type) {
  constexpr std::string_view prefix = "NUMPY:";
  const std::string& tag = type.as<OpaqueType>()->tag;
  PyArray_Descr* named = nullptr;
  if (tag.starts_with(prefix) && PyArray_DescrConverter(name_to_python(tag.substr(prefix.size())).ptr(), &named) != 0) {
    const nb::object dtype = checked(named);
    // The tag comes from the file, and must not pass its bytes off as pointers.
    if (!PyDataType_REFCHK(named) && item_size(dtype) == type.size()) return hinted(dtype, "h5py_opaque", Py_True);
  }
  PyErr_Clear();
  return sized('V', type.size());
}

bool is_complex(const std::vector<Member>& members) {
  return members.size() == 2 && members[0].name == config().real_name && members[1].name == config().imaginary_name &&
         members[0].type == members[1].type && members[0].type.type_class() == TypeClass::floating;
}

nb::object compound_dtype(const Datatype& type) {
  const std::vector<Member>& members = type.as<CompoundType>()->members;
  if (is_complex(members)) {
    if (nb::object dtype = complex_dtype(members[0].type); dtype.is_valid()) return dtype;
  }
  nb::list names;
  nb::list formats;
  nb::list offsets;
  bool has_grown = false;
  for (const Member& member : members) {
    const nb::object dtype = convert(member.type);
    has_grown |= item_size(dtype) > member.type.size();
    names.append(checked(PyUnicode_DecodeUTF8(member.name.data(), std::ssize(member.name), "surrogateescape")));
    formats.append(dtype);
    offsets.append(member.offset);
  }
  nb::dict description;
  description["names"] = names;
  description["formats"] = formats;
  // Members that had to be widened would overlap in their stored places, so then all are packed.
  if (!has_grown) {
    description["offsets"] = offsets;
    description["itemsize"] = type.size();
  }
  return to_dtype(description);
}

nb::object sequence_dtype(const SequenceType& layout) {
  if (!layout.is_string) return hinted(builtin(NPY_OBJECT), "vlen", convert(layout.element));
  return hinted(builtin(NPY_OBJECT), "vlen", layout.text.charset == Charset::utf8 ? &PyUnicode_Type : &PyBytes_Type);
}

nb::object convert(const Datatype& type) {
  switch (type.type_class()) {
    case TypeClass::integer:
    case TypeClass::bitfield:
    case TypeClass::time: return integer_dtype(type);
    case TypeClass::floating: return float_dtype(type);
    case TypeClass::string:
      return hinted(sized('S', type.size()), "h5py_encoding",
                    nb::str(type.as<StringType>()->charset == Charset::utf8 ? "utf-8" : "ascii"));
    case TypeClass::opaque: return opaque_dtype(type);
    case TypeClass::compound: return compound_dtype(type);
    case TypeClass::reference: {
      const bool is_region = type.as<ReferenceType>()->form == ReferenceType::Form::region;
      return hinted(builtin(NPY_OBJECT), "ref", is_region ? nb::type<RegionReference>() : nb::type<Reference>());
    }
    case TypeClass::enumeration: return enum_dtype(type);
    case TypeClass::sequence: return sequence_dtype(*type.as<SequenceType>());
    case TypeClass::array: return array_dtype(convert(type.as<ArrayType>()->element), type.as<ArrayType>()->shape);
    case TypeClass::complex: break;
  }
  const Datatype& part = type.as<ComplexType>()->part;
  // h5py goes by the size alone here, so IEEE quads are rounded.
  if (part.size() > 8) return builtin(NPY_CLONGDOUBLE, part.as<FloatType>()->bits.order);
  const nb::object dtype = complex_dtype(part);
  return dtype.is_valid() ? dtype : builtin(NPY_CFLOAT, part.as<FloatType>()->bits.order);
}

}  // namespace

nb::object dtype_of(const Datatype& stored) {
  return stored.is_plain() ? convert(stored) : convert(memory_form(stored));
}

nb::object to_dtype(nb::handle description) {
  PyArray_Descr* dtype = nullptr;
  PyArray_DescrConverter(description.ptr(), &dtype);
  return checked(dtype);
}

nb::object array_dtype(nb::handle element, const Shape& shape) {
  return to_dtype(nb::make_tuple(element, shape_to_python(shape)));
}

}  // namespace pentad::python
