#include <algorithm>
#include <numeric>

#include "bindings.hpp"
#include "convert/c_forms.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

Datatype convert(nb::handle dtype);

[[noreturn]] void refuse(nb::handle dtype) {
  const char* remedy = "";
  switch (as_descr(dtype)->kind) {
    case 'O': remedy = ": say what it holds with string_dtype, vlen_dtype or ref_dtype"; break;
    case 'U': remedy = ": convert the text with astype('T')"; break;
    case 'M':
    case 'm': remedy = ": store the times as integers, or with opaque_dtype"; break;
    default: break;
  }
  raise(PyExc_TypeError, "HDF5 has no type for {}{}", nb::repr(dtype).c_str(), remedy);
}

Datatype float_type(std::size_t size, ByteOrder order) {
  if (size <= 8) return Datatype::floating(size, order);
  FloatType layout = *Datatype::long_double().as<FloatType>();
  layout.bits.order = order;
  return {size, layout};
}

Datatype enum_type(const Datatype& base, nb::handle dtype, nb::handle values) {
  EnumType layout{base};
  for (const nb::handle name : values) {
    std::vector<std::byte> value(base.size());
    const nb::object number = checked(PyNumber_Index(values[name].ptr()));
    if (PyArray_Pack(as_descr(dtype), value.data(), number.ptr()) < 0) throw nb::python_error();
    layout.members.push_back({member_name_from(name), std::move(value)});
  }
  return {base.size(), std::move(layout)};
}

Datatype boolean_type() {
  return {1, EnumType{Datatype::integer(1, true),
                      {{config().false_name, {std::byte{0}}}, {config().true_name, {std::byte{1}}}}}};
}

Datatype complex_type(const Datatype& part) {
  return {2 * part.size(), CompoundType{{{config().real_name, 0, part}, {config().imaginary_name, part.size(), part}}}};
}

/// Fields keep their offsets, except where a sequence or a region reference before them needs more room than a pointer.
Datatype compound_type(nb::handle dtype) {
  CompoundType layout;
  const nb::handle fields = PyDataType_FIELDS(as_descr(dtype));
  for (const nb::handle name : nb::handle(PyDataType_NAMES(as_descr(dtype)))) {
    const nb::object field = fields[name];
    layout.members.push_back({member_name_from(name), nb::cast<std::size_t>(field[1]), convert(field[0])});
  }
  std::vector<std::size_t> by_offset(layout.members.size());
  std::iota(by_offset.begin(), by_offset.end(), 0);
  std::ranges::sort(by_offset, {}, [&](std::size_t index) { return layout.members[index].offset; });
  std::size_t end = 0;
  for (const std::size_t index : by_offset) {
    Member& member = layout.members[index];
    if (member.offset < end && !PyDataType_REFCHK(as_descr(dtype))) refuse(dtype);
    member.offset = std::max(member.offset, end);
    end = member.offset + member.type.size();
  }
  return {std::max(end, item_size(dtype)), std::move(layout)};
}

Datatype text_type(Charset charset) {
  return c_string_type(Datatype::variable_string(charset).as<SequenceType>()->text);
}

Datatype object_type(nb::handle dtype) {
  if (const nb::handle element = hint_of(dtype, "vlen"); element.is_valid()) {
    if (element.is(&PyUnicode_Type)) return text_type(Charset::utf8);
    return element.is(&PyBytes_Type) ? text_type(Charset::ascii) : c_sequence_type(convert(to_dtype(element)));
  }
  const nb::handle reference = hint_of(dtype, "ref");
  if (!reference.is_valid()) refuse(dtype);
  // By name, since the class may be h5py's.
  const bool is_region = name_from(nb::getattr(reference, "__name__")) == "RegionReference";
  return is_region ? Datatype::region_reference() : Datatype::object_reference();
}

Datatype fixed_text_type(nb::handle dtype) {
  const nb::handle encoding = hint_of(dtype, "h5py_encoding");
  const bool is_utf8 = encoding.is_valid() && name_from(encoding) == "utf-8";
  return Datatype::fixed_string(item_size(dtype), StringPadding::null_padded, is_utf8 ? Charset::utf8 : Charset::ascii);
}

Datatype convert(nb::handle dtype) {
  const PyArray_Descr* descr = as_descr(dtype);
  const std::size_t size = item_size(dtype);
  const ByteOrder order = descr->byteorder == NPY_BIG ? ByteOrder::big : ByteOrder::little;
  if (hint_of(dtype, "h5py_opaque").is_valid() && !PyDataType_REFCHK(descr)) {
    return {size, OpaqueType{fmt::format("NUMPY:{}", name_from(nb::getattr(dtype, "str")))}};
  }
  if (descr->type_num == NPY_VSTRING) return text_type(Charset::utf8);
  if (PyDataType_ISUSERDEF(descr)) refuse(dtype);
  switch (descr->kind) {
    case 'b': return boolean_type();
    case 'i':
    case 'u': {
      const Datatype base = Datatype::integer(size, descr->kind == 'i', order);
      const nb::handle values = hint_of(dtype, "enum");
      return values.is_valid() ? enum_type(base, dtype, values) : base;
    }
    case 'f': return float_type(size, order);
    case 'c': return complex_type(float_type(size / 2, order));
    case 'S': return fixed_text_type(dtype);
    case 'O': return object_type(dtype);
    case 'V':
      if (PyDataType_HASFIELDS(descr)) return compound_type(dtype);
      if (const PyArray_ArrayDescr* array = PyDataType_SUBARRAY(descr)) {
        return Datatype::array(convert(reinterpret_cast<PyObject*>(array->base)), shape_from(array->shape));
      }
      return {size, OpaqueType{}};
    default: refuse(dtype);
  }
}

nb::tuple names_to_python(std::string_view first, std::string_view second) {
  return nb::make_tuple(name_to_python(first), name_to_python(second));
}

void set_names(nb::handle names, std::string& first, std::string& second) {
  if (nb::len(names) != 2) raise(PyExc_TypeError, "two names are needed");
  first = member_name_from(names[0]);
  second = member_name_from(names[1]);
}

}  // namespace

Config& config() {
  static Config settings;
  return settings;
}

Datatype stored_type_of(nb::handle dtype) {
  Datatype type = convert(dtype);
  return type.is_plain() ? std::move(type) : stored_form(type, sizeof(std::uint64_t));
}

nb::handle hint_of(nb::handle dtype, const char* key) {
  PyObject* metadata = PyDataType_METADATA(as_descr(dtype));
  return metadata != nullptr ? PyDict_GetItemString(metadata, key) : nullptr;
}

std::string member_name_from(nb::handle name) {
  if (PyBytes_Check(name.ptr())) return std::string(name_from(name));
  return std::string(name_from(checked(PyUnicode_AsEncodedString(nb::str(name).ptr(), "utf-8", "surrogateescape"))));
}

void bind_dtypes(nb::module_& module) {
  nb::class_<Config>(module, "Config", "Settings for the whole process.")
      .def_rw("track_order", &Config::track_order)
      .def_prop_rw(
          "complex_names", [](const Config& self) { return names_to_python(self.real_name, self.imaginary_name); },
          [](Config& self, nb::handle names) { set_names(names, self.real_name, self.imaginary_name); })
      .def_prop_rw(
          "bool_names", [](const Config& self) { return names_to_python(self.false_name, self.true_name); },
          [](Config& self, nb::handle names) { set_names(names, self.false_name, self.true_name); });
  module.def("get_config", config, nb::rv_policy::reference);
}

}  // namespace pentad::python
