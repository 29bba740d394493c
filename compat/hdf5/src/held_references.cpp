// An `H5R_ref_t` knows its file, and keeps that open until it is destroyed.

#include "held_references.hpp"

#include <algorithm>

#include "api/handles.hpp"
#include "datasets.hpp"
#include "format/selection_encoding.hpp"
#include "model/type_check.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

static_assert(sizeof(H5R_ref_t) == c_reference_size);

constexpr Task inspect_reference{&H5E_REFERENCE_g, &H5E_CANTGET_g, "unable to get information about reference"};
constexpr Task open_target{&H5E_REFERENCE_g, &H5E_CANTOPENOBJ_g, "unable to open the reference's target"};

/// Like libhdf5, it counts as a holder of the file's ID.
struct OpenOrigin final : ReferenceOrigin {
  explicit OpenOrigin(const std::shared_ptr<Opening>& opening)
      : ReferenceOrigin(&opening->access->file(), opening->access->name()), file(file_id_of(opening)) {}

  LentId file;
};

std::byte* bytes_of(H5R_ref_t* reference) { return reinterpret_cast<std::byte*>(&given(reference)); }

/// Null for a null reference.
const CReference* held_by(const H5R_ref_t* reference) {
  return c_reference_at(reinterpret_cast<const std::byte*>(&given(reference)));
}

const CReference& usable(const H5R_ref_t* reference) {
  const CReference* held = held_by(reference);
  require(held != nullptr, "the reference is null");
  require(held->origin != nullptr, "the reference was not read from a dataset or an attribute");
  return *held;
}

const std::string& attribute_of(const H5R_ref_t* reference) {
  const std::string& name = usable(reference).target.attribute;
  require(!name.empty(), "the reference is not to an attribute");
  return name;
}

Place place_of(const CReference& held) {
  Place file(static_cast<const OpenOrigin&>(*held.origin).file);
  return {file, file.object().follow(held.target)};
}

const std::string& file_name_of(const CReference& held) {
  return held.target.file.empty() ? held.origin->name : held.target.file;
}

bool have_one_region(const Reference& a, const Reference& b) {
  if (!a.region || !b.region) return a.region == b.region;
  Encoder first(Widths{});
  Encoder second(Widths{});
  format::encode(first, *a.region, Format::v1_10);
  format::encode(second, *b.region, Format::v1_10);
  return std::ranges::equal(first.view(), second.view());
}

herr_t create_reference(hid_t location, const char* path, hid_t access, H5R_ref_t* reference,
                        FunctionRef<Reference(const Object&)> point_to) {
  return api({&H5E_REFERENCE_g, &H5E_CANTCREATE_g, "unable to create reference"}, [&] {
    const auto [object, opening] = Place(location, path, access).for_new_id();
    const CReference made{point_to(object), std::make_shared<OpenOrigin>(opening)};
    put_c_reference(bytes_of(reference), &made);
  });
}

}  // namespace

std::optional<CReferenceScope> reference_scope(const Datatype& memory, const std::shared_ptr<Opening>& opening) {
  if (!holds_c_references(memory)) return std::nullopt;
  return std::optional<CReferenceScope>(std::in_place, std::make_shared<OpenOrigin>(opening));
}

hid_t add_region(const Object& target, const Reference& reference) {
  require(reference.region != nullptr, "the reference is not to a region");
  Space space = DatasetHandle(target.as_dataset()).space();
  space.select(*reference.region);
  return add_space(std::move(space));
}

extern "C" {

herr_t H5Rcreate_object(hid_t location, const char* path, hid_t access, H5R_ref_t* reference) {
  return create_reference(location, path, access, reference, [](const Object& object) { return object.reference(); });
}

herr_t H5Rcreate_region(hid_t location, const char* path, hid_t space, hid_t access, H5R_ref_t* reference) {
  return create_reference(location, path, access, reference, [&](const Object& object) {
    return object.as_dataset().reference(space_of(space)->selection());
  });
}

herr_t H5Rcreate_attr(hid_t location, const char* path, const char* name, hid_t access, H5R_ref_t* reference) {
  return create_reference(location, path, access, reference, [&](const Object& object) {
    return Reference{.address = object.address(), .attribute = std::string(name_from(name))};
  });
}

herr_t H5Rdestroy(H5R_ref_t* reference) {
  return api([&] { free_c_reference(bytes_of(reference)); });
}

herr_t H5Rcopy(const H5R_ref_t* from, H5R_ref_t* to) {
  return api([&] { put_c_reference(bytes_of(to), held_by(from)); });
}

htri_t H5Requal(const H5R_ref_t* first, const H5R_ref_t* second) {
  return api(inspect_reference, [&] {
    if (held_by(first) == nullptr || held_by(second) == nullptr) return held_by(first) == held_by(second);
    const CReference& a = usable(first);
    const CReference& b = usable(second);
    const bool are_local = a.target.file.empty() && b.target.file.empty();
    return (are_local ? a.origin->identity == b.origin->identity : file_name_of(a) == file_name_of(b)) &&
           a.target.address == b.target.address && a.target.attribute == b.target.attribute &&
           have_one_region(a.target, b.target);
  });
}

H5R_type_t H5Rget_type(const H5R_ref_t* reference) {
  return api(inspect_reference, [&] {
    const CReference* held = held_by(reference);
    if (held == nullptr) return H5R_OBJECT1;
    return held->target.region ? H5R_DATASET_REGION2 : held->target.attribute.empty() ? H5R_OBJECT2 : H5R_ATTR;
  });
}

hid_t H5Ropen_object(H5R_ref_t* reference, hid_t /*reference_access*/, hid_t access) {
  return api(open_target, [&] { return place_of(usable(reference)).open(access); });
}

hid_t H5Ropen_region(H5R_ref_t* reference, hid_t /*reference_access*/, hid_t /*access*/) {
  return api(open_target, [&] {
    const CReference& held = usable(reference);
    return add_region(place_of(held).object(), held.target);
  });
}

hid_t H5Ropen_attr(H5R_ref_t* reference, hid_t /*reference_access*/, hid_t access) {
  const char* name = nullptr;
  const hid_t owner = api(open_target, [&] {
    name = attribute_of(reference).c_str();
    return place_of(usable(reference)).open();
  });
  if (owner < 0) return owner;
  const LentId lent(owner);
  return H5Aopen(lent, name, access);
}

herr_t H5Rget_obj_type3(H5R_ref_t* reference, hid_t /*reference_access*/, H5O_type_t* type) {
  return api(inspect_reference, [&] { set_if_wanted(type, place_of(usable(reference)).object().kind()); });
}

ssize_t H5Rget_file_name(const H5R_ref_t* reference, char* name, size_t room) {
  return api(inspect_reference, [&] { return copy_text(file_name_of(usable(reference)), name, room); });
}

ssize_t H5Rget_obj_name(H5R_ref_t* reference, hid_t /*reference_access*/, char* name, size_t room) {
  return api(inspect_reference,
             [&] { return copy_text(current_path(place_of(usable(reference)).object()), name, room); });
}

ssize_t H5Rget_attr_name(const H5R_ref_t* reference, char* name, size_t room) {
  return api(inspect_reference, [&] { return copy_text(attribute_of(reference), name, room); });
}

}  // extern "C"
}  // namespace pentad::hdf5
