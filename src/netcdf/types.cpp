#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "convert/c_memory.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

using AtomicTypes = std::array<TypePtr, static_cast<std::size_t>(TypeId::string) + 1>;

AtomicTypes make_atomic_types() {
  AtomicTypes types;
  const auto add = [&](TypeId id, const char* name, const Datatype& memory) {
    types[static_cast<std::size_t>(id)] = std::make_shared<const Type>(
        Type{.id = id, .name = name, .size = memory.size(), .is_complete = true, .memory = memory});
  };
  add(TypeId::int8, "byte", Datatype::integer(1, true));
  add(TypeId::text, "char", Datatype::fixed_string(1, StringPadding::null_padded, Charset::ascii));
  add(TypeId::int16, "short", Datatype::integer(2, true));
  add(TypeId::int32, "int", Datatype::integer(4, true));
  add(TypeId::float32, "float", Datatype::floating(4));
  add(TypeId::float64, "double", Datatype::floating(8));
  add(TypeId::uint8, "ubyte", Datatype::integer(1, false));
  add(TypeId::uint16, "ushort", Datatype::integer(2, false));
  add(TypeId::uint32, "uint", Datatype::integer(4, false));
  add(TypeId::int64, "int64", Datatype::integer(8, true));
  add(TypeId::uint64, "uint64", Datatype::integer(8, false));
  SequenceType text = *Datatype::variable_string().as<SequenceType>();
  text.text.padding = StringPadding::null_terminated;
  text.access = &c_string_access;
  add(TypeId::string, "string", Datatype(sizeof(char*), text));
  return types;
}

/// Inside another type a character has the form that files give it, so that the whole needs no conversion.
Datatype part_of(FileNode& file, TypeId id) {
  if (id == TypeId::text) return Datatype::fixed_string(1, StringPadding::null_terminated, Charset::ascii);
  return file.complete_type(id)->memory;
}

Datatype memory_of(FileNode& file, const Type& type) {
  if (type.kind == TypeKind::opaque) return {type.size, OpaqueType{}};
  if (type.kind == TypeKind::sequence) {
    return {type.size, SequenceType{.element = part_of(file, type.base), .access = &c_sequence_access}};
  }
  if (type.fields.empty() && type.members.empty()) refuse(Rule::invalid, "the type {} has no members", type.name);
  if (type.kind == TypeKind::enumeration) return {type.size, EnumType{part_of(file, type.base), type.members}};
  CompoundType compound;
  for (const Field& field : type.fields) {
    const Datatype element = part_of(file, field.type);
    compound.members.push_back(
        {field.name, field.offset, field.shape.empty() ? element : Datatype::array(element, field.shape)});
  }
  return {type.size, std::move(compound)};
}

TypeId define(FileNode& file, GroupNode& group, std::string_view name, Type type) {
  file.require_enhanced("user-defined types");
  type.name = free_member_name(group, name);
  if (type.size == 0) refuse(Rule::invalid, "the type {} has no size", name);
  return file.add_type(group, std::move(type)).type->id;
}

/// A copy of the type, to be changed and put back.
Type draft_of(FileNode& file, TypeId id, TypeKind kind) {
  file.require_hdf5("user-defined types");
  const Type& type = *file.user_type(id).type;
  if (type.kind != kind) refuse(Rule::bad_type, "{} is another kind of type", type.name);
  if (type.is_complete) refuse(Rule::type_in_use, "the type {} is in use, so it cannot change", type.name);
  return type;
}

template <class Number>
Elements one(const TypePtr& type, Number value) {
  return {type, static_cast<const void*>(&value), 1};
}

}  // namespace

const TypePtr& atomic_type(TypeId id) {
  // Never destroyed, because files may be closed as the process exits.
  static const AtomicTypes& types = *new AtomicTypes(make_atomic_types());
  const auto index = static_cast<std::size_t>(id);
  return types[index < types.size() ? index : 0];
}

Elements default_fill(const TypePtr& type) {
  constexpr double float_fill = 0x1.ep122;
  switch (type->kind == TypeKind::enumeration ? type->base : type->id) {
    case TypeId::int8: return one<std::int8_t>(type, -INT8_MAX);
    case TypeId::int16: return one<std::int16_t>(type, -INT16_MAX);
    case TypeId::int32: return one(type, -INT32_MAX);
    case TypeId::int64: return one(type, 1 - INT64_MAX);
    case TypeId::uint8: return one<std::uint8_t>(type, UINT8_MAX);
    case TypeId::uint16: return one<std::uint16_t>(type, UINT16_MAX);
    case TypeId::uint32: return one(type, UINT32_MAX);
    case TypeId::uint64: return one(type, UINT64_MAX - 1);
    case TypeId::float32: return one<float>(type, float_fill);
    case TypeId::float64: return one(type, float_fill);
    case TypeId::string: return one<const char*>(type, "");
    default: return {type, Buffer::zeroed(type->size).data(), 1};
  }
}

TypeNode& FileNode::add_type(GroupNode& group, Type type) {
  type.id = static_cast<TypeId>(static_cast<std::size_t>(TypeId::first_user) + types.size());
  types.push_back({type.name, std::make_shared<const Type>(type)});
  group.types.add(types.back());
  return types.back();
}

