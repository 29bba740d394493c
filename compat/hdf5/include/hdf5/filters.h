/* H5Z and H5PL: filters, and the plugins that bring more of them. */
#ifndef PENTAD_HDF5_FILTERS_H
#define PENTAD_HDF5_FILTERS_H

#include "base.h"

typedef int H5Z_filter_t;

#define H5Z_FILTER_ERROR (-1)
#define H5Z_FILTER_NONE 0
#define H5Z_FILTER_ALL 0
#define H5Z_FILTER_DEFLATE 1
#define H5Z_FILTER_SHUFFLE 2
#define H5Z_FILTER_FLETCHER32 3
#define H5Z_FILTER_SZIP 4
#define H5Z_FILTER_NBIT 5
#define H5Z_FILTER_SCALEOFFSET 6
#define H5Z_FILTER_RESERVED 256
#define H5Z_FILTER_MAX 65535
#define H5Z_MAX_NFILTERS 32

#define H5Z_FLAG_MANDATORY 0x000
#define H5Z_FLAG_OPTIONAL 0x001
/* Tells a filter to decode. */
#define H5Z_FLAG_REVERSE 0x100
#define H5Z_FILTER_CONFIG_ENCODE_ENABLED 0x1
#define H5Z_FILTER_CONFIG_DECODE_ENABLED 0x2

#define H5_SZIP_ALLOW_K13_OPTION_MASK 1
#define H5_SZIP_CHIP_OPTION_MASK 2
#define H5_SZIP_EC_OPTION_MASK 4
#define H5_SZIP_NN_OPTION_MASK 32
#define H5_SZIP_MAX_PIXELS_PER_BLOCK 32
#define H5Z_SO_INT_MINBITS_DEFAULT 0

typedef enum H5Z_SO_scale_type_t { H5Z_SO_FLOAT_DSCALE, H5Z_SO_FLOAT_ESCALE, H5Z_SO_INT } H5Z_SO_scale_type_t;
typedef enum H5Z_EDC_t { H5Z_ERROR_EDC = -1, H5Z_DISABLE_EDC, H5Z_ENABLE_EDC, H5Z_NO_EDC } H5Z_EDC_t;

typedef htri_t (*H5Z_can_apply_func_t)(hid_t creation, hid_t type, hid_t chunk_space);
typedef herr_t (*H5Z_set_local_func_t)(hid_t creation, hid_t type, hid_t chunk_space);
/* Changes or replaces a chunk, which comes from `malloc`. Returns its new size, or zero to fail. */
typedef size_t (*H5Z_func_t)(unsigned flags, size_t parameter_count, const unsigned parameters[], size_t size,
                             size_t* capacity, void** chunk);

#define H5Z_CLASS_T_VERS 1
typedef struct H5Z_class2_t {
  int version;
  H5Z_filter_t id;
  unsigned encoder_present, decoder_present;
  const char* name;
  H5Z_can_apply_func_t can_apply;
  H5Z_set_local_func_t set_local;
  H5Z_func_t filter;
} H5Z_class2_t;
typedef struct H5Z_class1_t {
  H5Z_filter_t id;
  const char* name;
  H5Z_can_apply_func_t can_apply;
  H5Z_set_local_func_t set_local;
  H5Z_func_t filter;
} H5Z_class1_t;

typedef enum H5PL_type_t {
  H5PL_TYPE_ERROR = -1,
  H5PL_TYPE_FILTER,
  H5PL_TYPE_VOL,
  H5PL_TYPE_VFD,
  H5PL_TYPE_NONE
} H5PL_type_t;
#define H5PL_FILTER_PLUGIN 0x0001
#define H5PL_ALL_PLUGIN 0xffff

PENTAD_BEGIN_C

herr_t H5Zregister(const void* filter_class);
herr_t H5Zunregister(H5Z_filter_t id);
htri_t H5Zfilter_avail(H5Z_filter_t id);
herr_t H5Zget_filter_info(H5Z_filter_t id, unsigned* abilities);
herr_t H5PLset_loading_state(unsigned kinds);
herr_t H5PLget_loading_state(unsigned* kinds);
herr_t H5PLappend(const char* folder);
herr_t H5PLprepend(const char* folder);
herr_t H5PLinsert(const char* folder, unsigned index);
herr_t H5PLreplace(const char* folder, unsigned index);
herr_t H5PLremove(unsigned index);
ssize_t H5PLget(unsigned index, char* folder, size_t room);
herr_t H5PLsize(unsigned* count);

PENTAD_END_C

#endif
