#include "jld/describer.hpp"

#include <algorithm>

#include "api/handles.hpp"
#include "jld/type_names.hpp"
#include "model/bit_field.hpp"
#include "pentad/jld.hpp"

namespace pentad::jld {
namespace {

bool is_variable_text(const Datatype& type) {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr && sequence->is_string && sequence->element.size() == 1;
}

/// What HDF5 has no type for is opaque, and so was `Bool` at first.
bool holds_number(const Datatype& type, const Form& form) {
  if (type.size() != form.size) return false;
  if (form.fields.empty()) {
    const FormPtr own = number_form(type);
    return own ? own->name == form.name : type.type_class() == TypeClass::opaque;
  }
  const auto* parts = type.as<CompoundType>();
  return parts != nullptr && std::ranges::equal(parts->members, form.fields, [](const Member& a, const FormField& b) {
           return a.offset == b.offset && holds_number(a.type, *b.form);
         });
}

/// Whether the dataset has the bytes that will be taken from it.
bool is_backed(const Description& description, const Dataset& dataset, const Datatype& type) {
  const std::uint64_t count = description.shape ? description.shape->elements() : 1;
  return Uint128{count} * description.form->size == Uint128{dataset.shape().elements()} * type.size() &&
         (description.form->size > 0 || !description.shape);
}

}  // namespace

std::string Description::stored_name() const { return shape ? array_name(form->name, shape->rank()) : form->name; }

Description Describer::describe(const Dataset& dataset) {
  const Datatype type = dataset.type().native();
  // Bare numbers mean the same in every dialect.
  if (FormPtr number = number_form(type); number && !dataset.named_type() && dataset.attributes().empty()) {
    if (!dataset.is_null()) return {std::move(number), julia_shape(dataset)};
  }
  if (!dialect_) dialect_ = dialect_of(dataset).value_or(Dialect::jld);
  Description found = dialect_ == Dialect::jld2      ? describe_jld2(dataset, type)
                      : dialect_ == Dialect::jld_0_0 ? describe_jld_0_0(dataset, type)
                                                     : describe_jld(dataset, type);
  if (!is_backed(found, dataset, type)) found.form = unsupported_form(found.form->name);
  return found;
}

FormPtr Describer::unnamed_form(const Datatype& type) const {
  if (FormPtr number = number_form(type)) return number;
  if (is_variable_text(type)) return basic_form(Kind::string);
  if (type.type_class() == TypeClass::reference) return reference_form(any_name);
  if (type.type_class() != TypeClass::string) return unsupported_form(to_string(type));
  // JLD2 pads no string, but the engine reads its empty one as a NUL.
  const bool is_exact = dialect_ == Dialect::jld2 && type.size() > 1;
  return make_form({Kind::string, basic_form(Kind::string)->name, type.size(),
                    is_exact ? Form::Encoding::exact : Form::Encoding::terminated});
}

FormPtr Describer::built_in_form(std::string_view name, const Datatype& type) const {
  if (FormPtr number = number_form(name)) return holds_number(type, *number) ? number : nullptr;
  const TypeName parsed(name);
  if (!parsed.head.starts_with("Core.")) return nullptr;
  if ((parsed.is("Nothing") || parsed.is("Void")) && type.size() == 1) return basic_form(Kind::nothing);
  if (parsed.is("Char") && type.size() == 4 && type.is_plain()) {
    Form form = *basic_form(Kind::character);
    if (dialect_ <= Dialect::jld_0_1_1) form.encoding = Form::Encoding::code_point;
    return make_form(std::move(form));
  }
  if (!parsed.is("Symbol")) return nullptr;
  const auto* wrapper = type.as<CompoundType>();
  const bool is_wrapped = wrapper != nullptr && wrapper->members.size() == 1;
  return is_variable_text(is_wrapped ? wrapper->members[0].type : type) ? basic_form(Kind::symbol) : nullptr;
}

Shape reversed(Shape shape) {
  std::ranges::reverse(shape);
  return shape;
}

std::optional<Shape> julia_shape(const Dataset& dataset) {
  Shape shape = dataset.shape();
  return shape.empty() ? std::nullopt : std::optional(reversed(std::move(shape)));
}

std::optional<Shape> shape_attribute(const Object& object, std::string_view name) {
  if (!object.has_attribute(name)) return std::nullopt;
  return Shape(object.attribute(name).read_as<std::vector<std::uint64_t>>());
}

std::optional<std::string> text_attribute(const Object& object, std::string_view name) {
  if (!object.has_attribute(name)) return std::nullopt;
  return object.attribute(name).read_as<std::string>();
}

Object type_entry(const Object& object, std::string_view name) {
  const std::shared_ptr<FileAccess>& access = Handles::location(object).access;
  return Handles::make_group({access, access->file().root()}, "/").object(fmt::format("{}/{}", types_group, name));
}

FormPtr primitive_form(std::string name, std::size_t size) {
  const FormPtr bits = number_form(fmt::format("UInt{}", 8 * size));
  if (!bits) return unsupported_form(name);
  return make_form({.kind = Kind::record, .name = std::move(name), .size = size, .fields = {{"bits", 0, bits}}});
}

Summary summarize(const Dataset& dataset) {
  const Description found = Describer().describe(dataset);
  return {display_name(found.stored_name()), found.shape, found.form->kind != Kind::unsupported};
}

std::optional<PlainArray> as_plain_array(Dataset dataset) {
  Description found = Describer().describe(dataset);
  // JLD 0.0 gives the parts of complex numbers an axis of their own.
  if (found.form->kind != Kind::number || found.form->size != dataset.type().native().size()) return std::nullopt;
  return PlainArray{std::move(dataset), found.form->numbers.value(), std::move(found.shape).value_or(Shape())};
}

PlainArray find_plain_array(const Group& group, std::string_view name) {
  if (std::optional<PlainArray> found = as_plain_array(group.dataset(name))) return std::move(*found);
  const Dataset dataset = group.dataset(name);
  fail(Errc::type_mismatch, "{}: {}: it is a {}, and not a plain array of numbers", dataset.file_name(), dataset.path(),
       summarize(dataset).type_name);
}

}  // namespace pentad::jld
