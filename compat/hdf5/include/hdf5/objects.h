/* H5O: what groups, datasets and named datatypes have in common. */
#ifndef PENTAD_HDF5_OBJECTS_H
#define PENTAD_HDF5_OBJECTS_H

#include "base.h"

#define H5O_INFO_BASIC 0x01u
#define H5O_INFO_TIME 0x02u
#define H5O_INFO_NUM_ATTRS 0x04u
#define H5O_INFO_HDR 0x08u
#define H5O_INFO_META_SIZE 0x10u
#define H5O_INFO_ALL 0x1fu
#define H5O_NATIVE_INFO_HDR H5O_INFO_HDR
#define H5O_NATIVE_INFO_META_SIZE H5O_INFO_META_SIZE
#define H5O_NATIVE_INFO_ALL (H5O_INFO_HDR | H5O_INFO_META_SIZE)

#define H5O_HDR_ATTR_CRT_ORDER_TRACKED 0x04
#define H5O_HDR_ATTR_CRT_ORDER_INDEXED 0x08
#define H5O_HDR_STORE_TIMES 0x20

#define H5O_COPY_SHALLOW_HIERARCHY_FLAG 0x01u
#define H5O_COPY_EXPAND_SOFT_LINK_FLAG 0x02u
#define H5O_COPY_EXPAND_EXT_LINK_FLAG 0x04u
#define H5O_COPY_EXPAND_REFERENCE_FLAG 0x08u
#define H5O_COPY_WITHOUT_ATTR_FLAG 0x10u
#define H5O_COPY_PRESERVE_NULL_FLAG 0x20u
#define H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG 0x40u
#define H5O_COPY_ALL 0x7fu

typedef enum H5O_type_t {
  H5O_TYPE_UNKNOWN = -1,
  H5O_TYPE_GROUP,
  H5O_TYPE_DATASET,
  H5O_TYPE_NAMED_DATATYPE,
  H5O_TYPE_MAP,
  H5O_TYPE_NTYPES
} H5O_type_t;

typedef struct H5O_hdr_info_t {
  unsigned version, nmesgs, nchunks, flags;
  struct {
    hsize_t total, meta, mesg, free;
  } space;
  struct {
    uint64_t present, shared;
  } mesg;
} H5O_hdr_info_t;
typedef struct H5O_meta_size_t {
  H5_ih_info_t obj, attr;
} H5O_meta_size_t;
typedef struct H5O_native_info_t {
  H5O_hdr_info_t hdr;
  H5O_meta_size_t meta_size;
} H5O_native_info_t;

typedef struct H5O_info1_t {
  unsigned long fileno;
  haddr_t addr;
  H5O_type_t type;
  unsigned rc;
  time_t atime, mtime, ctime, btime;
  hsize_t num_attrs;
  H5O_hdr_info_t hdr;
  H5O_meta_size_t meta_size;
} H5O_info1_t;
typedef struct H5O_info2_t {
  unsigned long fileno;
  H5O_token_t token;
  H5O_type_t type;
  unsigned rc;
  time_t atime, mtime, ctime, btime;
  hsize_t num_attrs;
} H5O_info2_t;

typedef herr_t (*H5O_iterate1_t)(hid_t start, const char* path, const H5O_info1_t* info, void* context);
typedef herr_t (*H5O_iterate2_t)(hid_t start, const char* path, const H5O_info2_t* info, void* context);

PENTAD_BEGIN_C

herr_t H5Olink(hid_t object, hid_t location, const char* path, hid_t creation, hid_t access);

hid_t H5Oopen(hid_t location, const char* path, hid_t access);
hid_t H5Oopen_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                     hid_t access);
hid_t H5Oopen_by_addr(hid_t location, haddr_t address);
hid_t H5Oopen_by_token(hid_t location, H5O_token_t token);
herr_t H5Oclose(hid_t object);
htri_t H5Oexists_by_name(hid_t location, const char* path, hid_t access);
herr_t H5Oget_info1(hid_t object, H5O_info1_t* info);
herr_t H5Oget_info_by_name1(hid_t location, const char* path, H5O_info1_t* info, hid_t access);
herr_t H5Oget_info_by_idx1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info1_t* info, hid_t access);
herr_t H5Oget_info2(hid_t object, H5O_info1_t* info, unsigned fields);
herr_t H5Oget_info_by_name2(hid_t location, const char* path, H5O_info1_t* info, unsigned fields, hid_t access);
herr_t H5Oget_info_by_idx2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info1_t* info, unsigned fields, hid_t access);
herr_t H5Oget_info3(hid_t object, H5O_info2_t* info, unsigned fields);
herr_t H5Oget_info_by_name3(hid_t location, const char* path, H5O_info2_t* info, unsigned fields, hid_t access);
herr_t H5Oget_info_by_idx3(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5O_info2_t* info, unsigned fields, hid_t access);
herr_t H5Oget_native_info(hid_t object, H5O_native_info_t* info, unsigned fields);
herr_t H5Oget_native_info_by_name(hid_t location, const char* path, H5O_native_info_t* info, unsigned fields,
                                  hid_t access);
herr_t H5Oget_native_info_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                                 hsize_t step, H5O_native_info_t* info, unsigned fields, hid_t access);
herr_t H5Ovisit_by_name2(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate1_t visit, void* context, unsigned fields, hid_t access);
herr_t H5Ovisit2(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t visit, void* context,
                 unsigned fields);
herr_t H5Ovisit_by_name3(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate2_t visit, void* context, unsigned fields, hid_t access);
herr_t H5Ovisit3(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate2_t visit, void* context,
                 unsigned fields);
herr_t H5Ovisit_by_name1(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order,
                         H5O_iterate1_t visit, void* context, hid_t access);
herr_t H5Ovisit1(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t visit, void* context);
herr_t H5Oset_comment_by_name(hid_t location, const char* path, const char* comment, hid_t access);
herr_t H5Oset_comment(hid_t object, const char* comment);
ssize_t H5Oget_comment_by_name(hid_t location, const char* path, char* comment, size_t room, hid_t access);
ssize_t H5Oget_comment(hid_t object, char* comment, size_t room);
herr_t H5Oincr_refcount(hid_t object);
herr_t H5Odecr_refcount(hid_t object);
herr_t H5Ocopy(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t copying,
               hid_t link_creation);
herr_t H5Oflush(hid_t object);
herr_t H5Orefresh(hid_t object);
herr_t H5Otoken_cmp(hid_t location, const H5O_token_t* a, const H5O_token_t* b, int* order);
herr_t H5Otoken_to_str(hid_t location, const H5O_token_t* token, char** text);
herr_t H5Otoken_from_str(hid_t location, const char* text, H5O_token_t* token);

PENTAD_END_C

#endif
