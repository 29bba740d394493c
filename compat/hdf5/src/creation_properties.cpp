// The properties of new objects, groups, files and links.

#include <bit>

#include "lists.hpp"

namespace pentad::hdf5 {
namespace {

Phases checked_phases(unsigned most_compact, unsigned fewest_dense) {
  require(fewest_dense <= most_compact && most_compact <= 0xffff, "the limits must be in order, and below 65536");
  return {most_compact, fewest_dense};
}

unsigned checked_order(unsigned flags) {
  require(flags != H5P_CRT_ORDER_INDEXED, "an order cannot be indexed without being tracked");
  return flags;
}

}  // namespace

extern "C" {

herr_t H5Pset_attr_phase_change(hid_t list, unsigned most_compact, unsigned fewest_dense) {
  return api([&] { list_of<ObjectCreationList>(list)->attribute_phases = checked_phases(most_compact, fewest_dense); });
}
herr_t H5Pget_attr_phase_change(hid_t list, unsigned* most_compact, unsigned* fewest_dense) {
  return get_property(list, &ObjectCreationList::attribute_phases, most_compact, fewest_dense);
}

herr_t H5Pset_attr_creation_order(hid_t list, unsigned flags) {
  return api([&] { list_of<ObjectCreationList>(list)->attribute_order = checked_order(flags); });
}
herr_t H5Pget_attr_creation_order(hid_t list, unsigned* flags) {
  return get_property(list, &ObjectCreationList::attribute_order, flags);
}

herr_t H5Pset_obj_track_times(hid_t list, bool tracks) {
  return set_property(list, &ObjectCreationList::tracks_times, tracks);
}
herr_t H5Pget_obj_track_times(hid_t list, bool* tracks) {
  return api([&] { set_if_wanted(tracks, list_or_default<ObjectCreationList>(list)->tracks_times.value_or(false)); });
}

herr_t H5Pset_link_creation_order(hid_t list, unsigned flags) {
  return api([&] { list_of<GroupCreationList>(list)->link_order = checked_order(flags); });
}
herr_t H5Pget_link_creation_order(hid_t list, unsigned* flags) {
  return get_property(list, &GroupCreationList::link_order, flags);
}

herr_t H5Pset_link_phase_change(hid_t list, unsigned most_compact, unsigned fewest_dense) {
  return api([&] { list_of<GroupCreationList>(list)->link_phases = checked_phases(most_compact, fewest_dense); });
}
herr_t H5Pget_link_phase_change(hid_t list, unsigned* most_compact, unsigned* fewest_dense) {
  return get_property(list, &GroupCreationList::link_phases, most_compact, fewest_dense);
}

herr_t H5Pset_est_link_info(hid_t list, unsigned count, unsigned name_size) {
  return set_property(list, &GroupCreationList::expected_links, {count, name_size});
}
herr_t H5Pget_est_link_info(hid_t list, unsigned* count, unsigned* name_size) {
  return get_property(list, &GroupCreationList::expected_links, count, name_size);
}

herr_t H5Pset_local_heap_size_hint(hid_t list, size_t size) {
  return set_property(list, &GroupCreationList::local_heap_size, size);
}
herr_t H5Pget_local_heap_size_hint(hid_t list, size_t* size) {
  return get_property(list, &GroupCreationList::local_heap_size, size);
}

herr_t H5Pset_userblock(hid_t list, hsize_t size) {
  return api([&] {
    require(size == 0 || (size >= 512 && std::has_single_bit(size)), "a user block must be a power of two from 512");
    list_of<FileCreationList>(list)->user_block = size;
  });
}
herr_t H5Pget_userblock(hid_t list, hsize_t* size) { return get_property(list, &FileCreationList::user_block, size); }

herr_t H5Pset_sizes(hid_t list, size_t address_width, size_t length_width) {
  return set_property(list, &FileCreationList::widths, {address_width, length_width});
}
herr_t H5Pget_sizes(hid_t list, size_t* address_width, size_t* length_width) {
  return get_property(list, &FileCreationList::widths, address_width, length_width);
}

herr_t H5Pset_sym_k(hid_t list, unsigned inner, unsigned leaf) {
  return set_property(list, &FileCreationList::group_ranks, {inner, leaf});
}
herr_t H5Pget_sym_k(hid_t list, unsigned* inner, unsigned* leaf) {
  return get_property(list, &FileCreationList::group_ranks, inner, leaf);
}

herr_t H5Pset_istore_k(hid_t list, unsigned rank) { return set_property(list, &FileCreationList::chunk_rank, rank); }
herr_t H5Pget_istore_k(hid_t list, unsigned* rank) { return get_property(list, &FileCreationList::chunk_rank, rank); }

herr_t H5Pset_file_space_page_size(hid_t list, hsize_t size) {
  return set_property(list, &FileCreationList::page_size, size);
}
herr_t H5Pget_file_space_page_size(hid_t list, hsize_t* size) {
  return get_property(list, &FileCreationList::page_size, size);
}

herr_t H5Pset_shared_mesg_phase_change(hid_t list, unsigned most_listed, unsigned fewest_in_tree) {
  return set_property(list, &FileCreationList::shared_phases, {most_listed, fewest_in_tree});
}
herr_t H5Pget_shared_mesg_phase_change(hid_t list, unsigned* most_listed, unsigned* fewest_in_tree) {
  return get_property(list, &FileCreationList::shared_phases, most_listed, fewest_in_tree);
}

herr_t H5Pset_file_space_strategy(hid_t list, H5F_fspace_strategy_t strategy, bool persists, hsize_t threshold) {
  return api([&] {
    require(strategy < H5F_FSPACE_STRATEGY_NTYPES, "there is no such strategy");
    const auto creation = list_of<FileCreationList>(list);
    creation->space_strategy = strategy;
    creation->persists_free_space = persists;
    creation->free_space_threshold = threshold;
  });
}
herr_t H5Pget_file_space_strategy(hid_t list, H5F_fspace_strategy_t* strategy, bool* persists, hsize_t* threshold) {
  return api([&] {
    const auto creation = list_or_default<FileCreationList>(list);
    set_if_wanted(strategy, creation->space_strategy);
    set_if_wanted(persists, creation->persists_free_space);
    set_if_wanted(threshold, creation->free_space_threshold);
  });
}

herr_t H5Pset_shared_mesg_nindexes(hid_t list, unsigned count) {
  return api([&] {
    require(count <= 8, "a file has at most 8 indexes of shared messages");
    list_of<FileCreationList>(list)->shared_indexes.resize(count, {0, 250});
  });
}
herr_t H5Pget_shared_mesg_nindexes(hid_t list, unsigned* count) {
  return api([&] { set_if_wanted(count, list_or_default<FileCreationList>(list)->shared_indexes.size()); });
}

herr_t H5Pset_shared_mesg_index(hid_t list, unsigned index, unsigned kinds, unsigned least_size) {
  return api([&] {
    const auto creation = list_of<FileCreationList>(list);
    require(index < creation->shared_indexes.size(), "there is no such index");
    creation->shared_indexes[index] = {kinds, least_size};
  });
}
herr_t H5Pget_shared_mesg_index(hid_t list, unsigned index, unsigned* kinds, unsigned* least_size) {
  return api([&] {
    const auto creation = list_or_default<FileCreationList>(list);
    require(index < creation->shared_indexes.size(), "there is no such index");
    set_if_wanted(kinds, creation->shared_indexes[index][0]);
    set_if_wanted(least_size, creation->shared_indexes[index][1]);
  });
}

herr_t H5Pget_version(hid_t list, unsigned* superblock, unsigned* free_list, unsigned* symbol_table,
                      unsigned* shared_header) {
  return api([&] {
    set_if_wanted(superblock, list_or_default<FileCreationList>(list)->superblock_version);
    for (unsigned* version : {free_list, symbol_table, shared_header}) set_if_wanted(version, 0);
  });
}

herr_t H5Pset_char_encoding(hid_t list, H5T_cset_t charset) {
  return set_property(list, &StringCreationList::charset, charset);
}
herr_t H5Pget_char_encoding(hid_t list, H5T_cset_t* charset) {
  return get_property(list, &StringCreationList::charset, charset);
}

herr_t H5Pset_create_intermediate_group(hid_t list, unsigned creates) {
  return set_property(list, &LinkCreationList::creates_groups, creates != 0);
}
herr_t H5Pget_create_intermediate_group(hid_t list, unsigned* creates) {
  return get_property(list, &LinkCreationList::creates_groups, creates);
}

herr_t H5Pset_copy_object(hid_t list, unsigned flags) { return set_property(list, &ObjectCopyList::flags, flags); }
herr_t H5Pget_copy_object(hid_t list, unsigned* flags) { return get_property(list, &ObjectCopyList::flags, flags); }

}  // extern "C"
}  // namespace pentad::hdf5
