#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "jld/form.hpp"
#include "jld/header.hpp"
#include "pentad/group.hpp"

namespace pentad::jld {

/// The Julia value that a dataset holds.
struct Description {
  std::string stored_name() const;

  FormPtr form;
  /// Julia's. Set if it is an array, of which `form` is the element.
  std::optional<Shape> shape;
};

/// Describes the datasets of one file, and reads each of its named types once.
class Describer {
 public:
  /// Unless the form is unsupported, the dataset has exactly the bytes that the description calls for.
  Description describe(const Dataset& dataset);

 private:
  // Each is in the file of its dialect. `type` is the dataset's native type.
  Description describe_jld(const Dataset& dataset, const Datatype& type);
  Description describe_jld_0_0(const Dataset& dataset, const Datatype& type) const;
  Description describe_jld2(const Dataset& dataset, const Datatype& type);

  FormPtr jld_form(const Datatype& type, const std::optional<Object>& named) const;
  FormPtr jld_composite(const Datatype& type, const Object& named, const std::string& name) const;
  FormPtr jld_0_0_record(const Dataset& dataset) const;

  /// For a type that needs no name: a number, text or a reference.
  FormPtr unnamed_form(const Datatype& type) const;
  /// Null unless the name is one of Julia's numbers, `Char`, `Symbol` or `Nothing`, and the type suits it.
  FormPtr built_in_form(std::string_view name, const Datatype& type) const;

  /// Looked up only when a dataset's meaning depends on it.
  std::optional<Dialect> dialect_;
  std::unordered_map<std::uint64_t, FormPtr> named_forms_;
};

Shape reversed(Shape shape);
/// Julia's shape for the dataset's axes. Nothing for a scalar, and `[0]` for a null dataset.
std::optional<Shape> julia_shape(const Dataset& dataset);
/// An attribute's list of extents, as it is stored.
std::optional<Shape> shape_attribute(const Object& object, std::string_view name);
std::optional<std::string> text_attribute(const Object& object, std::string_view name);
/// An entry of `/_types` in the file that holds the object.
Object type_entry(const Object& object, std::string_view name);
/// A record whose one field is an unsigned integer.
FormPtr primitive_form(std::string name, std::size_t size);

}  // namespace pentad::jld
