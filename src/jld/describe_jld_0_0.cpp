// JLD 0.0: each dataset names its type, and the fields of anything composite are a vector of references.

#include <fmt/format.h>

#include "jld/describer.hpp"
#include "jld/type_names.hpp"

namespace pentad::jld {
namespace {

/// The format's limit on the members of a compound, which later versions are held to.
constexpr std::uint64_t most_fields = 65535;

FormPtr boxed_fields(Kind kind, std::string name, const std::vector<std::string>& names) {
  Form form{kind, std::move(name), names.size() * sizeof(Reference)};
  const FormPtr any = reference_form(any_name);
  for (const std::string& field : names) form.fields.push_back({field, form.fields.size() * sizeof(Reference), any});
  return make_composite(std::move(form));
}

std::vector<std::string> texts_in(const Object& object, std::string_view name) {
  if (!object.has_attribute(name) || object.attribute(name).is_null()) return {};
  return object.attribute(name).read_as<std::vector<std::string>>();
}

/// What a bare number or string stands for, given the name. Null if it is just that.
FormPtr retyped(std::string_view name, const Form& bare) {
  const TypeName parsed(name);
  Form form = bare;
  if (bare.kind == Kind::string && parsed.is("Symbol")) {
    form.kind = Kind::symbol;
    form.name = basic_form(Kind::symbol)->name;
    return make_form(std::move(form));
  }
  if (bare.kind != Kind::number) return nullptr;
  if (parsed.is("Char") && bare.size == 4)
    return make_form({Kind::character, basic_form(Kind::character)->name, 4, Form::Encoding::code_point});
  FormPtr number = number_form(name);
  return number && (number->fields.empty() ? parsed.is("Bool") : number->fields[0].form->name == bare.name) ? number
                                                                                                            : nullptr;
}

/// A vector of numbers may be stored as a sequence.
FormPtr sequence_form(const Datatype& type, std::string_view name) {
  const auto* sequence = type.as<SequenceType>();
  const FormPtr element = sequence != nullptr && !sequence->is_string ? number_form(sequence->element) : nullptr;
  if (!element) return unsupported_form(name);
  return make_form({.kind = Kind::array,
                    .name = array_name(element->name, 1),
                    .size = type.size(),
                    .encoding = Form::Encoding::sequence,
                    .fields = {{.form = element}}});
}

}  // namespace

FormPtr Describer::jld_0_0_record(const Dataset& dataset) const {
  const auto bare_name = dataset.attribute("CompositeKind").read_as<std::string>();
  const Dataset table = type_entry(dataset, bare_name).as_dataset();
  std::string name;
  for (const std::string& module : texts_in(table, "Module")) name += module + '.';
  name += bare_name;
  if (const std::vector<std::string> parameters = texts_in(dataset, "TypeParameters"); !parameters.empty())
    name += fmt::format("{{{}}}", fmt::join(parameters, ","));

  // Each row has a field's name and its declared type.
  const std::uint64_t cells = table.shape().elements();
  if (cells > 2 * most_fields) return unsupported_form(name);
  return boxed_fields(Kind::record, name,
                      cells == 0 ? std::vector<std::string>() : table.read_as<std::vector<std::string>>({all, 0}));
}

Description Describer::describe_jld_0_0(const Dataset& dataset, const Datatype& type) const {
  Description found{unnamed_form(type), julia_shape(dataset)};
  if (dataset.is_null()) found.shape = shape_attribute(dataset, empty_shape_attribute).value_or(Shape{0});
  const std::string name = text_attribute(dataset, type_attribute).value_or("");
  const TypeName parsed(name);
  const bool is_array = parsed.is("Array") && parsed.parameters.size() == 2;
  const std::string_view element = is_array ? parsed.parameters[0] : name;

  if (type.type_class() == TypeClass::reference) {
    if (is_array || name.empty()) return {reference_form(is_array ? element : any_name), found.shape.value_or(Shape())};
    if (name == "CompositeKind") return {jld_0_0_record(dataset)};
    if (parsed.is("Expr")) return {boxed_fields(Kind::record, name, {"head", "args"})};
    if (name != "Tuple") return {boxed_fields(Kind::dictionary, name, {"keys", "values"})};
    const std::uint64_t count = dataset.shape().elements();
    return {count > most_fields ? unsupported_form(name)
                                : boxed_fields(Kind::tuple, name, std::vector<std::string>(count))};
  }
  if (name.empty()) return found;
  if (dataset.is_null() && !is_array && found.form->kind == Kind::number) {
    if (parsed.is("Nothing")) return {make_form({Kind::nothing, basic_form(Kind::nothing)->name})};
    return {make_form({Kind::record, name})};
  }
  if (found.form->kind == Kind::unsupported) return {sequence_form(type, element), found.shape};

  const FormPtr meant = retyped(element, *found.form);
  if (!meant) return is_array || !found.shape ? found : Description{primitive_form(name, type.size())};
  if (!is_array || !found.shape) return {meant};
  // The two parts of a complex number are Julia's first axis.
  const bool has_parts_axis = !meant->fields.empty() && !found.shape->empty() && (*found.shape)[0] == 2;
  return {meant, has_parts_axis ? Shape(std::span(*found.shape).subspan(1)) : *found.shape};
}

}  // namespace pentad::jld
