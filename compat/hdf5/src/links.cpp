// Making, moving and removing links.

#include "links.hpp"

#include "api/handles.hpp"
#include "file/linking.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task create_link{&H5E_LINK_g, &H5E_CANTCREATE_g, "unable to create link"};
constexpr Task delete_link{&H5E_LINK_g, &H5E_CANTDELETE_g, "unable to delete link"};

/// Runs a change that makes a new link at `path`.
void add_link(hid_t location, const char* path, hid_t creation, hid_t access,
              FunctionRef<void(const Location&, std::string_view)> add) {
  const Place start(location, ".", access);
  const std::string_view name = name_from(path);
  check_link_creation(start, name, creation);
  Handles::call(start.object(), name, [&] { add(Handles::location(start.object()), name); });
}

void add_hard_link(const Place& target, hid_t location, const char* path, hid_t creation, hid_t access) {
  add_link(location, path, creation, access, [&](const Location& start, std::string_view name) {
    link_object(start, name, Handles::location(target.object()).object);
  });
}

void add_path_link(const LinkView& link, hid_t location, const char* path, hid_t creation, hid_t access) {
  add_link(location, path, creation, access,
           [&](const Location& start, std::string_view name) { link_path(start, name, link); });
}

void remove(const Place& start, std::string_view path) {
  Handles::call(start.object(), path, [&] { remove_link(Handles::location(start.object()), path); });
}

hid_t either(hid_t location, hid_t other) { return location == H5L_SAME_LOC ? other : location; }

}  // namespace

extern "C" {

herr_t H5Lcreate_hard(hid_t target_location, const char* target, hid_t location, const char* path, hid_t creation,
                      hid_t access) {
  return api(create_link, [&] {
    add_hard_link({either(target_location, location), target, access}, either(location, target_location), path,
                  creation, access);
  });
}

herr_t H5Olink(hid_t object, hid_t location, const char* path, hid_t creation, hid_t access) {
  return api(create_link, [&] { add_hard_link(Place(object), location, path, creation, access); });
}

herr_t H5Lcreate_soft(const char* target, hid_t location, const char* path, hid_t creation, hid_t access) {
  return api(create_link, [&] {
    add_path_link({.kind = Link::Kind::soft, .path = name_from(target)}, location, path, creation, access);
  });
}

herr_t H5Lcreate_external(const char* file, const char* target, hid_t location, const char* path, hid_t creation,
                          hid_t access) {
  return api(create_link, [&] {
    add_path_link({.kind = Link::Kind::external, .path = name_from(target), .file = name_from(file)}, location, path,
                  creation, access);
  });
}

herr_t H5Lcopy(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t creation, hid_t access) {
  return api({&H5E_LINK_g, &H5E_CANTMOVE_g, "unable to copy link"}, [&] {
    const Place start(either(from_location, to_location));
    const Link link = link_named(start.object(), name_from(from));
    if (link.kind == Link::Kind::hard)
      return add_hard_link(start.at(from), either(to_location, from_location), to, creation, access);
    add_path_link(view_of(link), either(to_location, from_location), to, creation, access);
  });
}

herr_t H5Lmove(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t creation, hid_t access) {
  return api({&H5E_LINK_g, &H5E_CANTMOVE_g, "unable to move link"}, [&] {
    const Place source(either(from_location, to_location));
    add_link(either(to_location, from_location), to, creation, access,
             [&](const Location& start, std::string_view name) {
               move_link(Handles::location(source.object()), name_from(from), start, name,
                         join_paths(Place(either(to_location, from_location)).object().path(), to));
             });
  });
}

herr_t H5Ldelete(hid_t location, const char* path, hid_t access) {
  return api(delete_link, [&] { remove({location, ".", access}, name_from(path)); });
}

herr_t H5Ldelete_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                        hid_t access) {
  return api(delete_link, [&] {
    const Place parent(location, group, access);
    remove(parent, link_at(parent.object(), {index, order}, step).name);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
