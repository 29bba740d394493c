#include "lists.hpp"

#include <algorithm>
#include <typeinfo>

// clang-format off
#define PROPERTY_CLASSES(X) \
  X(ROOT, ROOT, List, "root") \
  X(OBJECT_CREATE, ROOT, ObjectCreationList, "object create") \
  X(GROUP_CREATE, OBJECT_CREATE, GroupCreationList, "group create") \
  X(FILE_CREATE, GROUP_CREATE, FileCreationList, "file create") \
  X(DATASET_CREATE, OBJECT_CREATE, DatasetCreationList, "dataset create") \
  X(DATATYPE_CREATE, OBJECT_CREATE, DatatypeCreationList, "datatype create") \
  X(FILE_ACCESS, ROOT, FileAccessList, "file access") \
  X(FILE_MOUNT, ROOT, FileMountList, "file mount") \
  X(LINK_ACCESS, ROOT, LinkAccessList, "link access") \
  X(GROUP_ACCESS, LINK_ACCESS, GroupAccessList, "group access") \
  X(DATASET_ACCESS, LINK_ACCESS, DatasetAccessList, "dataset access") \
  X(DATATYPE_ACCESS, LINK_ACCESS, DatatypeAccessList, "datatype access") \
  X(ATTRIBUTE_ACCESS, LINK_ACCESS, AttributeAccessList, "attribute access") \
  X(DATASET_XFER, ROOT, TransferList, "data transfer") \
  X(STRING_CREATE, ROOT, StringCreationList, "string create") \
  X(ATTRIBUTE_CREATE, STRING_CREATE, AttributeCreationList, "attribute create") \
  X(LINK_CREATE, STRING_CREATE, LinkCreationList, "link create") \
  X(OBJECT_COPY, ROOT, ObjectCopyList, "object copy")
// clang-format on

namespace pentad::hdf5 {
namespace {

#define X(name, parent, Type, text) name##_index,
enum Index : std::uint8_t { PROPERTY_CLASSES(X) };
#undef X

struct ListHandle final : Handle {
  static constexpr H5I_type_t id_type = H5I_GENPROP_LST;
  explicit ListHandle(List* owned) : list(owned) {}

  const std::unique_ptr<List> list;
};

struct ListClass final : Handle {
  static constexpr H5I_type_t id_type = H5I_GENPROP_CLS;

  template <class L>
  ListClass(std::type_identity<L> /*type*/, Index its_index, Index its_parent, const char* its_name)
      : index(its_index),
        parent(its_parent),
        name(its_name),
        defaults(new L),
        copy([](const List& list) -> List* { return new L(static_cast<const L&>(list)); }),
        are_equal([](const List& a, const List& b) { return static_cast<const L&>(a) == static_cast<const L&>(b); }) {}

