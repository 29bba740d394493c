/* What differs between the two ABIs, and the numbered function that each plain name stands for. */
#ifndef PENTAD_HDF5_VERSIONS_H
#define PENTAD_HDF5_VERSIONS_H

#include "drivers.h"

/* 114 or 200. The CMake and pkg-config files set it. */
#ifndef PENTAD_HDF5_ABI
#define PENTAD_HDF5_ABI 200
#endif

#if PENTAD_HDF5_ABI == 114
#define H5_VERS_MAJOR 1
#define H5_VERS_MINOR 14
#define H5_VERS_RELEASE 6
#define H5F_LIBVER_LATEST H5F_LIBVER_V114

PENTAD_BEGIN_C
herr_t H5Dread_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes);
hid_t H5Tdecode(const void* bytes);
hid_t H5FDperform_init(H5FD_init_t initialize);
hid_t H5FD_core_init(void);
hid_t H5FD_direct_init(void);
hid_t H5FD_family_init(void);
hid_t H5FD_log_init(void);
hid_t H5FD_multi_init(void);
hid_t H5FD_ros3_init(void);
hid_t H5FD_sec2_init(void);
hid_t H5FD_stdio_init(void);
PENTAD_END_C

#define H5FD_CORE H5FD_core_init()
#define H5FD_DIRECT H5FD_direct_init()
#define H5FD_FAMILY H5FD_family_init()
#define H5FD_LOG H5FD_log_init()
#define H5FD_MULTI H5FD_multi_init()
#define H5FD_ROS3 H5FD_ros3_init()
#define H5FD_SEC2 H5FD_sec2_init()
#define H5FD_STDIO H5FD_stdio_init()
#else
#define H5_VERS_MAJOR 2
#define H5_VERS_MINOR 2
#define H5_VERS_RELEASE 0
#define H5F_LIBVER_LATEST H5F_LIBVER_V200
#define H5Dread_chunk H5Dread_chunk2
#define H5Tdecode H5Tdecode2
#define H5FD_CORE H5FD_CORE_id_g
#define H5FD_DIRECT H5FD_DIRECT_id_g
#define H5FD_FAMILY H5FD_FAMILY_id_g
#define H5FD_LOG H5FD_LOG_id_g
#define H5FD_MULTI H5FD_MULTI_id_g
#define H5FD_ROS3 H5FD_ROS3_id_g
#define H5FD_SEC2 H5FD_SEC2_id_g
#define H5FD_STDIO H5FD_STDIO_id_g
#endif

#define PENTAD_HDF5_NUMBER(major, minor, release) (1000000 * (major) + 1000 * (minor) + (release))
#define PENTAD_HDF5_THIS PENTAD_HDF5_NUMBER(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)
#define H5_VERSION_GE(major, minor, release) (PENTAD_HDF5_THIS >= PENTAD_HDF5_NUMBER(major, minor, release))
#define H5_VERSION_LE(major, minor, release) (PENTAD_HDF5_THIS <= PENTAD_HDF5_NUMBER(major, minor, release))
#define H5check() H5check_version(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)

#define H5_HAVE_FILTER_DEFLATE 1
#define H5_HAVE_FILTER_SZIP 1
#define H5_HAVE_THREADSAFE 1

#define H5Acreate H5Acreate2
#define H5Aiterate H5Aiterate2
#define H5A_operator_t H5A_operator2_t
#define H5Dcreate H5Dcreate2
#define H5Dopen H5Dopen2
#define H5Eclear H5Eclear2
#define H5Eget_auto H5Eget_auto2
#define H5Eprint H5Eprint2
#define H5Epush H5Epush2
#define H5Eset_auto H5Eset_auto2
#define H5Ewalk H5Ewalk2
#define H5E_auto_t H5E_auto2_t
#define H5E_error_t H5E_error2_t
#define H5E_walk_t H5E_walk2_t
#define H5Fget_info H5Fget_info2
#define H5F_info_t H5F_info2_t
#define H5Gcreate H5Gcreate2
#define H5Gopen H5Gopen2
#define H5Lget_info H5Lget_info2
#define H5Lget_info_by_idx H5Lget_info_by_idx2
#define H5Literate H5Literate2
#define H5Literate_by_name H5Literate_by_name2
#define H5Lvisit H5Lvisit2
#define H5Lvisit_by_name H5Lvisit_by_name2
#define H5L_info_t H5L_info2_t
#define H5L_iterate_t H5L_iterate2_t
#define H5Oget_info H5Oget_info3
#define H5Oget_info_by_idx H5Oget_info_by_idx3
#define H5Oget_info_by_name H5Oget_info_by_name3
#define H5Ovisit H5Ovisit3
#define H5Ovisit_by_name H5Ovisit_by_name3
#define H5O_info_t H5O_info2_t
#define H5O_iterate_t H5O_iterate2_t
#define H5Pget_filter H5Pget_filter2
#define H5Pget_filter_by_id H5Pget_filter_by_id2
#define H5Pinsert H5Pinsert2
#define H5Rdereference H5Rdereference2
#define H5Rget_obj_type H5Rget_obj_type2
#define H5Sencode H5Sencode2
#define H5Tarray_create H5Tarray_create2
#define H5Tcommit H5Tcommit2
#define H5Tget_array_dims H5Tget_array_dims2
#define H5Topen H5Topen2
#define H5Z_class_t H5Z_class2_t

#endif
