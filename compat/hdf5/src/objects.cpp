#include <charconv>

#include "api/handles.hpp"
#include "links.hpp"
#include "lists.hpp"
#include "objects/header_details.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task change_object{&H5E_OHDR_g, &H5E_CANTSET_g, "unable to change object"};

haddr_t address_of(const H5O_token_t& token) { return std::bit_cast<std::array<haddr_t, 2>>(token)[0]; }

Place place_at(hid_t location, const char* group, const Ordering& ordering, hsize_t step, hid_t access) {
  const Place parent(location, group, access);
  return parent.at(link_at(parent.object(), ordering, step).name);
}

template <class Info>
Info info_as(const Place& place, unsigned fields) {
  if constexpr (std::same_as<Info, H5O_info1_t>) {
    return object_info(place, fields);
  } else if constexpr (std::same_as<Info, H5O_info2_t>) {
    const H5O_info1_t info = object_info(place, fields & ~H5O_NATIVE_INFO_ALL);
    return {info.fileno, token_of(info.addr), info.type,  info.rc,       info.atime,
            info.mtime,  info.ctime,          info.btime, info.num_attrs};
  } else {
    const H5O_info1_t info = object_info(place, fields);
    return {info.hdr, info.meta_size};
  }
}

template <class Info>
herr_t info_by_name(hid_t location, const char* path, Info* info, unsigned fields, hid_t access,
                    const std::source_location& where = std::source_location::current()) {
  return api(inspect_object, [&] { given(info) = info_as<Info>({location, path, access}, fields); }, where);
}

template <class Info>
herr_t info_by_index(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                     Info* info, unsigned fields, hid_t access,
                     const std::source_location& where = std::source_location::current()) {
  return api(
      inspect_object,
      [&] { given(info) = info_as<Info>(place_at(location, group, {index, order}, step, access), fields); }, where);
}

template <class Info>
herr_t visit_objects(const Place& start, const Ordering& ordering,
                     herr_t (*visit)(hid_t, const char*, const Info*, void*), void* context, unsigned fields) {
  require(visit != nullptr, "there is no visitor");
  const LentId lent(start.open());
  const auto visit_one = [&](const char* path) {
    const auto info = info_as<Info>(start.at(path), fields);
    return visit(lent, path, &info, context);
  };
  if (const herr_t result = visitor_result(visit_one(".")); result != 0) return result;
  return visit_links(start.object(), ordering, [&](const std::string& path, const Link&, bool is_first) {
    return is_first ? visit_one(path.c_str()) : H5_ITER_CONT;
  });
}

H5O_hdr_info_t header_info(const HeaderSummary& summary) {
  const format::HeaderPrefix& prefix = summary.prefix;
  const hsize_t overhead = summary.messages * prefix.message_overhead();
  // A header that has changed may have outgrown the space that it had when it was last stored.
  const hsize_t total = std::max(summary.size, overhead + summary.message_bytes);
  return {.version = prefix.version,
          .nmesgs = static_cast<unsigned>(summary.messages),
          .nchunks = static_cast<unsigned>(summary.chunks),
          .flags = (prefix.tracks_attribute_order ? H5O_HDR_ATTR_CRT_ORDER_TRACKED : 0U) |
                   (prefix.indexes_attribute_order ? H5O_HDR_ATTR_CRT_ORDER_INDEXED : 0U) |
                   (prefix.times ? H5O_HDR_STORE_TIMES : 0U),
          .space = {total, overhead, summary.message_bytes, total - overhead - summary.message_bytes},
          .mesg = {summary.types_present, summary.types_shared}};
}

}  // namespace

H5O_info1_t object_info(const Place& place, unsigned fields) {
  const Object& object = place.object();
  H5O_info1_t info{.fileno = place.file_number(),
                   .addr = object.address(),
                   .type = static_cast<H5O_type_t>(object.kind()),
                   .rc = object.link_count()};
  Handles::call(object, [&] {
    if ((fields & H5O_INFO_NUM_ATTRS) != 0) info.num_attrs = Handles::object(object).attribute_count();
    if ((fields & (H5O_INFO_TIME | H5O_INFO_HDR)) == 0) return;
    const HeaderSummary summary = summarize_header(Handles::object(object));
    std::tie(info.atime, info.mtime, info.ctime, info.btime) = std::tuple_cat(summary.times);
    info.hdr = header_info(summary);
  });
  return info;
}