  Index index;
  Index parent;
  const char* name;
  ListHandle defaults;
  List* (*copy)(const List&);
  bool (*are_equal)(const List&, const List&);
};

const std::vector<ListClass*>& classes() {
#define X(name, parent, Type, text) new ListClass(std::type_identity<Type>(), name##_index, parent##_index, text),
  static const auto& all = *new std::vector<ListClass*>{PROPERTY_CLASSES(X)};
#undef X
  return all;
}

const ListClass& class_of(const List& list) {
  return **std::ranges::find_if(classes(), [&](const ListClass* candidate) {
    const List& example = *candidate->defaults.list;
    return typeid(example) == typeid(list);
  });
}

/// Holds the list, which the bytes belong to.
std::shared_ptr<std::vector<std::byte>> inserted_property(hid_t id, const char* name) {
  const std::shared_ptr<List> list = any_list(id);
  const auto found = list->inserted.find(name_from(name));
  if (found == list->inserted.end()) fail(Errc::not_found, "no property named {} was inserted in the list", name);
  return {list, &found->second};
}

}  // namespace

Handle* predefined_property_class(unsigned index) { return index < classes().size() ? classes()[index] : nullptr; }
Handle* predefined_property_list(unsigned index) {
  return index < classes().size() ? &classes()[index]->defaults : nullptr;
}

std::shared_ptr<List> any_list(hid_t id) {
  const auto handle = handle_of<ListHandle>(id);
  return {handle, handle->list.get()};
}

hid_t add_list(const List& list) {
  return add_id(H5I_GENPROP_LST, std::make_shared<ListHandle>(class_of(list).copy(list)));
}

extern "C" {

#define X(name, parent, Type, text)                                           \
  hid_t H5P_CLS_##name##_ID_g = predefined_id(H5I_GENPROP_CLS, name##_index); \
  hid_t H5P_LST_##name##_ID_g = predefined_id(H5I_GENPROP_LST, name##_index);
PROPERTY_CLASSES(X)
#undef X

hid_t H5Pcreate(hid_t list_class) {
  return api([&] { return add_list(*handle_of<ListClass>(list_class)->defaults.list); });
}

hid_t H5Pcopy(hid_t list) {
  return api(
      [&] { return list == H5P_DEFAULT || type_of_id(list) == H5I_GENPROP_CLS ? list : add_list(*any_list(list)); });
}

herr_t H5Pclose(hid_t list) {
  return api([&] {
    if (list != H5P_DEFAULT) close_id(list, H5I_GENPROP_LST);
  });
}

htri_t H5Pequal(hid_t a, hid_t b) {
  return api([&] {
    if (type_of_id(a) == H5I_GENPROP_CLS) return handle_of<ListClass>(a) == handle_of<ListClass>(b);
    const std::shared_ptr<List> first = any_list(a);
    const std::shared_ptr<List> second = any_list(b);
    return &class_of(*first) == &class_of(*second) && class_of(*first).are_equal(*first, *second);
  });
}

hid_t H5Pget_class(hid_t list) {
  return api([&] { return predefined_id(H5I_GENPROP_CLS, class_of(*any_list(list)).index); });
}

herr_t H5Pclose_class(hid_t list_class) {
  return api([&] { close_id(list_class, H5I_GENPROP_CLS); });
}

char* H5Pget_class_name(hid_t list_class) {
  return api([&] { return allocate_text(handle_of<ListClass>(list_class)->name); });
}

hid_t H5Pget_class_parent(hid_t list_class) {
  return api([&] {
    require(list_class != H5P_ROOT, "the root class has no parent");
    return predefined_id(H5I_GENPROP_CLS, handle_of<ListClass>(list_class)->parent);
  });
}

htri_t H5Pisa_class(hid_t list, hid_t list_class) {
  return api([&] {
    const Index wanted = handle_of<ListClass>(list_class)->index;
    Index index = class_of(*any_list(list)).index;
    while (index != wanted && index != ROOT_index) index = classes()[index]->parent;
    return index == wanted;
  });
}

herr_t H5Pinsert2(hid_t list, const char* name, size_t size, void* value, H5P_prp_cb2_t set, H5P_prp_cb2_t get,
                  H5P_prp_cb2_t remove, H5P_prp_cb1_t copy, H5P_prp_compare_func_t compare, H5P_prp_cb1_t close) {
  if (set != nullptr || get != nullptr || remove != nullptr || copy != nullptr || compare != nullptr ||
      close != nullptr) {
    return unsupported("properties with callbacks");
  }
  return api([&] {
    require(size == 0 || value != nullptr, "the property has no value");
    const auto* bytes = static_cast<const std::byte*>(value);
    if (!any_list(list)->inserted.try_emplace(std::string(name_from(name)), bytes, bytes + size).second) {
      fail(Errc::already_exists, "the list has a property named {}", name);
    }
  });
}

herr_t H5Pinsert1(hid_t list, const char* name, size_t size, void* value, H5P_prp_cb2_t set, H5P_prp_cb2_t get,
                  H5P_prp_cb2_t remove, H5P_prp_cb1_t copy, H5P_prp_cb1_t close) {
  return H5Pinsert2(list, name, size, value, set, get, remove, copy, nullptr, close);
}

htri_t H5Pexist(hid_t list, const char* name) {
  return api([&] { return any_list(list)->inserted.contains(name_from(name)); });
}

herr_t H5Pget_size(hid_t list, const char* name, size_t* size) {
  return api([&] { given(size) = inserted_property(list, name)->size(); });
}

herr_t H5Pget(hid_t list, const char* name, void* value) {
  return api([&] { std::ranges::copy(*inserted_property(list, name), &given(static_cast<std::byte*>(value))); });
}

herr_t H5Pset(hid_t list, const char* name, const void* value) {
  return api([&] {
    const auto bytes = inserted_property(list, name);
    std::copy_n(&given(static_cast<const std::byte*>(value)), bytes->size(), bytes->data());
  });
}

herr_t H5Premove(hid_t list, const char* name) {
  return api([&] {
    inserted_property(list, name);
    any_list(list)->inserted.erase(name);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
