/* H5T: the types of elements, and conversions between them. */
#ifndef PENTAD_HDF5_DATATYPES_H
#define PENTAD_HDF5_DATATYPES_H

#include "base.h"

#define HOFFSET(type, member) offsetof(type, member)
/* As the size of a string: a `char*`. */
#define H5T_VARIABLE SIZE_MAX
#define H5T_OPAQUE_TAG_MAX 256

typedef enum H5T_class_t {
  H5T_NO_CLASS = -1,
  H5T_INTEGER,
  H5T_FLOAT,
  H5T_TIME,
  H5T_STRING,
  H5T_BITFIELD,
  H5T_OPAQUE,
  H5T_COMPOUND,
  H5T_REFERENCE,
  H5T_ENUM,
  H5T_VLEN,
  H5T_ARRAY,
  H5T_COMPLEX,
  H5T_NCLASSES
} H5T_class_t;
typedef enum H5T_order_t {
  H5T_ORDER_ERROR = -1,
  H5T_ORDER_LE,
  H5T_ORDER_BE,
  H5T_ORDER_VAX,
  H5T_ORDER_MIXED,
  H5T_ORDER_NONE
} H5T_order_t;
typedef enum H5T_sign_t { H5T_SGN_ERROR = -1, H5T_SGN_NONE, H5T_SGN_2, H5T_NSGN } H5T_sign_t;
typedef enum H5T_norm_t { H5T_NORM_ERROR = -1, H5T_NORM_IMPLIED, H5T_NORM_MSBSET, H5T_NORM_NONE } H5T_norm_t;
typedef enum H5T_str_t { H5T_STR_ERROR = -1, H5T_STR_NULLTERM, H5T_STR_NULLPAD, H5T_STR_SPACEPAD } H5T_str_t;
typedef enum H5T_pad_t { H5T_PAD_ERROR = -1, H5T_PAD_ZERO, H5T_PAD_ONE, H5T_PAD_BACKGROUND, H5T_NPAD } H5T_pad_t;
typedef enum H5T_direction_t { H5T_DIR_DEFAULT, H5T_DIR_ASCEND, H5T_DIR_DESCEND } H5T_direction_t;

/* A variable-length sequence in memory. */
typedef struct hvl_t {
  size_t len;
  void* p;
} hvl_t;

typedef enum H5T_cmd_t { H5T_CONV_INIT, H5T_CONV_CONV, H5T_CONV_FREE } H5T_cmd_t;
typedef enum H5T_bkg_t { H5T_BKG_NO, H5T_BKG_TEMP, H5T_BKG_YES } H5T_bkg_t;
/* A hard conversion serves two types, and a soft one any types of their classes that it accepts. */
typedef enum H5T_pers_t { H5T_PERS_DONTCARE = -1, H5T_PERS_HARD, H5T_PERS_SOFT } H5T_pers_t;
typedef struct H5T_cdata_t {
  H5T_cmd_t command;
  H5T_bkg_t need_bkg;
  bool recalc;
  void* priv;
} H5T_cdata_t;
typedef herr_t (*H5T_conv_t)(hid_t from, hid_t to, H5T_cdata_t* state, size_t count, size_t stride,
                             size_t background_stride, void* elements, void* background, hid_t transfer);

typedef enum H5T_conv_except_t {
  H5T_CONV_EXCEPT_RANGE_HI,
  H5T_CONV_EXCEPT_RANGE_LOW,
  H5T_CONV_EXCEPT_PRECISION,
  H5T_CONV_EXCEPT_TRUNCATE,
  H5T_CONV_EXCEPT_PINF,
  H5T_CONV_EXCEPT_NINF,
  H5T_CONV_EXCEPT_NAN
} H5T_conv_except_t;
typedef enum H5T_conv_ret_t { H5T_CONV_ABORT = -1, H5T_CONV_UNHANDLED, H5T_CONV_HANDLED } H5T_conv_ret_t;
typedef H5T_conv_ret_t (*H5T_conv_except_func_t)(H5T_conv_except_t problem, hid_t from, hid_t to, void* in, void* out,
                                                 void* context);

PENTAD_BEGIN_C

size_t H5Tget_size(hid_t type);
herr_t H5Tset_size(hid_t type, size_t size);
H5T_order_t H5Tget_order(hid_t type);
herr_t H5Tset_order(hid_t type, H5T_order_t order);
size_t H5Tget_precision(hid_t type);
herr_t H5Tset_precision(hid_t type, size_t precision);
int H5Tget_offset(hid_t type);
herr_t H5Tset_offset(hid_t type, size_t offset);
herr_t H5Tget_pad(hid_t type, H5T_pad_t* low, H5T_pad_t* high);
herr_t H5Tset_pad(hid_t type, H5T_pad_t low, H5T_pad_t high);
H5T_sign_t H5Tget_sign(hid_t type);
herr_t H5Tset_sign(hid_t type, H5T_sign_t sign);
herr_t H5Tget_fields(hid_t type, size_t* sign, size_t* exponent, size_t* exponent_size, size_t* mantissa,
                     size_t* mantissa_size);