extern "C" {

hid_t H5Oopen(hid_t location, const char* path, hid_t access) {
  return api(open_object, [&] { return Place(location, path, access).open(); });
}

hid_t H5Oopen_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                     hid_t access) {
  return api(open_object, [&] { return place_at(location, group, {index, order}, step, access).open(); });
}

hid_t H5Oopen_by_addr(hid_t location, haddr_t address) {
  return api(open_object, [&] {
    const Place start(location);
    return Place(start, start.object().follow({.address = address})).open();
  });
}

hid_t H5Oopen_by_token(hid_t location, H5O_token_t token) { return H5Oopen_by_addr(location, address_of(token)); }

herr_t H5Oclose(hid_t object) {
  return api([&] {
    const H5I_type_t type = type_of_id(object);
    close_id(object, type == H5I_DATASET || type == H5I_DATATYPE ? type : H5I_GROUP);
  });
}

htri_t H5Oexists_by_name(hid_t location, const char* path, hid_t access) {
  return api(inspect_object, [&] { return Place(location, ".", access).find(name_from(path)).has_value(); });
}

herr_t H5Oget_info1(hid_t object, H5O_info1_t* info) {
  return info_by_name(object, ".", info, H5O_INFO_ALL, H5P_DEFAULT);
}

herr_t H5Oget_info_by_name1(hid_t location, const char* path, H5O_info1_t* info, hid_t access) {
  return info_by_name(location, path, info, H5O_INFO_ALL, access);
}

herr_t H5Oget_info_by_idx1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info1_t* info, hid_t access) {
  return info_by_index(location, group, index, order, step, info, H5O_INFO_ALL, access);
}

herr_t H5Oget_info2(hid_t object, H5O_info1_t* info, unsigned fields) {
  return info_by_name(object, ".", info, fields, H5P_DEFAULT);
}

herr_t H5Oget_info_by_name2(hid_t location, const char* path, H5O_info1_t* info, unsigned fields, hid_t access) {
  return info_by_name(location, path, info, fields, access);
}

herr_t H5Oget_info_by_idx2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info1_t* info, unsigned fields, hid_t access) {
  return info_by_index(location, group, index, order, step, info, fields, access);
}

herr_t H5Oget_info3(hid_t object, H5O_info2_t* info, unsigned fields) {
  return info_by_name(object, ".", info, fields, H5P_DEFAULT);
}

herr_t H5Oget_info_by_name3(hid_t location, const char* path, H5O_info2_t* info, unsigned fields, hid_t access) {
  return info_by_name(location, path, info, fields, access);
}

herr_t H5Oget_info_by_idx3(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info2_t* info, unsigned fields, hid_t access) {
  return info_by_index(location, group, index, order, step, info, fields, access);
}

herr_t H5Oget_native_info(hid_t object, H5O_native_info_t* info, unsigned fields) {
  return info_by_name(object, ".", info, fields, H5P_DEFAULT);
}

herr_t H5Oget_native_info_by_name(hid_t location, const char* path, H5O_native_info_t* info, unsigned fields,
                                  hid_t access) {
  return info_by_name(location, path, info, fields, access);
}

herr_t H5Oget_native_info_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                                 hsize_t step, H5O_native_info_t* info, unsigned fields, hid_t access) {
  return info_by_index(location, group, index, order, step, info, fields, access);
}

herr_t H5Ovisit_by_name2(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate1_t visit, void* context, unsigned fields, hid_t access) {
  return api(iterate, [&] { return visit_objects({location, path, access}, {index, order}, visit, context, fields); });
}

herr_t H5Ovisit2(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t visit, void* context,
                 unsigned fields) {
  return H5Ovisit_by_name2(object, ".", index, order, visit, context, fields, H5P_DEFAULT);
}

herr_t H5Ovisit_by_name3(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate2_t visit, void* context, unsigned fields, hid_t access) {
  return api(iterate, [&] { return visit_objects({location, path, access}, {index, order}, visit, context, fields); });
}

