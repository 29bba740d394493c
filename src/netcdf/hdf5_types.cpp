#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/cursor.hpp"
#include "convert/c_memory.hpp"
#include "model/storage_type.hpp"
#include "netcdf/hdf5_conventions.hpp"
#include "netcdf/hdf5_objects.hpp"

namespace pentad::netcdf {
namespace {

std::size_t alignment_of(const Datatype& memory) {
  if (const auto* array = memory.as<ArrayType>()) return alignment_of(array->element);
  if (memory.as<SequenceType>() != nullptr) return alignof(void*);
  if (memory.as<StringType>() != nullptr || memory.as<OpaqueType>() != nullptr) return 1;
  const auto* compound = memory.as<CompoundType>();
  if (compound == nullptr) return memory.size();
  std::size_t alignment = 1;
  for (const Member& member : compound->members) alignment = std::max(alignment, alignment_of(member.type));
  return alignment;
}

std::optional<Datatype> c_layout(const Datatype& stored);

std::optional<Datatype> c_struct(const CompoundType& stored) {
  CompoundType compound;
  std::size_t end = 0;
  std::size_t alignment = 1;
  for (const Member& member : stored.members) {
    const std::optional<Datatype> type = c_layout(member.type);
    if (!type || member.name.size() > longest_name) return std::nullopt;
    alignment = std::max(alignment, alignment_of(*type));
    compound.members.push_back({member.name, round_up(end, alignment_of(*type)), *type});
    end = checked_add(compound.members.back().offset, type->size());
  }
  if (end == 0) return std::nullopt;
  return Datatype(round_up(end, alignment), std::move(compound));
}

/// How a C compiler would lay out a stored type, whatever offsets the file has. Nothing if netCDF has no such type.
std::optional<Datatype> c_layout(const Datatype& stored) {
  if (const TypePtr& number = atomic_type_like(stored)) return number->memory;
  if (stored.as<StringType>() != nullptr || stored.as<OpaqueType>() != nullptr) return stored;
  if (const auto* compound = stored.as<CompoundType>()) return c_struct(*compound);
  if (const auto* enumeration = stored.as<EnumType>()) {
    const auto is_too_long = [](const Enumerator& member) { return member.name.size() > longest_name; };
    if (!atomic_type_like(enumeration->base) || std::ranges::any_of(enumeration->members, is_too_long)) return {};
    return stored.native();
  }
  if (const auto* array = stored.as<ArrayType>()) {
    if (const std::optional<Datatype> element = c_layout(array->element))
      return Datatype::array(*element, array->shape);
  } else if (const auto* sequence = stored.as<SequenceType>()) {
    if (sequence->is_string) return atomic_type(TypeId::string)->memory;
    if (const std::optional<Datatype> element = c_layout(sequence->element)) {
      return Datatype(sizeof(CSequence), SequenceType{.element = *element, .access = &c_sequence_access});
    }
  }
  return std::nullopt;
}

TypePtr find_by_layout(const FileNode& file, const Datatype& memory) {
  if (const TypePtr& number = atomic_type_like(memory)) return number;
  if (memory.as<StringType>() != nullptr) return atomic_type(TypeId::text);
  if (memory == atomic_type(TypeId::string)->memory) return atomic_type(TypeId::string);
  for (const TypeNode& node : file.types) {
    if (node.type->is_complete && node.type->memory == memory) return node.type;
  }
  return nullptr;
}

/// Fills in what depends on the type's class. Returns false if a part has no netCDF type.
bool describe_parts(const FileNode& file, Type& type) {
  const auto id_of = [&](const Datatype& part) {
    const TypePtr found = find_by_layout(file, part);
    return found ? found->id : TypeId::none;
  };
  if (const auto* compound = type.memory.as<CompoundType>()) {
    type.kind = TypeKind::compound;
    for (const Member& member : compound->members) {
      const auto* array = member.type.as<ArrayType>();
      type.fields.push_back({member.name, member.offset, id_of(array != nullptr ? array->element : member.type),
                             array != nullptr ? array->shape : Shape()});
    }
    return std::ranges::count(type.fields, TypeId::none, &Field::type) == 0;
  }
  if (const auto* enumeration = type.memory.as<EnumType>()) {
    type.kind = TypeKind::enumeration;
    type.base = id_of(enumeration->base);
    type.members = enumeration->members;
  } else if (const auto* sequence = type.memory.as<SequenceType>(); sequence != nullptr && !sequence->is_string) {
    type.kind = TypeKind::sequence;
    type.base = id_of(sequence->element);
  } else if (type.memory.as<OpaqueType>() != nullptr) {
    type.kind = TypeKind::opaque;
    return true;
  }
  return type.base != TypeId::none;
}

}  // namespace

// The engine would pack a compound that has variable-length members, and libhdf5 then fails to write sequences of it.
Datatype stored_layout(const Datatype& memory) {
  if (memory.is_plain()) return memory;
  if (const auto* array = memory.as<ArrayType>()) return Datatype::array(stored_layout(array->element), array->shape);
  if (const auto* sequence = memory.as<SequenceType>()) {
    return sequence->is_string ? stored_type(memory, sizeof(Address))
                               : Datatype::sequence(stored_layout(sequence->element));
  }
  const std::vector<Member>& members = memory.as<CompoundType>()->members;
  CompoundType compound{members};
  std::size_t size = memory.size();
  for (std::size_t grown = 0; grown < members.size(); ++grown) {
    compound.members[grown].type = stored_layout(members[grown].type);
    const std::size_t growth = compound.members[grown].type.size() - members[grown].type.size();
    size += growth;
    for (std::size_t other = 0; growth > 0 && other < members.size(); ++other) {
      if (members[other].offset > members[grown].offset) compound.members[other].offset += growth;
    }
  }
  return {size, std::move(compound)};
}

TypePtr find_type(const FileNode& file, const Datatype& stored) {
  if (const TypePtr& number = atomic_type_like(stored)) return number;
  if (stored.type_class() == TypeClass::string) return atomic_type(TypeId::text);
  const std::optional<Datatype> memory = c_layout(stored);
  return memory ? find_by_layout(file, *memory) : nullptr;
}

TypePtr add_type(FileNode& file, GroupNode& group, std::string name, const Datatype& stored) {
  const std::optional<Datatype> memory = c_layout(stored);
  if (!memory) return nullptr;
  Type type{.name = std::move(name), .size = memory->size(), .is_complete = true, .memory = *memory};
  return describe_parts(file, type) ? file.add_type(group, std::move(type)).type : nullptr;
}

}  // namespace pentad::netcdf
