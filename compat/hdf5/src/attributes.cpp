#include "api/handles.hpp"
#include "datasets.hpp"
#include "links.hpp"
#include "lists.hpp"
#include "transfer.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task open_attribute{&H5E_ATTR_g, &H5E_CANTOPENOBJ_g, "unable to open attribute"};
constexpr Task inspect_attribute{&H5E_ATTR_g, &H5E_CANTGET_g, "unable to get information about attribute"};
constexpr Task delete_attribute{&H5E_ATTR_g, &H5E_CANTDELETE_g, "unable to delete attribute"};

using Found = std::shared_ptr<const StoredAttribute>;

Found attribute_named(const Object& owner, std::string_view name) {
  return Handles::call(owner, [&] {
    Found found = Handles::object(owner).find_attribute(name);
    if (!found) fail(Errc::not_found, "no attribute named {}", name);
    return found;
  });
}

/// It holds no value, so that all IDs of one attribute see the same.
struct AttributeHandle final : Resident {
  static constexpr H5I_type_t id_type = H5I_ATTR;
  AttributeHandle(Object its_owner, std::string_view its_name, ElementType its_element, format::Dataspace its_space)
      : owner(std::move(its_owner)), name(its_name), element(std::move(its_element)), space(std::move(its_space)) {}
  const Object* object() const noexcept override { return &owner; }

  Found current() const {
    Found found = attribute_named(owner, name);
    require(found->space.shape == space.shape && found->element.type == element.type,
            "the attribute was replaced while it was open");
    return found;
  }

  void read(const Target& target) const {
    const Found found = current();
    Handles::call(owner, [&] {
      read_resident({Handles::object(owner).file(), element.type, space.shape, {}}, found->data, target);
    });
  }

  const Object owner;
  const std::string name;
  const ElementType element;
  const format::Dataspace space;
};

hid_t add_attribute(const Place& place, std::string_view name, const ElementType& element,
                    const format::Dataspace& space) {
  auto [owner, opening] = place.for_new_id();
  return add_resident(H5I_ATTR, std::make_shared<AttributeHandle>(std::move(owner), name, element, space),
                      std::move(opening));
}

hid_t add_attribute(const Place& place, const Found& found) {
  return add_attribute(place, found->name, found->element, found->space);
}

std::shared_ptr<const AttributeListing> sorted_attributes(const Object& owner, const Ordering& ordering) {
  return Handles::call(owner, [&] { return Handles::object(owner).attribute_listing(ordering.order); });
}

Found attribute_at(const Object& owner, const Ordering& ordering, hsize_t step) {
  const auto all = sorted_attributes(owner, ordering);
  return (*all)[ordering.position(step, all->size())];
}

H5A_info_t info_of(const Object& owner, const Found& found) {
  return {owner.tracks_attribute_order(), static_cast<H5O_msg_crt_idx_t>(found->order), charset_of(found->name),
          found->data.size()};
}

}  // namespace

