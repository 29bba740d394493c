/* H5P: property lists, which carry the options of other calls. */
#ifndef PENTAD_HDF5_PROPERTIES_H
#define PENTAD_HDF5_PROPERTIES_H

#include "datasets.h"
#include "datatypes.h"
#include "drivers.h"
#include "filters.h"

#define H5P_CRT_ORDER_TRACKED 0x1
#define H5P_CRT_ORDER_INDEXED 0x2

typedef void* (*H5MM_allocate_t)(size_t size, void* context);
typedef void (*H5MM_free_t)(void* memory, void* context);

typedef herr_t (*H5P_prp_cb1_t)(const char* name, size_t size, void* value);
typedef herr_t (*H5P_prp_cb2_t)(hid_t list, const char* name, size_t size, void* value);
typedef int (*H5P_prp_compare_func_t)(const void* a, const void* b, size_t size);

PENTAD_BEGIN_C

herr_t H5Pset_cache(hid_t list, int metadata_entries, size_t slots, size_t size, double preemption);
herr_t H5Pget_cache(hid_t list, int* metadata_entries, size_t* slots, size_t* size, double* preemption);
herr_t H5Pset_chunk_cache(hid_t list, size_t slots, size_t size, double preemption);
herr_t H5Pget_chunk_cache(hid_t list, size_t* slots, size_t* size, double* preemption);
herr_t H5Pset_libver_bounds(hid_t list, H5F_libver_t oldest, H5F_libver_t newest);
herr_t H5Pget_libver_bounds(hid_t list, H5F_libver_t* oldest, H5F_libver_t* newest);
herr_t H5Pset_alignment(hid_t list, hsize_t threshold, hsize_t alignment);
herr_t H5Pget_alignment(hid_t list, hsize_t* threshold, hsize_t* alignment);
herr_t H5Pset_fclose_degree(hid_t list, H5F_close_degree_t degree);
herr_t H5Pget_fclose_degree(hid_t list, H5F_close_degree_t* degree);
herr_t H5Pset_file_locking(hid_t list, bool locks, bool tolerates_no_locks);
herr_t H5Pget_file_locking(hid_t list, bool* locks, bool* tolerates_no_locks);
herr_t H5Pset_meta_block_size(hid_t list, hsize_t size);
herr_t H5Pget_meta_block_size(hid_t list, hsize_t* size);
herr_t H5Pset_small_data_block_size(hid_t list, hsize_t size);
herr_t H5Pget_small_data_block_size(hid_t list, hsize_t* size);
herr_t H5Pset_sieve_buf_size(hid_t list, size_t size);
herr_t H5Pget_sieve_buf_size(hid_t list, size_t* size);
herr_t H5Pset_elink_file_cache_size(hid_t list, unsigned size);
herr_t H5Pget_elink_file_cache_size(hid_t list, unsigned* size);
herr_t H5Pset_gc_references(hid_t list, unsigned collects);
herr_t H5Pget_gc_references(hid_t list, unsigned* collects);
herr_t H5Pset_metadata_read_attempts(hid_t list, unsigned attempts);
herr_t H5Pget_metadata_read_attempts(hid_t list, unsigned* attempts);
herr_t H5Pset_evict_on_close(hid_t list, bool evicts);
herr_t H5Pget_evict_on_close(hid_t list, bool* evicts);
herr_t H5Pset_mdc_config(hid_t list, H5AC_cache_config_t* settings);
herr_t H5Pget_mdc_config(hid_t list, H5AC_cache_config_t* settings);
herr_t H5Pset_page_buffer_size(hid_t list, size_t size, unsigned metadata_percent, unsigned data_percent);
herr_t H5Pget_page_buffer_size(hid_t list, size_t* size, unsigned* metadata_percent, unsigned* data_percent);
herr_t H5Pset_core_write_tracking(hid_t list, bool tracks, size_t page_size);
herr_t H5Pget_core_write_tracking(hid_t list, bool* tracks, size_t* page_size);
herr_t H5Pset_nlinks(hid_t list, size_t count);
herr_t H5Pget_nlinks(hid_t list, size_t* count);
herr_t H5Pset_elink_acc_flags(hid_t list, unsigned flags);
herr_t H5Pget_elink_acc_flags(hid_t list, unsigned* flags);
herr_t H5Pset_elink_prefix(hid_t list, const char* prefix);
ssize_t H5Pget_elink_prefix(hid_t list, char* prefix, size_t room);
herr_t H5Pset_elink_fapl(hid_t list, hid_t file_access);
hid_t H5Pget_elink_fapl(hid_t list);
herr_t H5Pset_efile_prefix(hid_t list, const char* prefix);
ssize_t H5Pget_efile_prefix(hid_t list, char* prefix, size_t room);
herr_t H5Pset_virtual_prefix(hid_t list, const char* prefix);
ssize_t H5Pget_virtual_prefix(hid_t list, char* prefix, size_t room);
herr_t H5Pset_virtual_view(hid_t list, H5D_vds_view_t view);
herr_t H5Pget_virtual_view(hid_t list, H5D_vds_view_t* view);
herr_t H5Pset_virtual_printf_gap(hid_t list, hsize_t gap);
herr_t H5Pget_virtual_printf_gap(hid_t list, hsize_t* gap);
herr_t H5Pset_hyper_vector_size(hid_t list, size_t size);
herr_t H5Pget_hyper_vector_size(hid_t list, size_t* size);
herr_t H5Pset_edc_check(hid_t list, H5Z_EDC_t checks);
H5Z_EDC_t H5Pget_edc_check(hid_t list);
herr_t H5Pset_preserve(hid_t list, bool preserves);
int H5Pget_preserve(hid_t list);
herr_t H5Pset_btree_ratios(hid_t list, double left, double middle, double right);
herr_t H5Pget_btree_ratios(hid_t list, double* left, double* middle, double* right);
herr_t H5Pset_buffer(hid_t list, size_t size, void* conversion, void* background);
size_t H5Pget_buffer(hid_t list, void** conversion, void** background);
herr_t H5Pset_vlen_mem_manager(hid_t list, H5MM_allocate_t allocate, void* allocate_context, H5MM_free_t release,
                               void* release_context);