herr_t H5Tset_fields(hid_t type, size_t sign, size_t exponent, size_t exponent_size, size_t mantissa,
                     size_t mantissa_size);
size_t H5Tget_ebias(hid_t type);
herr_t H5Tset_ebias(hid_t type, size_t bias);
H5T_norm_t H5Tget_norm(hid_t type);
herr_t H5Tset_norm(hid_t type, H5T_norm_t normalization);
H5T_pad_t H5Tget_inpad(hid_t type);
herr_t H5Tset_inpad(hid_t type, H5T_pad_t padding);
H5T_cset_t H5Tget_cset(hid_t type);
herr_t H5Tset_cset(hid_t type, H5T_cset_t charset);
H5T_str_t H5Tget_strpad(hid_t type);
herr_t H5Tset_strpad(hid_t type, H5T_str_t padding);
htri_t H5Tis_variable_str(hid_t type);
char* H5Tget_tag(hid_t type);
herr_t H5Tset_tag(hid_t type, const char* tag);

herr_t H5Tinsert(hid_t type, const char* name, size_t offset, hid_t member);
herr_t H5Tpack(hid_t type);
int H5Tget_nmembers(hid_t type);
char* H5Tget_member_name(hid_t type, unsigned index);
int H5Tget_member_index(hid_t type, const char* name);
size_t H5Tget_member_offset(hid_t type, unsigned index);
H5T_class_t H5Tget_member_class(hid_t type, unsigned index);
hid_t H5Tget_member_type(hid_t type, unsigned index);
hid_t H5Tenum_create(hid_t base);
herr_t H5Tenum_insert(hid_t type, const char* name, const void* value);
herr_t H5Tget_member_value(hid_t type, unsigned index, void* value);
herr_t H5Tenum_valueof(hid_t type, const char* name, void* value);
herr_t H5Tenum_nameof(hid_t type, const void* value, char* name, size_t room);
hid_t H5Tvlen_create(hid_t element);
hid_t H5Tcomplex_create(hid_t part);
hid_t H5Tarray_create2(hid_t element, unsigned rank, const hsize_t* shape);
hid_t H5Tarray_create1(hid_t element, int rank, const hsize_t* shape, const int* permutation);
int H5Tget_array_dims2(hid_t type, hsize_t* shape);
int H5Tget_array_dims1(hid_t type, hsize_t* shape, int* permutation);
int H5Tget_array_ndims(hid_t type);

herr_t H5Tconvert(hid_t from, hid_t to, size_t count, void* elements, void* background, hid_t transfer);
H5T_conv_t H5Tfind(hid_t from, hid_t to, H5T_cdata_t** state);

hid_t H5Tcreate(H5T_class_t type_class, size_t size);
hid_t H5Tcopy(hid_t type);
herr_t H5Tclose(hid_t type);
herr_t H5Tlock(hid_t type);
htri_t H5Tequal(hid_t a, hid_t b);
H5T_class_t H5Tget_class(hid_t type);
htri_t H5Tdetect_class(hid_t type, H5T_class_t wanted);
hid_t H5Tget_super(hid_t type);
hid_t H5Tget_native_type(hid_t type, H5T_direction_t direction);
herr_t H5Tcommit2(hid_t location, const char* path, hid_t type, hid_t link_creation, hid_t creation, hid_t access);
herr_t H5Tcommit1(hid_t location, const char* path, hid_t type);
herr_t H5Tcommit_anon(hid_t location, hid_t type, hid_t creation, hid_t access);
htri_t H5Tcommitted(hid_t type);
hid_t H5Topen2(hid_t location, const char* path, hid_t access);
hid_t H5Tget_create_plist(hid_t type);

herr_t H5Tencode(hid_t type, void* bytes, size_t* size);
hid_t H5Tdecode2(const void* bytes, size_t size);
hid_t H5Tdecode1(const void* bytes);

herr_t H5Tregister(H5T_pers_t persistence, const char* name, hid_t from, hid_t to, H5T_conv_t function);
herr_t H5Tunregister(H5T_pers_t persistence, const char* name, hid_t from, hid_t to, H5T_conv_t function);

herr_t H5Treclaim(hid_t type, hid_t space, hid_t transfer, void* data);

PENTAD_END_C

#endif
