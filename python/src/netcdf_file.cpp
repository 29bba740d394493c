// What the xarray engine needs of a netCDF file. Values come back as the netCDF4 package gives them.

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <iterator>

#include "arrays.hpp"
#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/thread_pool.hpp"
#include "bindings.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "numpy.hpp"
#include "pentad/netcdf.hpp"

namespace pentad::python {
namespace {

using netcdf::TypeId;
using netcdf::TypeKind;

nb::object text_to_python(std::string_view stored) {
  std::string text(stored);
  std::erase(text, '\0');
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

/// None for the types that netCDF4 leaves out: opaque ones, and all but numbers and records inside another.
nb::object dtype_for(const netcdf::Group& group, const netcdf::Type& type) {
  if (type.kind == TypeKind::atomic) {
    return type.id == TypeId::text ? to_dtype(nb::str("S1")) : dtype_of(type.memory.native());
  }
  if (type.kind == TypeKind::enumeration) return dtype_for(group, *group.type(type.base));
  if (type.kind == TypeKind::sequence && type.base < TypeId::string) return dtype_of(type.memory.native());
  if (type.kind != TypeKind::compound) return nb::none();
  nb::list names;
  nb::list formats;
  nb::list offsets;
  for (const netcdf::Field& field : type.fields) {
    const netcdf::TypePtr part = group.type(field.type);
    if (field.type >= TypeId::string && part->kind != TypeKind::compound) return nb::none();
    const nb::object dtype = dtype_for(group, *part);
    if (dtype.is_none()) return nb::none();
    names.append(text_to_python(field.name));
    formats.append(field.shape.empty() ? dtype : array_dtype(dtype, field.shape));
    offsets.append(field.offset);
  }
  nb::dict layout;
  layout["names"] = names;
  layout["formats"] = formats;
  layout["offsets"] = offsets;
  layout["itemsize"] = type.size;
  return to_dtype(layout);
}

nb::object read_elements(const Readable& stored, nb::handle dtype, const Shape& shape, const Selection& selection,
                         const char* encoding = "utf-8") {
  const Datatype type = stored.type();
  return read_array(ElementForm(dtype, &type), shape,
                    [&](const Target& memory) { stored.read_into(memory, selection); }, {encoding, "replace"});
}

nb::object attribute_value(const netcdf::Group& group, const netcdf::Attribute& attribute) {
  const netcdf::Elements& value = attribute.value;
  const netcdf::Type& type = *value.netcdf_type();
  if (type.id == TypeId::text) {
    return attribute.name == "_FillValue" ? nb::bytes(value.data(), value.size()) : text_to_python(value.text());
  }
  nb::object dtype = dtype_for(group, type);
  if (dtype.is_none()) dtype = dtype_of(type.memory.native());
  const bool is_single = value.size() == 1;
  nb::object array = read_elements(value, dtype, is_single ? Shape() : Shape{value.size()}, {});
  if (is_single) return array_or_scalar(std::move(array));
  return type.id == TypeId::string ? array.attr("tolist")() : array;
}

nb::dict describe_attributes(const netcdf::Group& group, const netcdf::Attributes& attributes) {
  const std::vector<netcdf::Attribute> all = unlocked([&] {
    std::vector<netcdf::Attribute> found;
    for (int index = 0, count = attributes.size(); index < count; ++index) found.push_back(attributes.at(index));
    return found;
  });
  nb::dict described;
  for (const netcdf::Attribute& each : all) described[text_to_python(each.name)] = attribute_value(group, each);
  return described;
}

nb::dict describe_enumeration(const netcdf::Type& type, nb::handle dtype) {
  nb::dict members;
  for (const Enumerator& member : type.members) {
    const nb::object value = new_array(dtype, {});
    copy_bytes(member.value, data_of(value));
    members[text_to_python(member.name)] = value.attr("item")();
  }
  nb::dict described;
  described["enum"] = members;
  described["enum_name"] = text_to_python(type.name);
  return described;
}

/// The keys are those of `VariableDescription` in _core.pyi.
nb::dict describe_variable(const netcdf::Group& group, const netcdf::Variable& variable) {
  const netcdf::Type& type = *variable.netcdf_type();
  const netcdf::Encoding encoding = unlocked([&] { return variable.encoding(); });
  const nb::object dtype = dtype_for(group, type);
  nb::list dimensions;
  for (const int id : variable.dimension_ids()) dimensions.append(text_to_python(group.dimension(id).name));
  nb::dict filters;
  for (const Filter& filter : encoding.filters) {
    nb::list parameters;
    for (const std::uint32_t parameter : filter.parameters) parameters.append(parameter);
    filters[nb::int_(filter.id)] = parameters;
  }

  nb::dict described;
  described["name"] = name_to_python(variable.name());
  described["dimensions"] = nb::tuple(dimensions);
  described["shape"] = shape_to_python(variable.shape());
  described["dtype"] = dtype;
  described["enumeration"] = type.kind == TypeKind::enumeration ? describe_enumeration(type, dtype) : nb::dict();
  described["is_big_endian"] = encoding.byte_order == ByteOrder::big;
  described["chunks"] = shape_to_python(encoding.chunks);
  described["filters"] = filters;
  described["attributes"] = describe_attributes(group, variable.attributes());
  return described;
}

/// For each axis: an index, a slice with a positive step, or an array of indices. None of them is negative.
Selection selection_from(const nb::tuple& key, const Shape& extent) {
  if (key.size() != extent.rank()) raise(PyExc_IndexError, "{} indices for {} axes", key.size(), extent.rank());
  std::vector<Slice> slices;
  for (std::size_t axis = 0; axis < key.size(); ++axis) {
    if (nb::isinstance<nb::slice>(key[axis])) {
      const auto [start, stop, step, count] = nb::borrow<nb::slice>(key[axis]).compute(extent[axis]);
      slices.emplace_back(start, std::max(start, stop), step);
    } else {
      slices.push_back(PyArray_Check(key[axis].ptr()) ? all : Slice(nb::cast<std::int64_t>(key[axis])));
    }
  }
  Selection selection(slices);
  for (std::size_t axis = 0; axis < key.size(); ++axis) {
    if (!PyArray_Check(key[axis].ptr())) continue;
    const nb::object list = checked(PyArray_FROMANY(key[axis].ptr(), NPY_INT64, 1, 1, NPY_ARRAY_IN_ARRAY));
    const auto* first = reinterpret_cast<const std::uint64_t*>(data_of(list));
    selection = selection.along(axis, {first, first + nb::len(list)});
  }
  return selection;
}

template <class Index, class Value>
void gather(const std::byte* table, const std::byte* indices, std::byte* out, std::size_t count) {
  constexpr std::size_t share = 256 * kib;
  parallel_for(divide_up(count, share), [=](std::size_t task) {
    for (std::size_t i = task * share, end = std::min(count, i + share); i < end; ++i) {
      const std::size_t index = load_unaligned<Index>(indices + i * sizeof(Index));
      store_unaligned(out + i * sizeof(Value), load_unaligned<Value>(table + index * sizeof(Value)));
    }
  });
}

/// `table[indices]`, for a table of floats with an entry for each bit pattern of one or two bytes.
nb::object look_up(nb::handle any_table, nb::handle any_indices) {
  const nb::object table = checked(PyArray_FROM_OF(any_table.ptr(), NPY_ARRAY_C_CONTIGUOUS));
  const nb::object indices = checked(PyArray_FROM_OF(any_indices.ptr(), NPY_ARRAY_C_CONTIGUOUS));
  const std::size_t width = item_size(dtype_of_array(indices));
  const int value_type = PyArray_TYPE(as_array(table));
  if (width > 2 || shape_of(table) != Shape{1U << (8 * width)} ||
      (value_type != NPY_FLOAT && value_type != NPY_DOUBLE)) {
    raise(PyExc_ValueError, "the table does not suit the indices");
  }
  const auto kernel = value_type == NPY_FLOAT
                          ? (width == 1 ? gather<std::uint8_t, float> : gather<std::uint16_t, float>)
                          : (width == 1 ? gather<std::uint8_t, double> : gather<std::uint16_t, double>);
  const Shape shape = shape_of(indices);
  nb::object values = new_array(dtype_of_array(table), shape);
  unlocked([&] { kernel(data_of(table), data_of(indices), data_of(values), shape.elements()); });
  return values;
}

/// Open for reading until it is destroyed. Groups are named by their path.
class NetcdfFile {
 public:
  /// From a path, or from the file's `bytes`.
  explicit NetcdfFile(nb::handle source) : source_(nb::borrow(source)), file_(open(source)) {}

  bool is_classic() const { return !netcdf::is_hdf5(file_.format()); }

  nb::list groups(std::string_view path) const {
    nb::list names;
    for (const netcdf::Group& child : group_at(path).groups()) names.append(name_to_python(child.name()));
    return names;
  }

  nb::set unlimited_dimensions(std::string_view path) const {
    const netcdf::Group group = group_at(path);
    nb::set names;
    for (const int id : group.unlimited_dimension_ids()) names.add(text_to_python(group.dimension(id).name));
    return names;
  }

  nb::dict attributes(std::string_view path) const {
    const netcdf::Group group = group_at(path);
    return describe_attributes(group, group.attributes());
  }

  nb::list variables(std::string_view path) const {
    const netcdf::Group group = group_at(path);
    nb::list described;
    for (int id = 0; id < group.variable_count(); ++id) described.append(describe_variable(group, group.variable(id)));
    return described;
  }

  nb::object read(std::string_view path, nb::handle name, const nb::tuple& key, const std::string& encoding) const {
    const netcdf::Group group = group_at(path);
    const netcdf::Variable variable = group.variable(name_from(name));
    const Shape extent = variable.shape();
    const Selection selection = selection_from(key, extent);
    return read_elements(variable, dtype_for(group, *variable.netcdf_type()), selection.shape_in(extent), selection,
                         encoding.c_str());
  }

 private:
  static netcdf::File open(nb::handle source) {
    if (nb::isinstance<nb::bytes>(source)) {
      const Bytes image = as_bytes(name_from(source));
      return unlocked([&] { return netcdf::File::from_memory(image); });
    }
    const std::string path = path_from(source);
    return with_file_errors([&] { return unlocked([&] { return netcdf::File(path); }); });
  }

  netcdf::Group group_at(std::string_view path) const {
    netcdf::Group group = file_.group(0);
    for (std::string_view rest = path; !rest.empty();) {
      const std::string_view name = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(rest.size(), name.size() + 1));
      if (name.empty()) continue;
      const std::optional<netcdf::Group> child = group.find_group(name);
      if (!child) raise(PyExc_OSError, "group not found: {}", path);
      group = *child;
    }
    return group;
  }

  nb::object source_;
  netcdf::File file_;
};

}  // namespace

void bind_netcdf(nb::module_& module) {
  nb::class_<NetcdfFile>(module, "NetcdfFile")
      .def(nb::init<nb::handle>())
      .def_prop_ro("is_classic", &NetcdfFile::is_classic)
      .def("groups", &NetcdfFile::groups)
      .def("unlimited_dimensions", &NetcdfFile::unlimited_dimensions)
      .def("attributes", &NetcdfFile::attributes)
      .def("variables", &NetcdfFile::variables)
      .def("read", &NetcdfFile::read);
  module.def("look_up", look_up);
}

}  // namespace pentad::python
