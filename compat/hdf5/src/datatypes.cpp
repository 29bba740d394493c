// Datatypes as wholes: making, naming and comparing them.

#include <algorithm>

#include "api/handles.hpp"
#include "base/arithmetic.hpp"
#include "lists.hpp"
#include "places.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

bool contains_class(const Datatype& type, H5T_class_t wanted, bool is_outermost) {
  // Inside another type, text of variable length also counts as a sequence.
  if (class_of(type) == wanted || (!is_outermost && static_cast<H5T_class_t>(type.type_class()) == wanted)) return true;
  if (const auto* compound = type.as<CompoundType>()) {
    return std::ranges::any_of(compound->members,
                               [&](const Member& member) { return contains_class(member.type, wanted, false); });
  }
  const Datatype* base = class_of(type) == H5T_STRING ? nullptr : base_of(type);
  return base != nullptr && contains_class(*base, wanted, false);
}

struct Native {
  Datatype type;
  std::size_t alignment;
};

/// `Datatype::native` lays out the engine's containers, and this those of C.
Native native_of(const Datatype& type) {
  if (const auto* compound = type.as<CompoundType>()) {
    CompoundType members = *compound;
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (Member& member : members.members) {
      const Native native = native_of(member.type);
      member = {member.name, round_up(size, native.alignment), native.type};
      size = member.offset + native.type.size();
      alignment = std::max(alignment, native.alignment);
    }
    return {members.members.empty() ? type : Datatype(round_up(size, alignment), members), alignment};
  }
  switch (type.type_class()) {
    case TypeClass::string:
    case TypeClass::opaque: return {type, 1};
    case TypeClass::reference: return {type, type.size() == sizeof(hdset_reg_ref_t) ? 1 : alignof(hobj_ref_t)};
    case TypeClass::sequence: return {with_base(type, native_of(*base_of(type)).type), alignof(void*)};
    case TypeClass::array:
    case TypeClass::complex: {
      const Native base = native_of(*base_of(type));
      return {with_base(type, base.type), base.alignment};
    }
    default: break;
  }
  const Datatype native = type.native();
  return {native, std::min(native.size(), alignof(std::max_align_t))};
}

void commit(hid_t location, const char* path, hid_t type, hid_t link_creation, hid_t creation) {
  const auto handle = handle_of<TypeHandle>(type);
  require(!handle->named, "the datatype is already committed");
  require(!handle->is_locked, "the datatype is read-only");
  auto [named, opening] =
      create_at(Place(location), path, link_creation, *list_or_default<ObjectCreationList>(creation),
                [&](FileState& file) {
                  return new_named_type_header(file, {stored_form(handle->type, file.transaction.widths().offset)});
                })
          .for_new_id();
  handle->named = std::make_unique<Object>(std::move(named));
  handle->is_locked = true;
  handle->settle(type, std::move(opening));
}

constexpr Task commit_type{&H5E_DATATYPE_g, &H5E_CANTINIT_g, "unable to commit datatype"};

}  // namespace

hid_t add_named_type(Object named, std::shared_ptr<Opening> opening) {
  auto handle = std::make_shared<TypeHandle>(memory_form(named.as_datatype()));
  handle->named = std::make_unique<Object>(std::move(named));
  handle->is_locked = true;
  return add_resident(H5I_DATATYPE, std::move(handle), std::move(opening));
}

hid_t add_stored_type(const Datatype& stored, std::optional<Object> named, const std::shared_ptr<Opening>& opening) {
  return named ? add_named_type(std::move(*named), opening) : add_type(memory_form(stored));
}

herr_t edit_type(hid_t id, FunctionRef<Datatype(const Datatype&)> edit, const std::source_location& where) {
  return api(
      [&] {
        const auto handle = handle_of<TypeHandle>(id);
        if (handle->is_locked) fail(Errc::type_mismatch, "the datatype is read-only");
        handle->type = edit(handle->type);
      },
      where);
}

extern "C" {

hid_t H5Tcreate(H5T_class_t type_class, size_t size) {
  return api([&] {
    const StringType text{StringPadding::null_terminated, Charset::ascii};
    switch (type_class) {
      case H5T_COMPOUND: return add_type({size, CompoundType{}});
      case H5T_OPAQUE: return add_type({size, OpaqueType{}});
      case H5T_ENUM: return add_type({size, EnumType{Datatype::integer(size, true)}});
      case H5T_STRING: return add_type(size == H5T_VARIABLE ? c_string_type(text) : Datatype(size, text));
      default: refuse_argument("types of this class are made by copying a predefined one, or by a call of their own");
    }
  });
}

hid_t H5Tcopy(hid_t type) {
  return api([&] {
    return add_type(type_of_id(type) == H5I_DATASET ? memory_form(Place(type).object().as_dataset().type())
                                                    : datatype_of(type));
  });
}

herr_t H5Tclose(hid_t type) {
  return api([&] { close_id(type, H5I_DATATYPE); });
}

herr_t H5Tlock(hid_t type) {
  return api([&] { handle_of<TypeHandle>(type)->is_locked = true; });
}

htri_t H5Tequal(hid_t a, hid_t b) {
  return api([&] { return are_alike(datatype_of(a), datatype_of(b)); });
}

H5T_class_t H5Tget_class(hid_t type) {
  return api([&] { return class_of(datatype_of(type)); });
}

htri_t H5Tdetect_class(hid_t type, H5T_class_t wanted) {
  return api([&] { return contains_class(datatype_of(type), wanted, true); });
}

hid_t H5Tget_super(hid_t type) {
  return api([&] {
    const Datatype derived = datatype_of(type);
    const Datatype* base = base_of(derived);
    if (base == nullptr) refuse_argument("the datatype is not made of another");
    return add_type(*base);
  });
}

hid_t H5Tget_native_type(hid_t type, H5T_direction_t /*direction*/) {
  return api([&] { return add_type(native_of(datatype_of(type)).type); });
}

herr_t H5Tcommit2(hid_t location, const char* path, hid_t type, hid_t link_creation, hid_t creation, hid_t /*access*/) {
  return api(commit_type, [&] { commit(location, name_from(path).data(), type, link_creation, creation); });
}

herr_t H5Tcommit1(hid_t location, const char* path, hid_t type) {
  return H5Tcommit2(location, path, type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Tcommit_anon(hid_t location, hid_t type, hid_t creation, hid_t /*access*/) {
  return api(commit_type, [&] { commit(location, nullptr, type, H5P_DEFAULT, creation); });
}

htri_t H5Tcommitted(hid_t type) {
  return api([&] { return handle_of<TypeHandle>(type)->named != nullptr; });
}

hid_t H5Topen2(hid_t location, const char* path, hid_t access) {
  return api(open_object, [&] { return Place(location, path, access).open_as(ObjectKind::datatype); });
}

hid_t H5Tget_create_plist(hid_t type) {
  return api(inspect_object, [&] {
    DatatypeCreationList creation;
    if (const auto handle = handle_of<TypeHandle>(type); handle->named) describe_creation(*handle->named, creation);
    return add_list(creation);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
