// JLD 0.1: a struct is a compound in `/_types`, and whatever Julia boxes is a reference.

#include <fmt/format.h>

#include <algorithm>

#include "jld/describer.hpp"
#include "jld/type_names.hpp"

namespace pentad::jld {

Description Describer::describe_jld(const Dataset& dataset, const Datatype& type) {
  Description found{.shape = julia_shape(dataset)};
  if (dataset.is_null()) found.shape = shape_attribute(dataset, empty_shape_attribute).value_or(Shape{0});
  if (const std::optional<Object> named = dataset.named_type()) {
    FormPtr& known = named_forms_[named->address()];
    if (!known) known = jld_form(type, named);
    found.form = known;
  } else if (type.type_class() == TypeClass::reference) {
    found.form = reference_form(text_attribute(dataset, element_type_attribute).value_or(std::string(any_name)));
  } else {
    found.form = unnamed_form(type);
  }
  // A dictionary is always boxed.
  if (found.form->kind == Kind::dictionary && found.shape) found.form = unsupported_form(found.form->name);
  if (found.form->encoding == Form::Encoding::reference && !found.shape) found.shape = Shape();
  return found;
}

FormPtr Describer::jld_form(const Datatype& type, const std::optional<Object>& named) const {
  std::optional<std::string> name = named ? text_attribute(*named, type_attribute) : std::nullopt;
  if (!named || !name) return unnamed_form(type);
  if (FormPtr built_in = built_in_form(*name, type)) return built_in;
  if (type.type_class() == TypeClass::compound) return jld_composite(type, *named, *name);
  if (type.type_class() != TypeClass::opaque) return unsupported_form(*name);
  // HDF5 has no type of no bytes, so a type without fields is given one.
  if (!named->has_attribute("empty")) return primitive_form(std::move(*name), type.size());
  const bool is_tuple = TypeName(*name).is("Tuple") || name == "()";
  return make_form({is_tuple ? Kind::tuple : Kind::record, std::move(*name), type.size()});
}

FormPtr Describer::jld_composite(const Datatype& type, const Object& named, const std::string& name) const {
  Form form{.kind = Kind::record, .size = type.size()};
  for (const Member& member : type.as<CompoundType>()->members) {
    // A member is named `field_`, or `field_N` if its type is the Nth in `/_types`.
    const std::size_t mark = std::min(member.name.rfind('_'), member.name.size());
    std::optional<Object> entry;
    if (mark + 1 < member.name.size()) entry = type_entry(named, fmt::format("{:0>8}", member.name.substr(mark + 1)));
    FormPtr field = jld_form(member.type, entry);
    if (field->kind == Kind::unsupported || field->kind == Kind::dictionary) return unsupported_form(name);
    form.fields.push_back({member.name.substr(0, mark), member.offset, std::move(field)});
  }

  const TypeName parsed(name);
  if (parsed.is("Tuple") || parsed.head.empty()) form.kind = Kind::tuple;
  if (parsed.head == dictionary_wrapper && parsed.parameters.size() == 3) form.kind = Kind::dictionary;
  form.name = form.kind == Kind::dictionary ? parsed.parameters[2] : name;
  return make_composite(std::move(form));
}

}  // namespace pentad::jld