herr_t H5Pget_vlen_mem_manager(hid_t list, H5MM_allocate_t* allocate, void** allocate_context, H5MM_free_t* release,
                               void** release_context);

herr_t H5Pset_attr_phase_change(hid_t list, unsigned most_compact, unsigned fewest_dense);
herr_t H5Pget_attr_phase_change(hid_t list, unsigned* most_compact, unsigned* fewest_dense);
herr_t H5Pset_attr_creation_order(hid_t list, unsigned flags);
herr_t H5Pget_attr_creation_order(hid_t list, unsigned* flags);
herr_t H5Pset_obj_track_times(hid_t list, bool tracks);
herr_t H5Pget_obj_track_times(hid_t list, bool* tracks);
herr_t H5Pset_link_creation_order(hid_t list, unsigned flags);
herr_t H5Pget_link_creation_order(hid_t list, unsigned* flags);
herr_t H5Pset_link_phase_change(hid_t list, unsigned most_compact, unsigned fewest_dense);
herr_t H5Pget_link_phase_change(hid_t list, unsigned* most_compact, unsigned* fewest_dense);
herr_t H5Pset_est_link_info(hid_t list, unsigned count, unsigned name_size);
herr_t H5Pget_est_link_info(hid_t list, unsigned* count, unsigned* name_size);
herr_t H5Pset_local_heap_size_hint(hid_t list, size_t size);
herr_t H5Pget_local_heap_size_hint(hid_t list, size_t* size);
herr_t H5Pset_userblock(hid_t list, hsize_t size);
herr_t H5Pget_userblock(hid_t list, hsize_t* size);
herr_t H5Pset_sizes(hid_t list, size_t address_width, size_t length_width);
herr_t H5Pget_sizes(hid_t list, size_t* address_width, size_t* length_width);
herr_t H5Pset_sym_k(hid_t list, unsigned inner, unsigned leaf);
herr_t H5Pget_sym_k(hid_t list, unsigned* inner, unsigned* leaf);
herr_t H5Pset_istore_k(hid_t list, unsigned rank);
herr_t H5Pget_istore_k(hid_t list, unsigned* rank);
herr_t H5Pset_file_space_page_size(hid_t list, hsize_t size);
herr_t H5Pget_file_space_page_size(hid_t list, hsize_t* size);
herr_t H5Pset_shared_mesg_phase_change(hid_t list, unsigned most_listed, unsigned fewest_in_tree);
herr_t H5Pget_shared_mesg_phase_change(hid_t list, unsigned* most_listed, unsigned* fewest_in_tree);
herr_t H5Pset_file_space_strategy(hid_t list, H5F_fspace_strategy_t strategy, bool persists, hsize_t threshold);
herr_t H5Pget_file_space_strategy(hid_t list, H5F_fspace_strategy_t* strategy, bool* persists, hsize_t* threshold);
herr_t H5Pset_shared_mesg_nindexes(hid_t list, unsigned count);
herr_t H5Pget_shared_mesg_nindexes(hid_t list, unsigned* count);
herr_t H5Pset_shared_mesg_index(hid_t list, unsigned index, unsigned kinds, unsigned least_size);
herr_t H5Pget_shared_mesg_index(hid_t list, unsigned index, unsigned* kinds, unsigned* least_size);
herr_t H5Pget_version(hid_t list, unsigned* superblock, unsigned* free_list, unsigned* symbol_table,
                      unsigned* shared_header);