herr_t H5Ovisit3(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate2_t visit, void* context,
                 unsigned fields) {
  return H5Ovisit_by_name3(object, ".", index, order, visit, context, fields, H5P_DEFAULT);
}

herr_t H5Ovisit_by_name1(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate1_t visit, void* context, hid_t access) {
  return H5Ovisit_by_name2(location, path, index, order, visit, context, H5O_INFO_ALL, access);
}

herr_t H5Ovisit1(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t visit, void* context) {
  return H5Ovisit2(object, index, order, visit, context, H5O_INFO_ALL);
}

herr_t H5Oset_comment_by_name(hid_t location, const char* path, const char* comment, hid_t access) {
  return api(change_object, [&] {
    const Place place(location, path, access);
    Handles::change(place.object(),
                    [&] { set_comment(Handles::object(place.object()), comment != nullptr ? comment : ""); });
  });
}

herr_t H5Oset_comment(hid_t object, const char* comment) {
  return H5Oset_comment_by_name(object, ".", comment, H5P_DEFAULT);
}

ssize_t H5Oget_comment_by_name(hid_t location, const char* path, char* comment, size_t room, hid_t access) {
  return api(inspect_object, [&] {
    return copy_text(comment_of(Handles::object(Place(location, path, access).object())), comment, room);
  });
}

ssize_t H5Oget_comment(hid_t object, char* comment, size_t room) {
  return H5Oget_comment_by_name(object, ".", comment, room, H5P_DEFAULT);
}

herr_t H5Oincr_refcount(hid_t object) {
  return api(change_object, [&] {
    const Place place(object);
    Handles::change(place.object(), [&] { Handles::object(place.object()).add_link(); });
  });
}

herr_t H5Odecr_refcount(hid_t object) {
  return api(change_object, [&] {
    const Place place(object);
    const Location& location = Handles::location(place.object());
    Handles::change(place.object(), [&] { location.access->file().drop_link(location.object); });
  });
}

herr_t H5Ocopy(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t copying,
               hid_t link_creation) {
  return api({&H5E_OHDR_g, &H5E_CANTCOPY_g, "unable to copy object"}, [&] {
    const unsigned flags = list_or_default<ObjectCopyList>(copying)->flags;
    const auto has = [&](unsigned flag) { return (flags & flag) != 0; };
    if (has(H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG))
      fail(Errc::unsupported, "Pentad does not merge named datatypes in a copy");
    const Place destination(to_location);
    check_link_creation(destination, name_from(to), link_creation);
    const CopyOptions options{.shallow = has(H5O_COPY_SHALLOW_HIERARCHY_FLAG),
                              .attributes = !has(H5O_COPY_WITHOUT_ATTR_FLAG),
                              .expand_soft_links = has(H5O_COPY_EXPAND_SOFT_LINK_FLAG),
                              .expand_external_links = has(H5O_COPY_EXPAND_EXT_LINK_FLAG),
                              .outside_references = has(H5O_COPY_EXPAND_REFERENCE_FLAG)
                                                        ? OutsideReferences::copy_targets
                                                        : OutsideReferences::null_between_files};
    destination.object().as_group().copy(Place(from_location, from).object(), to, options);
  });
}

herr_t H5Oflush(hid_t object) { return H5Fflush(object, H5F_SCOPE_LOCAL); }

herr_t H5Orefresh(hid_t object) {
  return api(inspect_object, [&] { Place(object).refresh(); });
}

herr_t H5Otoken_cmp(hid_t /*location*/, const H5O_token_t* a, const H5O_token_t* b, int* order) {
  return api([&] { given(order) = std::memcmp(&given(a), &given(b), sizeof *a); });
}

herr_t H5Otoken_to_str(hid_t /*location*/, const H5O_token_t* token, char** text) {
  return api([&] { given(text) = allocate_text(std::to_string(address_of(given(token)))); });
}

herr_t H5Otoken_from_str(hid_t /*location*/, const char* text, H5O_token_t* token) {
  return api([&] {
    const std::string_view digits = name_from(text);
    haddr_t address = 0;
    require(std::from_chars(digits.begin(), digits.end(), address).ec == std::errc(), "the text is not a token");
    given(token) = token_of(address);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
