/* H5F: files. */
#ifndef PENTAD_HDF5_FILES_H
#define PENTAD_HDF5_FILES_H

#include "base.h"

#define H5F_ACC_RDONLY 0x00u
#define H5F_ACC_RDWR 0x01u
#define H5F_ACC_TRUNC 0x02u
#define H5F_ACC_EXCL 0x04u
#define H5F_ACC_CREAT 0x10u
#define H5F_ACC_SWMR_WRITE 0x20u
#define H5F_ACC_SWMR_READ 0x40u
#define H5F_ACC_DEFAULT 0xffffu

/* Kinds of open ID. With H5F_OBJ_LOCAL, only those that were opened through the given file ID count. */
#define H5F_OBJ_FILE 0x01u
#define H5F_OBJ_DATASET 0x02u
#define H5F_OBJ_GROUP 0x04u
#define H5F_OBJ_DATATYPE 0x08u
#define H5F_OBJ_ATTR 0x10u
#define H5F_OBJ_ALL 0x1fu
#define H5F_OBJ_LOCAL 0x20u
#define H5F_UNLIMITED HSIZE_UNDEF

typedef enum H5F_scope_t { H5F_SCOPE_LOCAL, H5F_SCOPE_GLOBAL } H5F_scope_t;
/* Whether closing a file that has open objects waits for them, fails or closes them. */
typedef enum H5F_close_degree_t {
  H5F_CLOSE_DEFAULT,
  H5F_CLOSE_WEAK,
  H5F_CLOSE_SEMI,
  H5F_CLOSE_STRONG
} H5F_close_degree_t;
typedef enum H5F_libver_t {
  H5F_LIBVER_ERROR = -1,
  H5F_LIBVER_EARLIEST,
  H5F_LIBVER_V18,
  H5F_LIBVER_V110,
  H5F_LIBVER_V112,
  H5F_LIBVER_V114,
  H5F_LIBVER_V200
} H5F_libver_t;
typedef enum H5F_mem_t {
  H5FD_MEM_NOLIST = -1,
  H5FD_MEM_DEFAULT,
  H5FD_MEM_SUPER,
  H5FD_MEM_BTREE,
  H5FD_MEM_DRAW,
  H5FD_MEM_GHEAP,
  H5FD_MEM_LHEAP,
  H5FD_MEM_OHDR,
  H5FD_MEM_NTYPES
} H5F_mem_t;
typedef enum H5F_fspace_strategy_t {
  H5F_FSPACE_STRATEGY_FSM_AGGR,
  H5F_FSPACE_STRATEGY_PAGE,
  H5F_FSPACE_STRATEGY_AGGR,
  H5F_FSPACE_STRATEGY_NONE,
  H5F_FSPACE_STRATEGY_NTYPES
} H5F_fspace_strategy_t;

typedef struct H5F_info2_t {
  struct {
    unsigned version;
    hsize_t super_size, super_ext_size;
  } super;
  struct {
    unsigned version;
    hsize_t meta_size, tot_space;
  } free;
  struct {
    unsigned version;
    hsize_t hdr_size;
    H5_ih_info_t msgs_info;
  } sohm;
} H5F_info2_t;

/* The settings of libhdf5's metadata cache. */
#define H5AC__CURR_CACHE_CONFIG_VERSION 1
enum H5C_cache_incr_mode { H5C_incr__off, H5C_incr__threshold };
enum H5C_cache_flash_incr_mode { H5C_flash_incr__off, H5C_flash_incr__add_space };
enum H5C_cache_decr_mode { H5C_decr__off, H5C_decr__threshold, H5C_decr__age_out, H5C_decr__age_out_with_threshold };
typedef struct H5AC_cache_config_t {
  int version;
  bool rpt_fcn_enabled, open_trace_file, close_trace_file;
  char trace_file_name[1025];
  bool evictions_enabled, set_initial_size;
  size_t initial_size;
  double min_clean_fraction;
  size_t max_size, min_size;
  long epoch_length;
  enum H5C_cache_incr_mode incr_mode;
  double lower_hr_threshold, increment;
  bool apply_max_increment;
  size_t max_increment;
  enum H5C_cache_flash_incr_mode flash_incr_mode;
  double flash_multiple, flash_threshold;
  enum H5C_cache_decr_mode decr_mode;
  double upper_hr_threshold, decrement;
  bool apply_max_decrement;
  size_t max_decrement;
  int epochs_before_eviction;
  bool apply_empty_reserve;
  double empty_reserve;
  size_t dirty_bytes_threshold;
  int metadata_write_strategy;
} H5AC_cache_config_t;

PENTAD_BEGIN_C

ssize_t H5Fget_obj_count(hid_t file, unsigned kinds);
ssize_t H5Fget_obj_ids(hid_t file, unsigned kinds, size_t room, hid_t* ids);
ssize_t H5Fget_name(hid_t object, char* name, size_t room);
herr_t H5Fget_intent(hid_t file, unsigned* flags);
herr_t H5Fget_fileno(hid_t file, unsigned long* number);
hid_t H5Fget_access_plist(hid_t file);
hid_t H5Fget_create_plist(hid_t file);
herr_t H5Fget_eoa(hid_t file, haddr_t* end);
herr_t H5Fget_filesize(hid_t file, hsize_t* size);
hssize_t H5Fget_freespace(hid_t file);
herr_t H5Fget_info2(hid_t object, H5F_info2_t* info);
ssize_t H5Fget_file_image(hid_t file, void* image, size_t room);
herr_t H5Fget_vfd_handle(hid_t file, hid_t access, void** handle);
herr_t H5Fget_mdc_hit_rate(hid_t file, double* rate);
herr_t H5Freset_mdc_hit_rate_stats(hid_t file);
herr_t H5Fget_mdc_size(hid_t file, size_t* most, size_t* least_clean, size_t* size, int* entries);
herr_t H5Fget_mdc_config(hid_t file, H5AC_cache_config_t* settings);
herr_t H5Fset_mdc_config(hid_t file, const H5AC_cache_config_t* settings);

hid_t H5Fcreate(const char* name, unsigned flags, hid_t creation, hid_t access);
hid_t H5Fopen(const char* name, unsigned flags, hid_t access);
hid_t H5Freopen(hid_t file);
herr_t H5Fstart_swmr_write(hid_t file);
herr_t H5Fflush(hid_t object, H5F_scope_t scope);
herr_t H5Fclose(hid_t file);
htri_t H5Fis_accessible(const char* name, hid_t access);
htri_t H5Fis_hdf5(const char* name);
herr_t H5Fdelete(const char* name, hid_t access);

PENTAD_END_C

#endif