herr_t H5Pset_char_encoding(hid_t list, H5T_cset_t charset);
herr_t H5Pget_char_encoding(hid_t list, H5T_cset_t* charset);
herr_t H5Pset_create_intermediate_group(hid_t list, unsigned creates);
herr_t H5Pget_create_intermediate_group(hid_t list, unsigned* creates);
herr_t H5Pset_copy_object(hid_t list, unsigned flags);
herr_t H5Pget_copy_object(hid_t list, unsigned* flags);

herr_t H5Pset_layout(hid_t list, H5D_layout_t layout);
H5D_layout_t H5Pget_layout(hid_t list);
herr_t H5Pset_chunk(hid_t list, int rank, const hsize_t* shape);
int H5Pget_chunk(hid_t list, int room, hsize_t* shape);
herr_t H5Pset_chunk_opts(hid_t list, unsigned options);
herr_t H5Pget_chunk_opts(hid_t list, unsigned* options);
herr_t H5Pset_dset_no_attrs_hint(hid_t list, bool expects_none);
herr_t H5Pget_dset_no_attrs_hint(hid_t list, bool* expects_none);
herr_t H5Pset_fill_time(hid_t list, H5D_fill_time_t time);
herr_t H5Pget_fill_time(hid_t list, H5D_fill_time_t* time);
herr_t H5Pset_alloc_time(hid_t list, H5D_alloc_time_t time);
herr_t H5Pget_alloc_time(hid_t list, H5D_alloc_time_t* time);
herr_t H5Pset_fill_value(hid_t list, hid_t type, const void* value);
herr_t H5Pget_fill_value(hid_t list, hid_t type, void* value);
herr_t H5Pfill_value_defined(hid_t list, H5D_fill_value_t* status);
herr_t H5Pset_external(hid_t list, const char* file, off_t offset, hsize_t size);
int H5Pget_external_count(hid_t list);
herr_t H5Pget_external(hid_t list, unsigned index, size_t room, char* file, off_t* offset, hsize_t* size);
herr_t H5Pset_virtual(hid_t list, hid_t in_virtual, const char* file, const char* dataset, hid_t in_source);
herr_t H5Pget_virtual_count(hid_t list, size_t* count);
hid_t H5Pget_virtual_vspace(hid_t list, size_t index);
hid_t H5Pget_virtual_srcspace(hid_t list, size_t index);
ssize_t H5Pget_virtual_filename(hid_t list, size_t index, char* name, size_t room);
ssize_t H5Pget_virtual_dsetname(hid_t list, size_t index, char* name, size_t room);

