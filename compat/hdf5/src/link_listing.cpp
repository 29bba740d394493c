// Looking at links: by name, by position, and all in turn.

#include <algorithm>

#include "api/handles.hpp"
#include "links.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task inspect_link{&H5E_LINK_g, &H5E_CANTGET_g, "unable to get link information"};

template <class Info>
Info info_of(const Link& link) {
  constexpr std::array types{H5L_TYPE_HARD, H5L_TYPE_SOFT, H5L_TYPE_EXTERNAL, H5L_TYPE_MAX};
  Info info{types[static_cast<std::size_t>(link.kind)], link.creation_order.has_value(),
            link.creation_order.value_or(0), charset_of(link.name)};
  if (link.kind != Link::Kind::hard) {
    info.u.val_size = link.kind == Link::Kind::user_defined ? 0 : link_value(link).size();
  } else if constexpr (std::same_as<Info, H5L_info1_t>) {
    info.u.address = link.address;
  } else {
    info.u.token = token_of(link.address);
  }
  return info;
}

template <class Info>
using Visitor = herr_t (*)(hid_t, const char*, const Info*, void*);

template <class Info>
herr_t iterate_by_name(hid_t location, const char* path, const Ordering& ordering, hsize_t* step, Visitor<Info> visit,
                       void* context, hid_t access) {
  require(visit != nullptr, "there is no visitor");
  const Place group(location, path, access);
  const LentId lent(group.open_as(ObjectKind::group));
  return iterate_links(group.object(), ordering, step, [&](const Link& link) {
    const auto info = info_of<Info>(link);
    return visit(lent, link.name.c_str(), &info, context);
  });
}

template <class Info>
herr_t visit_by_name(hid_t location, const char* path, const Ordering& ordering, Visitor<Info> visit, void* context,
                     hid_t access) {
  require(visit != nullptr, "there is no visitor");
  const Place group(location, path, access);
  const LentId lent(group.open_as(ObjectKind::group));
  return visit_links(group.object(), ordering, [&](const std::string& name, const Link& link, bool) {
    const auto info = info_of<Info>(link);
    return visit(lent, name.c_str(), &info, context);
  });
}

void deliver_value(const Link& link, void* value, std::size_t room) {
  const std::string bytes = link_value(link);
  if (value != nullptr) bytes.copy(static_cast<char*>(value), room);
  if (link.kind == Link::Kind::soft) copy_text(link.path, static_cast<char*>(value), room);
}

std::optional<Link> find_link(const Object& start, std::string_view path) {
  const Location& from = Handles::location(start);
  return Handles::make_group(Location(from), start.path()).link(path);
}

}  // namespace

std::shared_ptr<const std::vector<Link>> sorted_links(const Object& group, const Ordering& ordering) {
  return Handles::call(group, [&] {
    require_kind(Handles::object(group), ObjectKind::group);
    StoredGroup& stored = group_at(Handles::location(group));
    if (ordering.order != Order::name && !stored.tracks_order())
      fail(Errc::not_found, "the group does not track the creation order of its links");
    return stored.listing(ordering.order);
  });
}

Link link_at(const Object& group, const Ordering& ordering, hsize_t step) {
  const auto links = sorted_links(group, ordering);
  return (*links)[ordering.position(step, links->size())];
}

Link link_named(const Object& start, std::string_view path) {
  std::optional<Link> link = find_link(start, path);
  if (!link) fail(Errc::not_found, "{}: {}: there is no such link", start.file_name(), join_paths(start.path(), path));
  return std::move(*link);
}

herr_t iterate_links(const Object& group, const Ordering& ordering, hsize_t* step,
                     FunctionRef<herr_t(const Link&)> visit) {
  const auto links = sorted_links(group, ordering);
  return ordering.iterate(links->size(), step, [&](std::size_t position) { return visit((*links)[position]); });
}

herr_t visit_links(const Object& group, const Ordering& ordering, LinkVisitor visit) {
  herr_t result = 0;
  walk_links(group, ordering.order, ordering.is_reversed,
             [&](const std::string& path, const Link& link, bool is_first) {
               result = visitor_result(visit(path, link, is_first));
               return result == 0;
             });
  return result;
}

std::string link_value(const Link& link) {
  if (link.kind == Link::Kind::soft) return link.path + '\0';
  require(link.kind == Link::Kind::external, "only soft and external links have values");
  // The first byte holds a version and flags.
  return '\0' + link.file + '\0' + link.path + '\0';
}

