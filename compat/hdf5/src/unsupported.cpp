// Functions that clients import, and that fail with an error that says why. They look at no argument, so one signature
// serves them all. The headers leave them out, so that a program that needs one finds out when it is compiled.

#include "call.hpp"

#define REFUSE(function, feature) \
  extern "C" hid_t function() { return unsupported(feature); }

namespace pentad::hdf5 {

constexpr const char* mounts = "mounted files";
REFUSE(H5Fmount, mounts)
REFUSE(H5Funmount, mounts)

constexpr const char* family = "the family driver";
REFUSE(H5Pset_fapl_family, family)
REFUSE(H5Pget_fapl_family, family)
REFUSE(H5Pset_family_offset, family)
REFUSE(H5Pget_family_offset, family)

constexpr const char* multi = "the multi and split drivers";
REFUSE(H5Pset_fapl_multi, multi)
REFUSE(H5Pget_fapl_multi, multi)
REFUSE(H5Pset_fapl_split, multi)
REFUSE(H5Pset_multi_type, multi)
REFUSE(H5Pget_multi_type, multi)

constexpr const char* s3 = "the S3 driver";
REFUSE(H5Pset_fapl_ros3, s3)
REFUSE(H5Pget_fapl_ros3, s3)
REFUSE(H5Pset_fapl_ros3_token, s3)
REFUSE(H5Pget_fapl_ros3_token, s3)

constexpr const char* other_drivers = "the log, splitter, onion, HDFS and Windows drivers";
REFUSE(H5Pset_fapl_log, other_drivers)
REFUSE(H5Pset_fapl_splitter, other_drivers)
REFUSE(H5Pget_fapl_splitter, other_drivers)
REFUSE(H5Pset_fapl_onion, other_drivers)
REFUSE(H5Pset_fapl_hdfs, other_drivers)
REFUSE(H5Pget_fapl_hdfs, other_drivers)
REFUSE(H5Pset_fapl_windows, other_drivers)

constexpr const char* mpi = "MPI";
REFUSE(H5FD_mpio_init, mpi)
REFUSE(H5Fget_mpi_atomicity, mpi)
REFUSE(H5Fset_mpi_atomicity, mpi)
REFUSE(H5Pget_dxpl_mpio, mpi)
REFUSE(H5Pset_dxpl_mpio, mpi)
REFUSE(H5Pset_fapl_mpio, mpi)

constexpr const char* connectors = "VOL connectors";
REFUSE(H5Pset_vol, connectors)
REFUSE(H5Pget_vol_id, connectors)
REFUSE(H5Pget_vol_info, connectors)

constexpr const char* caches = "statistics, logs and images of libhdf5's caches";
REFUSE(H5Fget_page_buffering_stats, caches)
REFUSE(H5Freset_page_buffering_stats, caches)
REFUSE(H5Fget_mdc_image_info, caches)
REFUSE(H5Fget_mdc_logging_status, caches)
REFUSE(H5Fstart_mdc_logging, caches)
REFUSE(H5Fstop_mdc_logging, caches)
REFUSE(H5Fget_metadata_read_retry_info, caches)
REFUSE(H5Pset_mdc_image_config, caches)
REFUSE(H5Pget_mdc_image_config, caches)
REFUSE(H5Pset_mdc_log_options, caches)
REFUSE(H5Pget_mdc_log_options, caches)

constexpr const char* flushes = "control over when one object is flushed";
REFUSE(H5Odisable_mdc_flushes, flushes)
REFUSE(H5Oenable_mdc_flushes, flushes)
REFUSE(H5Oare_mdc_flushes_disabled, flushes)
REFUSE(H5Pset_append_flush, flushes)
REFUSE(H5Pget_append_flush, flushes)
REFUSE(H5Pset_object_flush_cb, flushes)
REFUSE(H5Pget_object_flush_cb, flushes)

constexpr const char* file_space = "managing an open file's space, format or linked files by hand";
REFUSE(H5Fget_free_sections, file_space)
REFUSE(H5Fincrement_filesize, file_space)
REFUSE(H5Fformat_convert, file_space)
REFUSE(H5Fset_libver_bounds, file_space)
REFUSE(H5Fset_dset_no_attrs_hint, file_space)
REFUSE(H5Fget_dset_no_attrs_hint, file_space)
REFUSE(H5Fclear_elink_file_cache, file_space)
REFUSE(H5Pset_file_space, file_space)
REFUSE(H5Pget_file_space, file_space)

constexpr const char* transforms = "data transforms";
REFUSE(H5Pset_data_transform, transforms)
REFUSE(H5Pget_data_transform, transforms)

constexpr const char* callbacks = "callbacks for failed filters, conversions and external links";
REFUSE(H5Pset_filter_callback, callbacks)
REFUSE(H5Pset_type_conv_cb, callbacks)
REFUSE(H5Pget_type_conv_cb, callbacks)
REFUSE(H5Pset_elink_cb, callbacks)
REFUSE(H5Pget_elink_cb, callbacks)

constexpr const char* merging = "merging named datatypes in a copy";
REFUSE(H5Padd_merge_committed_dtype_path, merging)
REFUSE(H5Pfree_merge_committed_dtype_paths, merging)
REFUSE(H5Pset_mcdt_search_cb, merging)
REFUSE(H5Pget_mcdt_search_cb, merging)

constexpr const char* own_classes = "classes of properties, or properties as bytes";
REFUSE(H5Pcreate_class, own_classes)
REFUSE(H5Pregister1, own_classes)
REFUSE(H5Pregister2, own_classes)
REFUSE(H5Punregister, own_classes)
REFUSE(H5Pcopy_prop, own_classes)
REFUSE(H5Pget_nprops, own_classes)
REFUSE(H5Piterate, own_classes)
REFUSE(H5Pencode1, own_classes)
REFUSE(H5Pencode2, own_classes)
REFUSE(H5Pdecode, own_classes)

constexpr const char* tables = "the table interface";
REFUSE(H5TBappend_records, tables)
REFUSE(H5TBget_field_info, tables)
REFUSE(H5TBget_table_info, tables)
REFUSE(H5TBmake_table, tables)
REFUSE(H5TBread_records, tables)
REFUSE(H5TBread_table, tables)
REFUSE(H5TBwrite_records, tables)

}  // namespace pentad::hdf5

#undef REFUSE
