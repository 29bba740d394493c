#include "api/handles.hpp"
#include "links.hpp"
#include "lists.hpp"
#include "objects/header_details.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task create_group{&H5E_SYM_g, &H5E_CANTCREATE_g, "unable to create group"};

hid_t create(hid_t location, const char* path, hid_t link_creation, hid_t creation_list) {
  const auto creation = list_or_default<GroupCreationList>(creation_list);
  const GroupOptions options{.track_order = creation->link_order != 0 || creation->attribute_order != 0};
  return create_at(Place(location), path, link_creation, *creation,
                   [&](FileState& file) {
                     return StoredGroup::new_header(file, file.transaction.space().allocate_slot(), options);
                   })
      .open();
}

H5G_info_t info_of(const Object& object) {
  const Group group = object.as_group();
  H5G_info_t info{.nlinks = group.size()};
  const std::uint64_t present =
      Handles::call(group, [&] { return summarize_header(Handles::object(group)).types_present; });
  const auto has = [&](MessageType type) { return (present >> static_cast<unsigned>(type) & 1) != 0; };
  info.storage_type = has(MessageType::symbol_table)               ? H5G_STORAGE_TYPE_SYMBOL_TABLE
                      : has(MessageType::link) || info.nlinks == 0 ? H5G_STORAGE_TYPE_COMPACT
                                                                   : H5G_STORAGE_TYPE_DENSE;
  if (info.nlinks > 0 && group.tracks_link_order())
    info.max_corder = link_at(group, {H5_INDEX_CRT_ORDER, H5_ITER_DEC}, 0).creation_order.value_or(0) + 1;
  return info;
}

H5G_obj_t type_of(const Link& link) { return link.kind == Link::Kind::soft ? H5G_LINK : H5G_UDLINK; }

const Ordering by_name(H5_INDEX_NAME, H5_ITER_INC);

}  // namespace

extern "C" {

hid_t H5Gcreate2(hid_t location, const char* path, hid_t link_creation, hid_t creation, hid_t /*access*/) {
  return api(create_group, [&] { return create(location, name_from(path).data(), link_creation, creation); });
}

hid_t H5Gcreate1(hid_t location, const char* path, size_t /*expected_size*/) {
  return H5Gcreate2(location, path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

hid_t H5Gcreate_anon(hid_t location, hid_t creation, hid_t /*access*/) {
  return api(create_group, [&] { return create(location, nullptr, H5P_DEFAULT, creation); });
}

hid_t H5Gopen2(hid_t location, const char* path, hid_t access) {
  return api(open_object, [&] { return Place(location, path, access).open_as(ObjectKind::group); });
}

hid_t H5Gopen1(hid_t location, const char* path) { return H5Gopen2(location, path, H5P_DEFAULT); }

herr_t H5Gclose(hid_t group) {
  return api([&] { close_id(group, H5I_GROUP); });
}

hid_t H5Gget_create_plist(hid_t group) {
  return api(inspect_object, [&] {
    GroupCreationList creation;
    describe_creation(Place(group).object(), creation);
    return add_list(creation);
  });
}

herr_t H5Gget_info_by_name(hid_t location, const char* path, H5G_info_t* info, hid_t access) {
  return api(inspect_object, [&] { given(info) = info_of(Place(location, path, access).object()); });
}

herr_t H5Gget_info(hid_t group, H5G_info_t* info) { return H5Gget_info_by_name(group, ".", info, H5P_DEFAULT); }

herr_t H5Gget_num_objs(hid_t group, hsize_t* count) {
  return api(inspect_object, [&] { given(count) = Place(group).object().as_group().size(); });
}

herr_t H5Gget_objinfo(hid_t location, const char* path, bool follows, H5G_stat_t* status) {
  return api({&H5E_SYM_g, &H5E_CANTGET_g, "unable to get information"}, [&] {
    const Place start(location);
    if (!follows && !SplitPath(name_from(path)).name.empty()) {
      const Link link = link_named(start.object(), path);
      if (link.kind != Link::Kind::hard) {
        return set_if_wanted(
            status, H5G_stat_t{.fileno = {start.file_number()},
                               .type = type_of(link),
                               .linklen = link.kind == Link::Kind::user_defined ? 0 : link_value(link).size()});
      }
    }
    const Place place = start.at(name_from(path));
    const H5O_info1_t info = object_info(place, H5O_INFO_BASIC | H5O_INFO_TIME | H5O_INFO_HDR);
    set_if_wanted(status,
                  H5G_stat_t{.fileno = {info.fileno},
                             .objno = {info.addr},
                             .nlink = info.rc,
                             .type = static_cast<H5G_obj_t>(info.type),
                             .mtime = info.ctime,
                             .ohdr = {info.hdr.space.total, info.hdr.space.free, info.hdr.nmesgs, info.hdr.nchunks}});
  });
}

ssize_t H5Gget_objname_by_idx(hid_t group, hsize_t step, char* name, size_t room) {
  return H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, step, name, room, H5P_DEFAULT);
}

H5G_obj_t H5Gget_objtype_by_idx(hid_t group, hsize_t step) {
  return api(inspect_object, [&] {
    const Place parent(group);
    const Link link = link_at(parent.object(), by_name, step);
    return link.kind == Link::Kind::hard ? static_cast<H5G_obj_t>(parent.at(link.name).object().kind()) : type_of(link);
  });
}

herr_t H5Giterate(hid_t location, const char* path, int* step, H5G_iterate_t visit, void* context) {
  return api(iterate, [&] {
    require(visit != nullptr && (step == nullptr || *step >= 0), "there is no visitor, or the index is negative");
    const Place group(location, path);
    const LentId lent(group.open_as(ObjectKind::group));
    hsize_t next = step != nullptr ? static_cast<hsize_t>(*step) : 0;
    const herr_t result = iterate_links(group.object(), by_name, &next,
                                        [&](const Link& link) { return visit(lent, link.name.c_str(), context); });
    set_if_wanted(step, next);
    return result;
  });
}

herr_t H5Glink2(hid_t target_location, const char* target, H5G_link_t type, hid_t location, const char* path) {
  if (type == H5L_TYPE_HARD) return H5Lcreate_hard(target_location, target, location, path, H5P_DEFAULT, H5P_DEFAULT);
  return H5Lcreate_soft(target, location == H5L_SAME_LOC ? target_location : location, path, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Gmove2(hid_t from_location, const char* from, hid_t to_location, const char* to) {
  return H5Lmove(from_location, from, to_location, to, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Gunlink(hid_t location, const char* path) { return H5Ldelete(location, path, H5P_DEFAULT); }

herr_t H5Gget_linkval(hid_t location, const char* path, size_t room, char* value) {
  return H5Lget_val(location, path, value, room, H5P_DEFAULT);
}

herr_t H5Gset_comment(hid_t location, const char* path, const char* comment) {
  return H5Oset_comment_by_name(location, path, comment, H5P_DEFAULT);
}

int H5Gget_comment(hid_t location, const char* path, size_t room, char* comment) {
  return static_cast<int>(H5Oget_comment_by_name(location, path, comment, room, H5P_DEFAULT));
}

herr_t H5Gflush(hid_t group) { return H5Oflush(group); }

herr_t H5Grefresh(hid_t group) { return H5Orefresh(group); }

}  // extern "C"
}  // namespace pentad::hdf5