H5T_cset_t charset_of(std::string_view name) {
  return std::ranges::any_of(name, [](unsigned char byte) { return byte >= 0x80; }) ? H5T_CSET_UTF8 : H5T_CSET_ASCII;
}

H5O_token_t token_of(haddr_t address) { return std::bit_cast<H5O_token_t>(std::array<haddr_t, 2>{address, 0}); }

extern "C" {

htri_t H5Lexists(hid_t location, const char* path, hid_t access) {
  return api(inspect_link, [&] {
    const Place start(location, ".", access);
    return SplitPath(name_from(path)).name.empty() || find_link(start.object(), path).has_value();
  });
}

herr_t H5Lget_info1(hid_t location, const char* path, H5L_info1_t* info, hid_t access) {
  return api(inspect_link, [&] {
    set_if_wanted(info, info_of<H5L_info1_t>(link_named(Place(location, ".", access).object(), name_from(path))));
  });
}

herr_t H5Lget_info2(hid_t location, const char* path, H5L_info2_t* info, hid_t access) {
  return api(inspect_link, [&] {
    set_if_wanted(info, info_of<H5L_info2_t>(link_named(Place(location, ".", access).object(), name_from(path))));
  });
}

herr_t H5Lget_info_by_idx1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5L_info1_t* info, hid_t access) {
  return api(inspect_link, [&] {
    set_if_wanted(info, info_of<H5L_info1_t>(link_at(Place(location, group, access).object(), {index, order}, step)));
  });
}

herr_t H5Lget_info_by_idx2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5L_info2_t* info, hid_t access) {
  return api(inspect_link, [&] {
    set_if_wanted(info, info_of<H5L_info2_t>(link_at(Place(location, group, access).object(), {index, order}, step)));
  });
}

ssize_t H5Lget_name_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           char* name, size_t room, hid_t access) {
  return api(inspect_link, [&] {
    return copy_text(link_at(Place(location, group, access).object(), {index, order}, step).name, name, room);
  });
}

herr_t H5Lget_val(hid_t location, const char* path, void* value, size_t room, hid_t access) {
  return api(inspect_link,
             [&] { deliver_value(link_named(Place(location, ".", access).object(), name_from(path)), value, room); });
}

herr_t H5Lget_val_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                         void* value, size_t room, hid_t access) {
  return api(inspect_link, [&] {
    deliver_value(link_at(Place(location, group, access).object(), {index, order}, step), value, room);
  });
}

herr_t H5Lunpack_elink_val(const void* value, size_t size, unsigned* flags, const char** file, const char** path) {
  return api([&] {
    const std::string_view bytes(&given(static_cast<const char*>(value)), size);
    const std::size_t file_end = bytes.find('\0', 1);
    require(bytes.starts_with('\0') && bytes.ends_with('\0') && file_end < size - 1,
            "the bytes are not the value of an external link");
    set_if_wanted(flags, 0);
    set_if_wanted(file, &bytes[1]);
    set_if_wanted(path, &bytes[file_end + 1]);
  });
}

herr_t H5Literate_by_name1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                           H5L_iterate1_t visit, void* context, hid_t access) {
  return api(iterate, [&] { return iterate_by_name(location, group, {index, order}, step, visit, context, access); });
}

herr_t H5Literate1(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate1_t visit,
                   void* context) {
  return H5Literate_by_name1(group, ".", index, order, step, visit, context, H5P_DEFAULT);
}

herr_t H5Lvisit_by_name1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                         H5L_iterate1_t visit, void* context, hid_t access) {
  return api(iterate, [&] { return visit_by_name(location, group, {index, order}, visit, context, access); });
}

herr_t H5Lvisit1(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate1_t visit, void* context) {
  return H5Lvisit_by_name1(group, ".", index, order, visit, context, H5P_DEFAULT);
}

herr_t H5Literate_by_name2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                           H5L_iterate2_t visit, void* context, hid_t access) {
  return api(iterate, [&] { return iterate_by_name(location, group, {index, order}, step, visit, context, access); });
}

herr_t H5Literate2(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate2_t visit,
                   void* context) {
  return H5Literate_by_name2(group, ".", index, order, step, visit, context, H5P_DEFAULT);
}

herr_t H5Lvisit_by_name2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                         H5L_iterate2_t visit, void* context, hid_t access) {
  return api(iterate, [&] { return visit_by_name(location, group, {index, order}, visit, context, access); });
}

herr_t H5Lvisit2(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate2_t visit, void* context) {
  return H5Lvisit_by_name2(group, ".", index, order, visit, context, H5P_DEFAULT);
}

}  // extern "C"
}  // namespace pentad::hdf5
