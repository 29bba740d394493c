#include <algorithm>
#include <cstdlib>

#include "base/bytes.hpp"
#include "call.hpp"
#include "convert/c_memory.hpp"
#include "netcdf/rules.hpp"
#include "numbers.hpp"

namespace pentad::netcdf::c {
namespace {

template <class Define>
int define(int ncid, nc_type* type, const Define& action) {
  return call(ncid, [&](const Place& place) {
    give(type, action(place.group));
    place.opening->begin_definition();
  });
}

TypePtr user_type(const Place& place, nc_type id, std::optional<TypeKind> kind = {}) {
  require(!place.is_classic(), NC_ENOTNC4);
  TypePtr type = place.group.type(type_id(id));
  require(type->kind != TypeKind::atomic && type->kind == kind.value_or(type->kind), NC_EBADTYPE);
  return type;
}

int describe(int ncid, nc_type id, std::optional<TypeKind> kind, char* name, size_t* size, nc_type* base, size_t* parts,
             int* type_class) {
  return call(ncid, [&](const Place& place) {
    const TypePtr type = user_type(place, id, kind);
    give_text(name, type->name);
    give(size, type->size);
    give(base, type->base);
    give(parts, type->fields.size() + type->members.size());
    give(type_class, type->kind);
  });
}

bool are_alike(const Group& here, const Type& type, const Group& there, const Type& other) {
  const auto parts_are_alike = [&](TypeId part, TypeId other_part) {
    return are_alike(here, *here.type(part), there, *there.type(other_part));
  };
  if (type.kind != other.kind || type.size != other.size || type.members != other.members) return false;
  if (type.kind == TypeKind::atomic) return type.id == other.id;
  if (type.base != TypeId::none) return parts_are_alike(type.base, other.base);
  return std::ranges::equal(type.fields, other.fields, [&](const Field& a, const Field& b) {
    return a.name == b.name && a.offset == b.offset && a.shape == b.shape && parts_are_alike(a.type, b.type);
  });
}

TypePtr find_alike(const Group& here, const Type& type, const Group& there) {
  for (const TypeId id : there.type_ids()) {
    if (are_alike(here, type, there, *there.type(id))) return there.use_type(id);
  }
  for (const Group& child : there.groups()) {
    if (TypePtr found = find_alike(here, type, child)) return found;
  }
  return nullptr;
}

}  // namespace

TypePtr counterpart(const Place& from, const Type& type, const Place& to) {
  if (type.kind == TypeKind::atomic || from.opening == to.opening) return to.group.use_type(type.id);
  TypePtr found = find_alike(from.group, type, to.opening->file);
  require(found != nullptr, NC_EBADTYPE);
  return found;
}

extern "C" {

int nc_def_compound(int ncid, size_t size, const char* name, nc_type* type) {
  return define(ncid, type, [&](const Group& group) { return group.define_compound(given(name), size); });
}

int nc_def_enum(int ncid, nc_type base, const char* name, nc_type* type) {
  return define(ncid, type, [&](const Group& group) { return group.define_enumeration(given(name), type_id(base)); });
}

int nc_def_vlen(int ncid, const char* name, nc_type base, nc_type* type) {
  return define(ncid, type, [&](const Group& group) { return group.define_sequence(given(name), type_id(base)); });
}

int nc_def_opaque(int ncid, size_t size, const char* name, nc_type* type) {
  return define(ncid, type, [&](const Group& group) { return group.define_opaque(given(name), size); });
}

int nc_insert_array_compound(int ncid, nc_type type, const char* name, size_t offset, nc_type field_type, int rank,
                             const int* lengths) {
  return call(ncid, [&](const Place& place) {
    Field field{std::string(given(name)), offset, type_id(field_type)};
    require(rank == 0 || (rank > 0 && lengths != nullptr));
    for (int axis = 0; axis < rank; ++axis) {
      require(lengths[axis] > 0);
      field.shape.push_back(static_cast<std::uint64_t>(lengths[axis]));
    }
    place.group.add_field(type_id(type), std::move(field));
  });
}

int nc_insert_compound(int ncid, nc_type type, const char* name, size_t offset, nc_type field_type) {
  return nc_insert_array_compound(ncid, type, name, offset, field_type, 0, nullptr);
}

int nc_insert_enum(int ncid, nc_type type, const char* name, const void* value) {
  return call(ncid, [&](const Place& place) {
    require(value != nullptr);
    place.group.add_member(type_id(type), given(name), value);
  });
}

int nc_inq_typeid(int ncid, const char* name, nc_type* type) {
  return call(ncid, [&](const Place& place) {
    std::string_view sought = given(name);
    int home = ncid;
    if (sought.starts_with('/')) {
      const std::string path(sought.substr(0, sought.rfind('/') + 1));
      check(nc_inq_grp_full_ncid(place.ncid_of(place.opening->file), path.c_str(), &home));
      sought.remove_prefix(path.size());
    }
    const TypePtr found = Place(home).group.find_type(sought);
    if (found) give(type, found->id);
    return found ? NC_NOERR : NC_EBADTYPE;
  });
}

int nc_inq_typeids(int ncid, int* count, int* types) {
  return call(ncid, [&](const Place& place) {
    const std::vector<TypeId> ids = place.group.type_ids();
    give(count, ids.size());
    give_each(types, ids);
  });
}

int nc_inq_type(int ncid, nc_type type, char* name, size_t* size) {
  return call([&] {
    require(type > NC_NAT, NC_EBADTYPE);
    // An atomic type needs no file.
    const TypePtr found = type <= NC_STRING ? atomic_type(type_id(type)) : Place(ncid).group.type(type_id(type));
    give_text(name, found->name);
    give(size, found->size);
  });
}

int nc_inq_type_equal(int ncid, nc_type type, int other_ncid, nc_type other_type, int* equal) {
  return call(ncid, [&](const Place& place) {
    require(type > NC_NAT && other_type > NC_NAT);
    const Group other = Place(other_ncid).group;
    give(equal, are_alike(place.group, *place.group.type(type_id(type)), other, *other.type(type_id(other_type))));
  });
}

int nc_inq_user_type(int ncid, nc_type type, char* name, size_t* size, nc_type* base, size_t* parts, int* type_class) {
  return describe(ncid, type, {}, name, size, base, parts, type_class);
}

int nc_inq_compound(int ncid, nc_type type, char* name, size_t* size, size_t* fields) {
  return describe(ncid, type, TypeKind::compound, name, size, nullptr, fields, nullptr);
}

int nc_inq_enum(int ncid, nc_type type, char* name, nc_type* base, size_t* size, size_t* members) {
  return describe(ncid, type, TypeKind::enumeration, name, size, base, members, nullptr);
}

int nc_inq_vlen(int ncid, nc_type type, char* name, size_t* size, nc_type* base) {
  return describe(ncid, type, TypeKind::sequence, name, size, base, nullptr, nullptr);
}

int nc_inq_opaque(int ncid, nc_type type, char* name, size_t* size) {
  return describe(ncid, type, TypeKind::opaque, name, size, nullptr, nullptr, nullptr);
}

int nc_inq_compound_name(int ncid, nc_type type, char* name) {
  return nc_inq_compound(ncid, type, name, nullptr, nullptr);
}
int nc_inq_compound_size(int ncid, nc_type type, size_t* size) {
  return nc_inq_compound(ncid, type, nullptr, size, nullptr);
}
int nc_inq_compound_nfields(int ncid, nc_type type, size_t* fields) {
  return nc_inq_compound(ncid, type, nullptr, nullptr, fields);
}

int nc_inq_compound_field(int ncid, nc_type type, int field, char* name, size_t* offset, nc_type* field_type, int* rank,
                          int* lengths) {
  return call(ncid, [&](const Place& place) {
    const TypePtr compound = user_type(place, type, TypeKind::compound);
    require(static_cast<std::size_t>(field) < compound->fields.size(), NC_EBADFIELD);
    const Field& found = compound->fields[static_cast<std::size_t>(field)];
    give_text(name, found.name);
    give(offset, found.offset);
    give(field_type, found.type);
    give(rank, found.shape.rank());
    give_each(lengths, found.shape);
  });
}

int nc_inq_compound_fieldname(int ncid, nc_type type, int field, char* name) {
  return nc_inq_compound_field(ncid, type, field, name, nullptr, nullptr, nullptr, nullptr);
}
int nc_inq_compound_fieldoffset(int ncid, nc_type type, int field, size_t* offset) {
  return nc_inq_compound_field(ncid, type, field, nullptr, offset, nullptr, nullptr, nullptr);
}
int nc_inq_compound_fieldtype(int ncid, nc_type type, int field, nc_type* field_type) {
  return nc_inq_compound_field(ncid, type, field, nullptr, nullptr, field_type, nullptr, nullptr);
}
int nc_inq_compound_fieldndims(int ncid, nc_type type, int field, int* rank) {
  return nc_inq_compound_field(ncid, type, field, nullptr, nullptr, nullptr, rank, nullptr);
}
int nc_inq_compound_fielddim_sizes(int ncid, nc_type type, int field, int* lengths) {
  return nc_inq_compound_field(ncid, type, field, nullptr, nullptr, nullptr, nullptr, lengths);
}

int nc_inq_compound_fieldindex(int ncid, nc_type type, const char* name, int* field) {
  return call(ncid, [&](const Place& place) {
    const TypePtr compound = user_type(place, type, TypeKind::compound);
    const auto found = std::ranges::find(compound->fields, composed(given(name)), &Field::name);
    require(found != compound->fields.end(), NC_EBADFIELD);
    give(field, found - compound->fields.begin());
  });
}

int nc_inq_enum_member(int ncid, nc_type type, int member, char* name, void* value) {
  return call(ncid, [&](const Place& place) {
    const TypePtr enumeration = user_type(place, type, TypeKind::enumeration);
    require(static_cast<std::size_t>(member) < enumeration->members.size());
    const Enumerator& found = enumeration->members[static_cast<std::size_t>(member)];
    give_text(name, found.name);
    give_each(static_cast<std::byte*>(value), found.value);
  });
}

int nc_inq_enum_ident(int ncid, nc_type type, long long value, char* name) {
  return call(ncid, [&](const Place& place) {
    const TypePtr enumeration = user_type(place, type, TypeKind::enumeration);
    for (const Enumerator& member : enumeration->members) {
      long long held = 0;
      cast_numbers(enumeration->base, member.value.data(), TypeId::int64, &held, 1);
      if (held == value) return give_text(name, member.name);
    }
    require(value == 0);
    give_text(name, NC_UNDEFINED_ENUM_IDENT);
  });
}

int nc_free_string(size_t count, char** strings) {
  std::for_each_n(strings, count, std::free);
  return NC_NOERR;
}

int nc_free_vlens(size_t count, nc_vlen_t* sequences) {
  for (const nc_vlen_t& sequence : std::span(sequences, count)) std::free(sequence.p);
  return NC_NOERR;
}

int nc_free_vlen(nc_vlen_t* sequence) { return nc_free_vlens(1, sequence); }

int nc_reclaim_data(int ncid, nc_type type, void* elements, size_t count) {
  return call(ncid, [&](const Place& place) {
    require(elements != nullptr || count == 0);
    free_c_elements(place.group.use_type(type_id(type))->memory, static_cast<std::byte*>(elements), count);
  });
}

int nc_reclaim_data_all(int ncid, nc_type type, void* elements, size_t count) {
  const int status = nc_reclaim_data(ncid, type, elements, count);
  if (status == NC_NOERR) std::free(elements);
  return status;
}

int nc_copy_data(int ncid, nc_type type, const void* elements, size_t count, void* copy) {
  return call(ncid, [&](const Place& place) {
    require((elements != nullptr && copy != nullptr) || count == 0);
    Elements(place.group.use_type(type_id(type)), elements, count).copy_to(copy);
  });
}

int nc_copy_data_all(int ncid, nc_type type, const void* elements, size_t count, void** copy) {
  return call(ncid, [&](const Place& place) {
    require(copy != nullptr);
    const std::size_t size = place.group.type(type_id(type))->size;
    std::unique_ptr<void, void (*)(void*)> room(count > 0 ? std::calloc(count, size) : nullptr, std::free);
    require(room || count == 0, NC_ENOMEM);
    check(nc_copy_data(ncid, type, elements, count, room.get()));
    *copy = room.release();
  });
}

int nc_put_vlen_element(int /*ncid*/, nc_type /*type*/, void* element, size_t length, const void* data) {
  *static_cast<nc_vlen_t*>(element) = {length, const_cast<void*>(data)};
  return NC_NOERR;
}

int nc_get_vlen_element(int ncid, nc_type type, const void* element, size_t* length, void* data) {
  return call(ncid, [&](const Place& place) {
    const auto& sequence = *static_cast<const nc_vlen_t*>(element);
    const std::size_t size = place.group.type(user_type(place, type, TypeKind::sequence)->base)->size;
    give(length, sequence.len);
    copy_bytes({static_cast<const std::byte*>(sequence.p), sequence.len * size}, static_cast<std::byte*>(data));
  });
}

}  // extern "C"
}  // namespace pentad::netcdf::c
