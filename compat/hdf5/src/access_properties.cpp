// The properties with which files, links and datasets are reached, and data is moved.

#include "lists.hpp"

namespace pentad::hdf5 {
namespace {

void report(const ChunkCache& cache, size_t* slots, size_t* size, double* preemption) {
  set_if_wanted(slots, cache.slots);
  set_if_wanted(size, cache.size);
  set_if_wanted(preemption, cache.preemption);
}

}  // namespace

ChunkCache ChunkCache::over(const ChunkCache& defaults) const {
  return {slots == H5D_CHUNK_CACHE_NSLOTS_DEFAULT ? defaults.slots : slots,
          size == H5D_CHUNK_CACHE_NBYTES_DEFAULT ? defaults.size : size,
          preemption < 0 ? defaults.preemption : preemption};
}

H5AC_cache_config_t default_metadata_cache() {
  constexpr std::size_t mebibyte = 1 << 20;
  static constexpr H5AC_cache_config_t settings{.version = H5AC__CURR_CACHE_CONFIG_VERSION,
                                                .evictions_enabled = true,
                                                .set_initial_size = true,
                                                .initial_size = 2 * mebibyte,
                                                .min_clean_fraction = 0.01,
                                                .max_size = 32 * mebibyte,
                                                .min_size = mebibyte,
                                                .epoch_length = 50000,
                                                .incr_mode = H5C_incr__threshold,
                                                .lower_hr_threshold = 0.9,
                                                .increment = 2,
                                                .apply_max_increment = true,
                                                .max_increment = 4 * mebibyte,
                                                .flash_incr_mode = H5C_flash_incr__add_space,
                                                .flash_multiple = 1,
                                                .flash_threshold = 0.25,
                                                .decr_mode = H5C_decr__age_out_with_threshold,
                                                .upper_hr_threshold = 0.999,
                                                .decrement = 0.9,
                                                .apply_max_decrement = true,
                                                .max_decrement = mebibyte,
                                                .epochs_before_eviction = 3,
                                                .apply_empty_reserve = true,
                                                .empty_reserve = 0.1,
                                                .dirty_bytes_threshold = mebibyte / 4,
                                                .metadata_write_strategy = 1};
  return settings;
}

extern "C" {

herr_t H5Pset_cache(hid_t list, int /*metadata_entries*/, size_t slots, size_t size, double preemption) {
  return api([&] {
    require(preemption >= 0 && preemption <= 1, "the preemption must be from 0 to 1");
    list_of<FileAccessList>(list)->chunk_cache = {slots, size, preemption};
  });
}
herr_t H5Pget_cache(hid_t list, int* metadata_entries, size_t* slots, size_t* size, double* preemption) {
  return api([&] {
    set_if_wanted(metadata_entries, 0);
    report(list_or_default<FileAccessList>(list)->chunk_cache, slots, size, preemption);
  });
}

herr_t H5Pset_chunk_cache(hid_t list, size_t slots, size_t size, double preemption) {
  return api([&] {
    require(preemption <= 1, "the preemption must be from 0 to 1");
    list_of<DatasetAccessList>(list)->chunk_cache = {slots, size, preemption};
  });
}
herr_t H5Pget_chunk_cache(hid_t list, size_t* slots, size_t* size, double* preemption) {
  return api([&] {
    report(list_or_default<DatasetAccessList>(list)->chunk_cache.over(default_chunk_cache()), slots, size, preemption);
  });
}

herr_t H5Pset_libver_bounds(hid_t list, H5F_libver_t oldest, H5F_libver_t newest) {
  return api([&] {
    require(
        oldest >= H5F_LIBVER_EARLIEST && oldest <= newest && newest >= H5F_LIBVER_V18 && newest <= abi.latest_format,
        "the bounds on the format are not valid");
    list_of<FileAccessList>(list)->formats = {oldest, newest};
  });
}
herr_t H5Pget_libver_bounds(hid_t list, H5F_libver_t* oldest, H5F_libver_t* newest) {
  return get_property(list, &FileAccessList::formats, oldest, newest);
}

herr_t H5Pset_alignment(hid_t list, hsize_t threshold, hsize_t alignment) {
  return api([&] {
    require(alignment > 0, "the alignment must be positive");
    list_of<FileAccessList>(list)->alignment = {threshold, alignment};
  });
}
herr_t H5Pget_alignment(hid_t list, hsize_t* threshold, hsize_t* alignment) {
  return get_property(list, &FileAccessList::alignment, threshold, alignment);
}

herr_t H5Pset_fclose_degree(hid_t list, H5F_close_degree_t degree) {
  return set_property(list, &FileAccessList::close_degree, degree);
}
herr_t H5Pget_fclose_degree(hid_t list, H5F_close_degree_t* degree) {
  return get_property(list, &FileAccessList::close_degree, degree);
}

herr_t H5Pset_file_locking(hid_t list, bool locks, bool tolerates_no_locks) {
  return set_property(list, &FileAccessList::locking, {locks, tolerates_no_locks});
}
herr_t H5Pget_file_locking(hid_t list, bool* locks, bool* tolerates_no_locks) {
  return get_property(list, &FileAccessList::locking, locks, tolerates_no_locks);
}

herr_t H5Pset_meta_block_size(hid_t list, hsize_t size) {
  return set_property(list, &FileAccessList::metadata_block_size, size);
}
herr_t H5Pget_meta_block_size(hid_t list, hsize_t* size) {
  return get_property(list, &FileAccessList::metadata_block_size, size);
}

herr_t H5Pset_small_data_block_size(hid_t list, hsize_t size) {
  return set_property(list, &FileAccessList::small_data_block_size, size);
}
herr_t H5Pget_small_data_block_size(hid_t list, hsize_t* size) {
  return get_property(list, &FileAccessList::small_data_block_size, size);
}

herr_t H5Pset_sieve_buf_size(hid_t list, size_t size) { return set_property(list, &FileAccessList::sieve_size, size); }
herr_t H5Pget_sieve_buf_size(hid_t list, size_t* size) { return get_property(list, &FileAccessList::sieve_size, size); }

herr_t H5Pset_elink_file_cache_size(hid_t list, unsigned size) {
  return set_property(list, &FileAccessList::linked_file_cache_size, size);
}
herr_t H5Pget_elink_file_cache_size(hid_t list, unsigned* size) {
  return get_property(list, &FileAccessList::linked_file_cache_size, size);
}

herr_t H5Pset_gc_references(hid_t list, unsigned collects) {
  return set_property(list, &FileAccessList::collects_references, collects);
}
herr_t H5Pget_gc_references(hid_t list, unsigned* collects) {
  return get_property(list, &FileAccessList::collects_references, collects);
}

herr_t H5Pset_metadata_read_attempts(hid_t list, unsigned attempts) {
  return set_property(list, &FileAccessList::read_attempts, attempts);
}
herr_t H5Pget_metadata_read_attempts(hid_t list, unsigned* attempts) {
  return get_property(list, &FileAccessList::read_attempts, attempts);
}

herr_t H5Pset_evict_on_close(hid_t list, bool evicts) {
  return set_property(list, &FileAccessList::evicts_on_close, evicts);
}
herr_t H5Pget_evict_on_close(hid_t list, bool* evicts) {
  return get_property(list, &FileAccessList::evicts_on_close, evicts);
}

herr_t H5Pset_mdc_config(hid_t list, H5AC_cache_config_t* settings) {
  return api([&] { list_of<FileAccessList>(list)->metadata_cache = {given(settings)}; });
}
herr_t H5Pget_mdc_config(hid_t list, H5AC_cache_config_t* settings) {
  return api([&] { given(settings) = list_or_default<FileAccessList>(list)->metadata_cache.value; });
}

herr_t H5Pset_page_buffer_size(hid_t list, size_t size, unsigned metadata_percent, unsigned data_percent) {
  return api([&] {
    require(metadata_percent <= 100 && data_percent <= 100 - metadata_percent, "the shares add up to more than 100");
    const auto access = list_of<FileAccessList>(list);
    access->page_buffer_size = size;
    access->page_buffer_shares = {metadata_percent, data_percent};
  });
}
herr_t H5Pget_page_buffer_size(hid_t list, size_t* size, unsigned* metadata_percent, unsigned* data_percent) {
  if (get_property(list, &FileAccessList::page_buffer_size, size) < 0) return -1;
  return get_property(list, &FileAccessList::page_buffer_shares, metadata_percent, data_percent);
}

herr_t H5Pset_core_write_tracking(hid_t list, bool tracks, size_t page_size) {
  if (set_property(list, &FileAccessList::tracks_core_writes, tracks) < 0) return -1;
  return set_property(list, &FileAccessList::core_page_size, page_size);
}
herr_t H5Pget_core_write_tracking(hid_t list, bool* tracks, size_t* page_size) {
  if (get_property(list, &FileAccessList::tracks_core_writes, tracks) < 0) return -1;
  return get_property(list, &FileAccessList::core_page_size, page_size);
}

herr_t H5Pset_nlinks(hid_t list, size_t count) { return set_property(list, &LinkAccessList::most_links, count); }
herr_t H5Pget_nlinks(hid_t list, size_t* count) { return get_property(list, &LinkAccessList::most_links, count); }

herr_t H5Pset_elink_acc_flags(hid_t list, unsigned flags) {
  return set_property(list, &LinkAccessList::external_link_flags, flags);
}
herr_t H5Pget_elink_acc_flags(hid_t list, unsigned* flags) {
  return get_property(list, &LinkAccessList::external_link_flags, flags);
}

herr_t H5Pset_elink_prefix(hid_t list, const char* prefix) {
  return set_property(list, &LinkAccessList::external_link_prefix, prefix != nullptr ? prefix : "");
}
ssize_t H5Pget_elink_prefix(hid_t list, char* prefix, size_t room) {
  return api([&] { return copy_text(list_or_default<LinkAccessList>(list)->external_link_prefix, prefix, room); });
}

herr_t H5Pset_elink_fapl(hid_t list, hid_t file_access) {
  return api([&] {
    list_of<LinkAccessList>(list)->external_link_access =
        std::make_shared<FileAccessList>(*list_or_default<FileAccessList>(file_access));
  });
}
hid_t H5Pget_elink_fapl(hid_t list) {
  return api([&] {
    const auto access = list_or_default<LinkAccessList>(list)->external_link_access;
    return access ? add_list(*access) : H5P_DEFAULT;
  });
}

herr_t H5Pset_efile_prefix(hid_t list, const char* prefix) {
  return set_property(list, &DatasetAccessList::external_prefix, prefix != nullptr ? prefix : "");
}
ssize_t H5Pget_efile_prefix(hid_t list, char* prefix, size_t room) {
  return api([&] { return copy_text(list_or_default<DatasetAccessList>(list)->external_prefix, prefix, room); });
}

herr_t H5Pset_virtual_prefix(hid_t list, const char* prefix) {
  return set_property(list, &DatasetAccessList::virtual_prefix, prefix != nullptr ? prefix : "");
}
ssize_t H5Pget_virtual_prefix(hid_t list, char* prefix, size_t room) {
  return api([&] { return copy_text(list_or_default<DatasetAccessList>(list)->virtual_prefix, prefix, room); });
}

herr_t H5Pset_virtual_view(hid_t list, H5D_vds_view_t view) {
  return set_property(list, &DatasetAccessList::virtual_view, view);
}
herr_t H5Pget_virtual_view(hid_t list, H5D_vds_view_t* view) {
  return get_property(list, &DatasetAccessList::virtual_view, view);
}

herr_t H5Pset_virtual_printf_gap(hid_t list, hsize_t gap) {
  return set_property(list, &DatasetAccessList::virtual_gap, gap);
}
herr_t H5Pget_virtual_printf_gap(hid_t list, hsize_t* gap) {
  return get_property(list, &DatasetAccessList::virtual_gap, gap);
}

herr_t H5Pset_hyper_vector_size(hid_t list, size_t size) {
  return set_property(list, &TransferList::vector_size, size);
}
herr_t H5Pget_hyper_vector_size(hid_t list, size_t* size) {
  return get_property(list, &TransferList::vector_size, size);
}

herr_t H5Pset_edc_check(hid_t list, H5Z_EDC_t checks) {
  return set_property(list, &TransferList::checks_errors, checks);
}
H5Z_EDC_t H5Pget_edc_check(hid_t list) {
  return api([&] { return list_or_default<TransferList>(list)->checks_errors; });
}

herr_t H5Pset_preserve(hid_t list, bool preserves) { return set_property(list, &TransferList::preserves, preserves); }
int H5Pget_preserve(hid_t list) {
  return api([&] { return list_or_default<TransferList>(list)->preserves; });
}

herr_t H5Pset_btree_ratios(hid_t list, double left, double middle, double right) {
  return set_property(list, &TransferList::split_ratios, {left, middle, right});
}
herr_t H5Pget_btree_ratios(hid_t list, double* left, double* middle, double* right) {
  return api([&] {
    const std::array ratios = list_or_default<TransferList>(list)->split_ratios;
    set_if_wanted(left, ratios[0]);
    set_if_wanted(middle, ratios[1]);
    set_if_wanted(right, ratios[2]);
  });
}

herr_t H5Pset_buffer(hid_t list, size_t size, void* conversion, void* background) {
  if (set_property(list, &TransferList::buffer_size, size) < 0) return -1;
  return set_property(list, &TransferList::buffers, {conversion, background});
}
size_t H5Pget_buffer(hid_t list, void** conversion, void** background) {
  size_t size = 0;
  if (get_property(list, &TransferList::buffers, conversion, background) == 0)
    get_property(list, &TransferList::buffer_size, &size);
  return size;
}

herr_t H5Pset_vlen_mem_manager(hid_t list, H5MM_allocate_t allocate, void* allocate_context, H5MM_free_t release,
                               void* release_context) {
  return set_property(list, &TransferList::allocator, {allocate, allocate_context, release, release_context});
}
herr_t H5Pget_vlen_mem_manager(hid_t list, H5MM_allocate_t* allocate, void** allocate_context, H5MM_free_t* release,
                               void** release_context) {
  return api([&] {
    const CAllocator allocator = list_or_default<TransferList>(list)->allocator;
    set_if_wanted(allocate, allocator.allocate);
    set_if_wanted(allocate_context, allocator.allocate_context);
    set_if_wanted(release, allocator.free);
    set_if_wanted(release_context, allocator.free_context);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
