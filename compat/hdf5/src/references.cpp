// The references from before HDF5 1.12, which a C program holds as the bytes that the file stores.

#include "api/handles.hpp"
#include "datasets.hpp"
#include "held_references.hpp"
#include "model/storage_type.hpp"
#include "objects/file_heap.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task follow_reference{&H5E_REFERENCE_g, &H5E_CANTINIT_g, "unable to follow reference"};

ReferenceType::Form form_of(H5R_type_t kind) {
  require(kind == H5R_OBJECT1 || kind == H5R_DATASET_REGION1, "invalid reference type");
  return static_cast<ReferenceType::Form>(kind);
}

std::size_t size_in(const Object& object, H5R_type_t kind) {
  return stored_reference_size(form_of(kind), Handles::object(object).file().transaction.widths().offset);
}

Reference decode(const Object& start, H5R_type_t kind, const void* bytes) {
  const Bytes stored(&given(static_cast<const std::byte*>(bytes)), size_in(start, kind));
  return Handles::call(start,
                       [&] { return FileHeap(Handles::object(start).file()).load_reference(stored, form_of(kind)); });
}

Place target_of(hid_t location, H5R_type_t kind, const void* bytes) {
  Place start(location);
  return {start, start.object().follow(decode(start.object(), kind, bytes))};
}

}  // namespace

extern "C" {

herr_t H5Rcreate(void* reference, hid_t location, const char* path, H5R_type_t kind, hid_t space) {
  return api({&H5E_REFERENCE_g, &H5E_CANTCREATE_g, "unable to create reference"}, [&] {
    const Place place(location, path);
    const Object& object = place.object();
    const bool is_region = form_of(kind) == ReferenceType::Form::region;
    std::byte* bytes = &given(static_cast<std::byte*>(reference));
    zero_bytes({bytes, is_region ? sizeof(hdset_reg_ref_t) : sizeof(hobj_ref_t)});
    const Reference made = is_region ? object.as_dataset().reference(space_of(space)->selection()) : object.reference();
    const auto store = [&] {
      FileHeap(Handles::object(object).file()).store_reference(made, form_of(kind), {bytes, size_in(object, kind)});
    };
    // A region goes in the file's heap.
    is_region ? Handles::change(object, store) : store();
  });
}

hid_t H5Rdereference2(hid_t location, hid_t access, H5R_type_t kind, const void* reference) {
  return api({&H5E_REFERENCE_g, &H5E_CANTOPENOBJ_g, "unable to open the reference's object"},
             [&] { return target_of(location, kind, reference).open(access); });
}

hid_t H5Rdereference1(hid_t location, H5R_type_t kind, const void* reference) {
  return H5Rdereference2(location, H5P_DEFAULT, kind, reference);
}

hid_t H5Rget_region(hid_t location, H5R_type_t kind, const void* reference) {
  return api(follow_reference, [&] {
    const Place start(location);
    const Reference decoded = decode(start.object(), kind, reference);
    return add_region(start.object().follow(decoded), decoded);
  });
}

herr_t H5Rget_obj_type2(hid_t location, H5R_type_t kind, const void* reference, H5O_type_t* type) {
  return api(follow_reference, [&] { set_if_wanted(type, target_of(location, kind, reference).object().kind()); });
}

ssize_t H5Rget_name(hid_t location, H5R_type_t kind, const void* reference, char* name, size_t room) {
  return api(follow_reference,
             [&] { return copy_text(current_path(target_of(location, kind, reference).object()), name, room); });
}

}  // extern "C"
}  // namespace pentad::hdf5