herr_t H5Pset_driver(hid_t list, hid_t driver, const void* settings);
hid_t H5Pget_driver(hid_t list);
const void* H5Pget_driver_info(hid_t list);
herr_t H5Pset_fapl_sec2(hid_t list);
herr_t H5Pset_fapl_stdio(hid_t list);
herr_t H5Pset_fapl_direct(hid_t list, size_t alignment, size_t block_size, size_t buffer_size);
herr_t H5Pget_fapl_direct(hid_t list, size_t* alignment, size_t* block_size, size_t* buffer_size);
herr_t H5Pset_fapl_core(hid_t list, size_t increment, bool has_backing);
herr_t H5Pget_fapl_core(hid_t list, size_t* increment, bool* has_backing);

herr_t H5Pset_file_image(hid_t list, void* image, size_t size);
herr_t H5Pget_file_image(hid_t list, void** image, size_t* size);
herr_t H5Pset_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t* callbacks);
herr_t H5Pget_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t* callbacks);

herr_t H5Pset_filter(hid_t list, H5Z_filter_t id, unsigned flags, size_t count, const unsigned* parameters);
herr_t H5Pset_deflate(hid_t list, unsigned level);
herr_t H5Pset_shuffle(hid_t list);
herr_t H5Pset_fletcher32(hid_t list);
herr_t H5Pset_nbit(hid_t list);
herr_t H5Pset_szip(hid_t list, unsigned options, unsigned pixels_per_block);
herr_t H5Pset_scaleoffset(hid_t list, H5Z_SO_scale_type_t method, int factor);
herr_t H5Pmodify_filter(hid_t list, H5Z_filter_t id, unsigned flags, size_t count, const unsigned* parameters);
herr_t H5Premove_filter(hid_t list, H5Z_filter_t id);
int H5Pget_nfilters(hid_t list);
H5Z_filter_t H5Pget_filter2(hid_t list, unsigned index, unsigned* flags, size_t* count, unsigned* parameters,
                            size_t room, char* name, unsigned* abilities);
herr_t H5Pget_filter_by_id2(hid_t list, H5Z_filter_t id, unsigned* flags, size_t* count, unsigned* parameters,
                            size_t room, char* name, unsigned* abilities);
htri_t H5Pall_filters_avail(hid_t list);

hid_t H5Pcreate(hid_t list_class);
hid_t H5Pcopy(hid_t list);
herr_t H5Pclose(hid_t list);
htri_t H5Pequal(hid_t a, hid_t b);
hid_t H5Pget_class(hid_t list);
herr_t H5Pclose_class(hid_t list_class);
char* H5Pget_class_name(hid_t list_class);
hid_t H5Pget_class_parent(hid_t list_class);
htri_t H5Pisa_class(hid_t list, hid_t list_class);
herr_t H5Pinsert2(hid_t list, const char* name, size_t size, void* value, H5P_prp_cb2_t set, H5P_prp_cb2_t get,
                  H5P_prp_cb2_t remove, H5P_prp_cb1_t copy, H5P_prp_compare_func_t compare, H5P_prp_cb1_t close);
herr_t H5Pinsert1(hid_t list, const char* name, size_t size, void* value, H5P_prp_cb2_t set, H5P_prp_cb2_t get,
                  H5P_prp_cb2_t remove, H5P_prp_cb1_t copy, H5P_prp_cb1_t close);
htri_t H5Pexist(hid_t list, const char* name);
herr_t H5Pget_size(hid_t list, const char* name, size_t* size);
herr_t H5Pget(hid_t list, const char* name, void* value);
herr_t H5Pset(hid_t list, const char* name, const void* value);
herr_t H5Premove(hid_t list, const char* name);

PENTAD_END_C

#endif
