/* H5A: small named values on an object. */
#ifndef PENTAD_HDF5_ATTRIBUTES_H
#define PENTAD_HDF5_ATTRIBUTES_H

#include "base.h"

typedef uint32_t H5O_msg_crt_idx_t;
typedef struct H5A_info_t {
  bool corder_valid;
  H5O_msg_crt_idx_t corder;
  H5T_cset_t cset;
  hsize_t data_size;
} H5A_info_t;

typedef herr_t (*H5A_operator2_t)(hid_t owner, const char* name, const H5A_info_t* info, void* context);

PENTAD_BEGIN_C

hid_t H5Acreate_by_name(hid_t location, const char* path, const char* name, hid_t type, hid_t space, hid_t creation,
                        hid_t access, hid_t link_access);
hid_t H5Acreate2(hid_t owner, const char* name, hid_t type, hid_t space, hid_t creation, hid_t access);
hid_t H5Acreate1(hid_t owner, const char* name, hid_t type, hid_t space, hid_t creation);
hid_t H5Aopen_by_name(hid_t location, const char* path, const char* name, hid_t access, hid_t link_access);
hid_t H5Aopen(hid_t owner, const char* name, hid_t access);
hid_t H5Aopen_name(hid_t owner, const char* name);
hid_t H5Aopen_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                     hid_t access, hid_t link_access);
hid_t H5Aopen_idx(hid_t owner, unsigned step);
herr_t H5Aclose(hid_t attribute);
herr_t H5Aread(hid_t attribute, hid_t type, void* data);
herr_t H5Awrite(hid_t attribute, hid_t type, const void* data);
hid_t H5Aget_space(hid_t attribute);
hid_t H5Aget_type(hid_t attribute);
hid_t H5Aget_create_plist(hid_t attribute);
ssize_t H5Aget_name(hid_t attribute, size_t room, char* name);
ssize_t H5Aget_name_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           char* name, size_t room, hid_t access);
hsize_t H5Aget_storage_size(hid_t attribute);
herr_t H5Aget_info(hid_t attribute, H5A_info_t* info);
herr_t H5Aget_info_by_name(hid_t location, const char* path, const char* name, H5A_info_t* info, hid_t access);
herr_t H5Aget_info_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                          H5A_info_t* info, hid_t access);
int H5Aget_num_attrs(hid_t owner);
htri_t H5Aexists_by_name(hid_t location, const char* path, const char* name, hid_t access);
htri_t H5Aexists(hid_t owner, const char* name);
herr_t H5Aiterate_by_name(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                          H5A_operator2_t visit, void* context, hid_t access);
herr_t H5Aiterate2(hid_t owner, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5A_operator2_t visit,
                   void* context);
herr_t H5Arename_by_name(hid_t location, const char* path, const char* name, const char* new_name, hid_t access);
herr_t H5Arename(hid_t owner, const char* name, const char* new_name);
herr_t H5Adelete_by_name(hid_t location, const char* path, const char* name, hid_t access);
herr_t H5Adelete(hid_t owner, const char* name);
herr_t H5Adelete_by_idx(hid_t location, const char* path, H5_index_t index, H5_iter_order_t order, hsize_t step,
                        hid_t access);

PENTAD_END_C

#endif