extern "C" {

hid_t H5Acreate_by_name(hid_t location, const char* path, const char* name, hid_t type, hid_t space, hid_t /*creation*/,
                        hid_t /*access*/, hid_t link_access) {
  return api({&H5E_ATTR_g, &H5E_CANTCREATE_g, "unable to create attribute"}, [&] {
    const Place place(location, path, link_access);
    StoredObject& owner = Handles::object(place.object());
    const auto extent = space_of(space);
    const format::Dataspace stored_space =
        extent->is_null() ? format::Dataspace::null() : format::Dataspace{extent->shape(), extent->max_shape()};
    const auto element_type = handle_of<TypeHandle>(type);
    ElementType element;
    Handles::change(place.object(), [&] {
      if (owner.has_attribute(name_from(name))) fail(Errc::already_exists, "attribute {} already exists", name);
      element = element_for(owner.file(), *element_type);
      owner.set_attribute(
          name, element, stored_space,
          Buffer::zeroed(checked_multiply(extent->elements(), element.type.size(), Errc::out_of_range)));
    });
    return add_attribute(place, name, element, stored_space);
  });
}

hid_t H5Acreate2(hid_t owner, const char* name, hid_t type, hid_t space, hid_t creation, hid_t access) {
  return H5Acreate_by_name(owner, ".", name, type, space, creation, access, H5P_DEFAULT);
}

hid_t H5Acreate1(hid_t owner, const char* name, hid_t type, hid_t space, hid_t creation) {
  return H5Acreate2(owner, name, type, space, creation, H5P_DEFAULT);
}

hid_t H5Aopen_by_name(hid_t location, const char* path, const char* name, hid_t /*access*/, hid_t link_access) {
  return api(open_attribute, [&] {
    const Place place(location, path, link_access);
    return add_attribute(place, attribute_named(place.object(), name_from(name)));
  });
}

hid_t H5Aopen(hid_t owner, const char* name, hid_t access) {
  return H5Aopen_by_name(owner, ".", name, access, H5P_DEFAULT);
}

hid_t H5Aopen_name(hid_t owner, const char* name) { return H5Aopen(owner, name, H5P_DEFAULT); }

hid_t H5Aopen_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                     hid_t /*access*/, hid_t link_access) {
  return api(open_attribute, [&] {
    const Place place(location, path, link_access);
    return add_attribute(place, attribute_at(place.object(), {index, order}, step));
  });
}

hid_t H5Aopen_idx(hid_t owner, unsigned step) {
  return H5Aopen_by_idx(owner, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, step, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Aclose(hid_t attribute) {
  return api([&] { close_id(attribute, H5I_ATTR); });
}

herr_t H5Aread(hid_t attribute, hid_t type, void* data) {
  return api({&H5E_ATTR_g, &H5E_READERROR_g, "unable to read attribute"}, [&] {
    const auto handle = handle_of<AttributeHandle>(attribute);
    const auto read = [&](const Target& target) { handle->read(target); };
    read_elements({handle->element.type, handle->space.shape.elements(), read, handle->opening()},
                  {datatype_of(type), nullptr, H5P_DEFAULT}, data);
  });
}

herr_t H5Awrite(hid_t attribute, hid_t type, const void* data) {
  return api({&H5E_ATTR_g, &H5E_WRITEERROR_g, "unable to write attribute"}, [&] {
    const auto handle = handle_of<AttributeHandle>(attribute);
    StoredObject& owner = Handles::object(handle->owner);
    const auto read = [&](const Target& target) { handle->read(target); };
    write_elements({handle->element.type, handle->space.shape.elements(), read, handle->opening()},
                   {datatype_of(type), nullptr, H5P_DEFAULT}, data, [&](const Source& source) {
                     Handles::change(handle->owner, [&] {
                       if (!owner.has_attribute(handle->name))
                         fail(Errc::not_found, "attribute {} was removed or renamed while it was open", handle->name);
                       owner.set_attribute(handle->name, handle->element, handle->space,
                                           to_stored(owner.file(), handle->element.type, source));
                     });
                   });
  });
}

hid_t H5Aget_space(hid_t attribute) {
  return api([&] {
    const format::Dataspace space = handle_of<AttributeHandle>(attribute)->space;
    return add_space(space.is_null ? Space::null() : Space(space.shape, space.max_shape));
  });
}

hid_t H5Aget_type(hid_t attribute) {
  return api([&] {
    const auto handle = handle_of<AttributeHandle>(attribute);
    return add_stored_type(handle->element.type, Handles::named_type_of(handle->owner, handle->element),
                           handle->opening());
  });
}

hid_t H5Aget_create_plist(hid_t attribute) {
  return api([&] {
    AttributeCreationList creation;
    creation.charset = charset_of(handle_of<AttributeHandle>(attribute)->name);
    return add_list(creation);
  });
}

ssize_t H5Aget_name(hid_t attribute, size_t room, char* name) {
  return api([&] { return copy_text(handle_of<AttributeHandle>(attribute)->name, name, room); });
}

ssize_t H5Aget_name_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           char* name, size_t room, hid_t access) {
  return api(inspect_attribute, [&] {
    return copy_text(attribute_at(Place(location, path, access).object(), {index, order}, step)->name, name, room);
  });
}

hsize_t H5Aget_storage_size(hid_t attribute) {
  return api([&] {
    const auto handle = handle_of<AttributeHandle>(attribute);
    return handle->space.shape.elements() * handle->element.type.size();
  });
}

herr_t H5Aget_info(hid_t attribute, H5A_info_t* info) {
  return api(inspect_attribute, [&] {
    const auto handle = handle_of<AttributeHandle>(attribute);
    given(info) = info_of(handle->owner, handle->current());
  });
}

herr_t H5Aget_info_by_name(hid_t location, const char* path, const char* name, H5A_info_t* info, hid_t access) {
  return api(inspect_attribute, [&] {
    const Place place(location, path, access);
    given(info) = info_of(place.object(), attribute_named(place.object(), name_from(name)));
  });
}

herr_t H5Aget_info_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                          H5A_info_t* info, hid_t access) {
  return api(inspect_attribute, [&] {
    const Place place(location, path, access);
    given(info) = info_of(place.object(), attribute_at(place.object(), {index, order}, step));
  });
}

