/* H5 and H5I: the library as a whole, and IDs of any kind. */
#ifndef PENTAD_HDF5_LIBRARY_H
#define PENTAD_HDF5_LIBRARY_H

#include "base.h"

typedef enum H5I_type_t {
  H5I_UNINIT = -2,
  H5I_BADID,
  H5I_FILE = 1,
  H5I_GROUP,
  H5I_DATATYPE,
  H5I_DATASPACE,
  H5I_DATASET,
  H5I_MAP,
  H5I_ATTR,
  H5I_VFL,
  H5I_VOL,
  H5I_GENPROP_CLS,
  H5I_GENPROP_LST,
  H5I_ERROR_CLASS,
  H5I_ERROR_MSG,
  H5I_ERROR_STACK,
  H5I_SPACE_SEL_ITER,
  H5I_EVENTSET,
  H5I_NTYPES
} H5I_type_t;

PENTAD_BEGIN_C

herr_t H5open(void);
herr_t H5close(void);
herr_t H5dont_atexit(void);
herr_t H5garbage_collect(void);
herr_t H5set_free_list_limits(int regular_total, int regular_each, int array_total, int array_each, int block_total,
                              int block_each);
herr_t H5get_libversion(unsigned* major, unsigned* minor, unsigned* release);
herr_t H5check_version(unsigned major, unsigned minor, unsigned release);
herr_t H5is_library_threadsafe(bool* is_threadsafe);
void* H5allocate_memory(size_t size, bool zeroed);
void* H5resize_memory(void* memory, size_t size);
herr_t H5free_memory(void* memory);
H5I_type_t H5Iget_type(hid_t id);
htri_t H5Iis_valid(hid_t id);
int H5Iget_ref(hid_t id);
int H5Iinc_ref(hid_t id);
int H5Idec_ref(hid_t id);
hid_t H5Iget_file_id(hid_t id);
ssize_t H5Iget_name(hid_t id, char* name, size_t room);

PENTAD_END_C

#endif