TypeNode& FileNode::user_type(TypeId id) {
  const std::size_t index = static_cast<std::size_t>(id) - static_cast<std::size_t>(TypeId::first_user);
  if (index >= types.size()) refuse(Rule::bad_type, "{}: no type of its own has the ID {}", name, static_cast<int>(id));
  return types[index];
}

const TypePtr& FileNode::type(TypeId id) {
  const TypePtr& atomic = atomic_type(id);
  return atomic ? atomic : user_type(id).type;
}

const TypePtr& FileNode::complete_type(TypeId id) {
  if (type(id)->is_complete) return type(id);
  Type complete = *type(id);
  complete.memory = memory_of(*this, complete);
  complete.is_complete = true;
  return user_type(id).type = std::make_shared<const Type>(std::move(complete));
}

void FileNode::require_storable(TypeId id) const {
  if (format == Format::netcdf4 || id <= (format == Format::cdf5 ? TypeId::uint64 : TypeId::float64)) return;
  refuse(is_hdf5(format) ? Rule::classic_model : Rule::bad_type, "{}: its format has no type with the ID {}", name,
         static_cast<int>(id));
}

std::vector<TypeId> Group::type_ids() const {
  const auto lock = inspect(*file_);
  std::vector<TypeId> ids;
  for (const TypeNode* node : node_->types) ids.push_back(node->type->id);
  return ids;
}

TypePtr Group::find_type(std::string_view name) const {
  for (int id = 1; const TypePtr& atomic = atomic_type(static_cast<TypeId>(id)); ++id) {
    if (atomic->name == name) return atomic;
  }
  const std::string sought = composed(name);
  const auto lock = inspect(*file_);
  for (const GroupNode* group = node_; group != nullptr; group = group->parent) {
    if (const TypeNode* found = group->types.find(sought)) return found->type;
  }
  const auto found = std::ranges::find(file_->types, sought, &TypeNode::name);
  return found != file_->types.end() ? found->type : nullptr;
}

TypePtr Group::type(TypeId id) const {
  const auto lock = inspect(*file_);
  return file_->type(id);
}

TypePtr Group::use_type(TypeId id) const {
  if (TypePtr found = type(id); found->is_complete) return found;
  const auto lock = exclude(*file_);
  return file_->complete_type(id);
}

TypeId Group::define_compound(std::string_view name, std::size_t size) const {
  const auto lock = redefine(*file_);
  return define(*file_, *node_, name, {.kind = TypeKind::compound, .size = size});
}

TypeId Group::define_opaque(std::string_view name, std::size_t size) const {
  const auto lock = redefine(*file_);
  return define(*file_, *node_, name, {.kind = TypeKind::opaque, .size = size});
}

TypeId Group::define_sequence(std::string_view name, TypeId base) const {
  const auto lock = redefine(*file_);
  return define(*file_, *node_, name,
                {.kind = TypeKind::sequence, .size = sizeof(CSequence), .base = file_->type(base)->id});
}

TypeId Group::define_enumeration(std::string_view name, TypeId base) const {
  const auto lock = redefine(*file_);
  const Type& integer = *file_->type(base);
  if (!is_number(base) || integer.memory.type_class() != TypeClass::integer) {
    refuse(Rule::bad_type, "an enumeration cannot be based on {}", integer.name);
  }
  return define(*file_, *node_, name, {.kind = TypeKind::enumeration, .size = integer.size, .base = base});
}

void Group::add_field(TypeId compound, Field field) const {
  const auto lock = redefine(*file_);
  Type type = draft_of(*file_, compound, TypeKind::compound);
  field.name = checked_name(field.name);
  if (std::ranges::count(type.fields, field.name, &Field::name) > 0) {
    refuse(Rule::name_in_use, "{} has a field named {} already", type.name, field.name);
  }
  // A type can hold only earlier ones, which rules out cycles.
  if (field.type >= compound) refuse(Rule::bad_type, "the type of {} must be defined before {}", field.name, type.name);
  const std::uint64_t size =
      checked_multiply(file_->type(field.type)->size, field.shape.elements(), Errc::out_of_range);
  if (size == 0 || size > type.size || field.offset > type.size - size) {
    refuse(Rule::invalid, "the field {} does not lie inside {}", field.name, type.name);
  }
  type.fields.push_back(std::move(field));
  file_->user_type(compound).type = std::make_shared<const Type>(std::move(type));
}

void Group::add_member(TypeId enumeration, std::string_view name, const void* value) const {
  const auto lock = redefine(*file_);
  Type type = draft_of(*file_, enumeration, TypeKind::enumeration);
  const auto* bytes = static_cast<const std::byte*>(value);
  Enumerator member{checked_name(name), {bytes, bytes + type.size}};
  if (std::ranges::count(type.members, member.name, &Enumerator::name) > 0) {
    refuse(Rule::name_in_use, "{} has a member named {} already", type.name, name);
  }
  if (const auto twin = std::ranges::find(type.members, member.value, &Enumerator::value); twin != type.members.end()) {
    refuse(Rule::invalid, "{} cannot have the same value as {} in {}", name, twin->name, type.name);
  }
  type.members.push_back(std::move(member));
  file_->user_type(enumeration).type = std::make_shared<const Type>(std::move(type));
}

}  // namespace pentad::netcdf
