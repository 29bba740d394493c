// JLD2: a named type's attribute holds a name, and references to the type's parameters.

#include <fmt/format.h>

#include "jld/describer.hpp"
#include "jld/type_names.hpp"

namespace pentad::jld {
namespace {

struct StoredType {
  std::string name;
  std::vector<Reference> parameters;
};

}  // namespace
}  // namespace pentad::jld

template <>
struct pentad::Describe<pentad::jld::StoredType> {
  using Stored = jld::StoredType;
  static Datatype type() { return compound<Stored>({{"name", &Stored::name}, {"parameters", &Stored::parameters}}); }
};

namespace pentad::jld {
namespace {

constexpr std::string_view jld2_type_attribute = "julia_type";
constexpr std::string_view left_out = "…";

/// Spells types out as JLD would. Parameters may be shared or cyclic, so it follows only so many.
class Speller {
 public:
  /// A named datatype, or a dataset that holds a type or a value that parameterizes one.
  std::string spell(const Object& object) {
    if (object.kind() == ObjectKind::datatype) return spell(object, object.attribute(jld2_type_attribute));
    const Dataset dataset = object.as_dataset();
    if (dataset.is_null() || !dataset.shape().empty()) return std::string(left_out);
    const Datatype type = dataset.type();
    if (type.type_class() == TypeClass::integer) return std::to_string(dataset.read_as<std::int64_t>());
    if (type.type_class() == TypeClass::bitfield) return dataset.read_as<std::uint8_t>() != 0 ? "true" : "false";
    if (const auto* text = type.as<SequenceType>(); text != nullptr && text->is_string)
      return ':' + dataset.read_as<std::string>();
    const auto* fields = type.as<CompoundType>();
    const bool is_type = fields != nullptr && fields->members.size() == 2 && fields->members[1].name == "parameters";
    return is_type ? spell(object, dataset) : std::string(left_out);
  }

 private:
  std::string spell(const Object& owner, const Readable& holder) {
    const auto stored = holder.read_as<StoredType>();
    if (stored.parameters.empty()) return stored.name;
    std::vector<std::string> parameters;
    for (const Reference& parameter : stored.parameters) {
      const bool has_run_out = --budget_ < 0;
      parameters.push_back(has_run_out || !parameter ? std::string(left_out) : spell(owner.follow(parameter)));
      if (has_run_out) break;
    }
    return fmt::format("{}{{{}}}", stored.name, fmt::join(parameters, ","));
  }

  int budget_ = 64;
};

/// Early files have `Core.Core.Int64`.
std::string spelled(const Object& object) {
  std::string name = Speller().spell(object);
  for (const std::string_view twice : {"Core.Core.", "Base.Base."}) {
    for (std::size_t at = 0; (at = name.find(twice, at)) != std::string::npos;) name.erase(at, twice.size() / 2);
  }
  return name.starts_with("Main.") ? name.substr(5) : name;
}

}  // namespace

Description Describer::describe_jld2(const Dataset& dataset, const Datatype& type) {
  Description found{.shape = dataset.is_null() ? std::nullopt : julia_shape(dataset)};
  if (std::optional<Shape> shape = shape_attribute(dataset, "dimensions")) found.shape = reversed(std::move(*shape));

  const std::optional<Object> named = dataset.named_type();
  if (named && named->has_attribute(jld2_type_attribute)) {
    FormPtr& known = named_forms_[named->address()];
    if (!known) {
      const std::string name = spelled(*named);
      // Such a type is stored as some other one, and only its own code can turn it back.
      if (!named->has_attribute("written_type")) known = built_in_form(name, type);
      if (!known) known = unsupported_form(name);
    }
    found.form = known;
  } else if (type.type_class() == TypeClass::reference && dataset.has_attribute(jld2_type_attribute)) {
    found.form = reference_form(spelled(dataset.follow(dataset.attribute(jld2_type_attribute).read_as<Reference>())));
  } else {
    found.form = unnamed_form(type);
  }
  if (found.form->kind == Kind::nothing && dataset.is_null()) found.form = make_form({Kind::nothing, found.form->name});
  if (found.form->encoding == Form::Encoding::reference && !found.shape) found.shape = Shape();
  return found;
}

}  // namespace pentad::jld