int H5Aget_num_attrs(hid_t owner) {
  return api(inspect_attribute, [&] { return object_info(Place(owner), H5O_INFO_NUM_ATTRS).num_attrs; });
}

htri_t H5Aexists_by_name(hid_t location, const char* path, const char* name, hid_t access) {
  return api(inspect_attribute, [&] { return Place(location, path, access).object().has_attribute(name_from(name)); });
}

htri_t H5Aexists(hid_t owner, const char* name) { return H5Aexists_by_name(owner, ".", name, H5P_DEFAULT); }

herr_t H5Aiterate_by_name(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                          H5A_operator2_t visit, void* context, hid_t access) {
  return api(iterate, [&] {
    require(visit != nullptr, "there is no visitor");
    const Place place(location, path, access);
    const LentId owner(std::string_view(path) == "." ? (add_references(location, 1), location) : place.open());
    const Ordering ordering(index, order);
    const auto all = sorted_attributes(place.object(), ordering);
    return ordering.iterate(all->size(), step, [&](std::size_t position) {
      const H5A_info_t info = info_of(place.object(), (*all)[position]);
      return visit(owner, (*all)[position]->name.c_str(), &info, context);
    });
  });
}

herr_t H5Aiterate2(hid_t owner, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5A_operator2_t visit,
                   void* context) {
  return H5Aiterate_by_name(owner, ".", index, order, step, visit, context, H5P_DEFAULT);
}

herr_t H5Arename_by_name(hid_t location, const char* path, const char* name, const char* new_name, hid_t access) {
  return api({&H5E_ATTR_g, &H5E_CANTRENAME_g, "unable to rename attribute"},
             [&] { Place(location, path, access).object().rename_attribute(name_from(name), name_from(new_name)); });
}

herr_t H5Arename(hid_t owner, const char* name, const char* new_name) {
  return H5Arename_by_name(owner, ".", name, new_name, H5P_DEFAULT);
}

herr_t H5Adelete_by_name(hid_t location, const char* path, const char* name, hid_t access) {
  return api(delete_attribute, [&] { Place(location, path, access).object().remove_attribute(name_from(name)); });
}

herr_t H5Adelete(hid_t owner, const char* name) { return H5Adelete_by_name(owner, ".", name, H5P_DEFAULT); }

herr_t H5Adelete_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                        hid_t access) {
  return api(delete_attribute, [&] {
    const Place place(location, path, access);
    place.object().remove_attribute(attribute_at(place.object(), {index, order}, step)->name);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
