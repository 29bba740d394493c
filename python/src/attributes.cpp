#include "arrays.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "handle.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

constinit Imported empty_class("pentad._values", "Empty");

/// Runs `action` on the object, without Python's lock.
template <class Action>
auto with_object(const Handle& self, const Action& action) {
  const auto opened = self.opened();
  return unlocked([&] { return action(opened->object()); });
}

Attribute find(const Handle& self, nb::handle key) {
  const std::string_view name = name_from(key);
  return with_object(self, [&](const Object& object) { return object.attribute(name); });
}

/// Unlike a dataset's, an attribute's variable-length strings are decoded, though not those inside other types.
Decoding decoding_for(const Datatype& type) {
  if (const auto* array = type.as<ArrayType>()) return decoding_for(array->element);
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr && sequence->is_string ? Decoding{"utf-8", "surrogateescape"} : Decoding{};
}

nb::object read(const Handle& self, nb::handle key) {
  const Attribute attribute = find(self, key);
  const ElementForm form(attribute.type());
  if (attribute.is_null()) return empty_class.get()(form.dtype());
  const auto fill = [&](const Target& target) { attribute.read_into(target); };
  return array_or_scalar(read_array(form, attribute.shape(), fill, decoding_for(attribute.type())));
}

/// Its dtype, and its shape or `None`.
nb::tuple describe(const Handle& self, nb::handle key) {
  const Attribute attribute = find(self, key);
  return nb::make_tuple(dtype_of(attribute.type()),
                        attribute.is_null() ? nb::none() : shape_to_python(attribute.shape()));
}

/// `type` is a dtype or a named datatype. Without `data` the attribute is null.
void create(const Handle& self, nb::handle key, nb::handle data, nb::handle type) {
  const std::string_view name = name_from(key);
  const std::optional<Object> named = named_type_from(type);
  const Datatype stored = named ? named->as_datatype() : stored_type_of(to_dtype(type));
  if (data.is_none()) return with_object(self, [&](const Object& object) { object.set_null_attribute(name, stored); });
  const ArraySource values(data, &stored);
  with_object(self, [&](const Object& object) {
    named ? object.set_attribute(name, values.source(), *named) : object.set_attribute(name, values.source(), stored);
  });
}

/// `AttributeManager.__setitem__`. Numbers and strings run no Python code.
void write(const Handle& self, nb::handle key, nb::handle value) {
  if (const nb::object numbers = as_numbers(value); numbers.is_valid()) {
    create(self, key, numbers, dtype_of_array(numbers));
  } else if (PyUnicode_CheckExact(value.ptr())) {
    const std::string_view name = name_from(key);
    const std::string_view text = name_from(value);
    with_object(self, [&](const Object& object) { object.set_attribute(name, text); });
  } else {
    nb::find(self).attr("create")(key, value);
  }
}

void modify(const Handle& self, nb::handle key, nb::handle data) {
  const Attribute attribute = find(self, key);
  const Datatype stored = attribute.type();
  const ArraySource values(data, &stored);
  with_object(self, [&](const Object& object) {
    const std::optional<Object> named = attribute.named_type();
    named ? object.set_attribute(attribute.name(), values.source(), *named)
          : object.set_attribute(attribute.name(), values.source(), stored);
  });
}

nb::list names(const Handle& self) {
  nb::list result;
  for (const Attribute& attribute : with_object(self, [](const Object& object) { return object.attributes(); })) {
    result.append(name_to_python(attribute.name()));
  }
  return result;
}

bool exists(const Handle& self, nb::handle key) {
  const std::string_view name = name_from(key);
  return with_object(self, [&](const Object& object) { return object.has_attribute(name); });
}

void remove(const Handle& self, nb::handle key) {
  const std::string_view name = name_from(key);
  with_object(self, [&](const Object& object) { object.remove_attribute(name); });
}

bool tracks_order(const Handle& self) {
  return with_object(self, [](const Object& object) { return object.tracks_attribute_order(); });
}

}  // namespace

void bind_attributes(HandleClass& handle) {
  handle.def("_attribute", read, nb::arg().none())
      .def("_describe_attribute", describe)
      .def("_set_attribute", write, nb::arg().none(), nb::arg().none())
      .def("_create_attribute", create, nb::arg(), nb::arg().none(), nb::arg())
      .def("_modify_attribute", modify)
      .def("_attribute_names", names)
      .def("_has_attribute", exists, nb::arg().none())
      .def("_remove_attribute", remove)
      .def("_tracks_attribute_order", tracks_order);
}

}  // namespace pentad::python
