#include "jld/form.hpp"

#include <algorithm>
#include <array>

#include "jld/type_names.hpp"
#include "model/type_forms.hpp"

namespace pentad::jld {
namespace {

/// It owns nothing, so threads that copy it do not contend for a count.
FormPtr borrowed(const Form& form) noexcept { return {FormPtr(), &form}; }

Form make_number(std::string name, const Datatype& type) {
  return {.kind = Kind::number, .name = std::move(name), .size = type.size(), .numbers = type};
}

// The tables are never destroyed, since values in static storage may outlive them.

const std::vector<Form>& real_numbers() {
  static const auto& forms = *new std::vector{make_number("Core.Float64", Datatype::floating(8)),
                                              make_number("Core.Int64", Datatype::integer(8, true)),
                                              make_number("Core.Float32", Datatype::floating(4)),
                                              make_number("Core.Bool", Datatype::boolean()),
                                              make_number("Core.Int32", Datatype::integer(4, true)),
                                              make_number("Core.Int16", Datatype::integer(2, true)),
                                              make_number("Core.Int8", Datatype::integer(1, true)),
                                              make_number("Core.UInt64", Datatype::integer(8, false)),
                                              make_number("Core.UInt32", Datatype::integer(4, false)),
                                              make_number("Core.UInt16", Datatype::integer(2, false)),
                                              make_number("Core.UInt8", Datatype::integer(1, false)),
                                              make_number("Core.Float16", Datatype::floating(2)),
                                              make_number("Core.Int128", Datatype::integer(16, true)),
                                              make_number("Core.UInt128", Datatype::integer(16, false))};
  return forms;
}

template <class Matches>
FormPtr find_real(const Matches& matches) {
  const auto found = std::ranges::find_if(real_numbers(), matches);
  return found != real_numbers().end() ? borrowed(*found) : nullptr;
}

FormPtr complex_of(const FormPtr& part) {
  if (!part) return nullptr;
  Form form = make_number("Base.Complex{" + part->name + "}", Datatype::complex(part->numbers.value()));
  form.fields = {{"re", 0, part}, {"im", part->size, part}};
  return make_form(std::move(form));
}

FormPtr real_form(const Datatype& type) {
  // JLD writes `Bool` as eight bits.
  if (type.size() == 1 && (type.type_class() == TypeClass::bitfield || is_boolean(type)))
    return number_form("Core.Bool");
  return find_real([&](const Form& form) { return form.numbers == type; });
}

FormPtr real_form(const TypeName& name) {
  if (name.bracket != 0) return nullptr;
  return find_real([&](const Form& form) { return name.is(std::string_view(form.name).substr(5)); });
}

}  // namespace

FormPtr make_composite(Form form) {
  const auto holds_references = [](const FormField& field) { return field.form->holds_references; };
  const auto is_number = [](const FormField& field) { return field.form->kind == Kind::number; };
  form.holds_references = std::ranges::any_of(form.fields, holds_references);
  if (form.kind == Kind::record && !form.fields.empty() && std::ranges::all_of(form.fields, is_number)) {
    CompoundType compound;
    for (const FormField& field : form.fields)
      compound.members.push_back({field.name, field.offset, field.form->numbers.value()});
    form.numbers = Datatype(form.size, std::move(compound));
  }
  return make_form(std::move(form));
}

FormPtr basic_form(Kind kind) noexcept {
  static const auto& forms =
      *new std::array{// NOLINT(bugprone-unhandled-exception-at-new)
                      Form{Kind::nothing, "Core.Nothing", 1}, Form{Kind::undefined, std::string(any_name)},
                      Form{Kind::character, "Core.Char", 4},
                      Form{Kind::string, "Core.String", sizeof(SequenceView), Form::Encoding::sequence},
                      Form{Kind::symbol, "Core.Symbol", sizeof(SequenceView), Form::Encoding::sequence}};
  return borrowed(*std::ranges::find(forms, kind, &Form::kind));
}

FormPtr reference_form(std::string_view name) {
  return make_form({.kind = Kind::undefined,
                    .name = std::string(name),
                    .size = sizeof(Reference),
                    .encoding = Form::Encoding::reference,
                    .holds_references = true});
}

FormPtr unsupported_form(std::string_view name) { return make_form({.name = std::string(name)}); }

FormPtr number_form(const Datatype& type) {
  if (FormPtr real = real_form(type)) return real;
  const auto* parts = type.as<CompoundType>();
  if (parts != nullptr && parts->members.size() == 2 && type == Datatype::complex(parts->members[0].type))
    return complex_of(real_form(parts->members[0].type));
  const std::optional<ComplexForm> complex = complex_form(type);
  if (!complex || complex->real_offset != 0 || type.size() != 2 * complex->part.size()) return nullptr;
  return complex_of(real_form(complex->part));
}

FormPtr number_form(std::string_view name) {
  const TypeName parsed(name);
  if (parsed.is("Complex") && parsed.parameters.size() == 1)
    return complex_of(real_form(TypeName(parsed.parameters[0])));
  return real_form(parsed);
}

}  // namespace pentad::jld
