/* H5L: the names in a group. */
#ifndef PENTAD_HDF5_LINKS_H
#define PENTAD_HDF5_LINKS_H

#include "base.h"

/* In place of one of two locations: the other. */
#define H5L_SAME_LOC 0

typedef enum H5L_type_t {
  H5L_TYPE_ERROR = -1,
  H5L_TYPE_HARD,
  H5L_TYPE_SOFT,
  H5L_TYPE_EXTERNAL = 64,
  H5L_TYPE_MAX = 255
} H5L_type_t;

typedef struct H5L_info1_t {
  H5L_type_t type;
  bool corder_valid;
  int64_t corder;
  H5T_cset_t cset;
  union {
    haddr_t address;
    size_t val_size;
  } u;
} H5L_info1_t;
typedef struct H5L_info2_t {
  H5L_type_t type;
  bool corder_valid;
  int64_t corder;
  H5T_cset_t cset;
  union {
    H5O_token_t token;
    size_t val_size;
  } u;
} H5L_info2_t;

typedef herr_t (*H5L_iterate1_t)(hid_t group, const char* name, const H5L_info1_t* info, void* context);
typedef herr_t (*H5L_iterate2_t)(hid_t group, const char* name, const H5L_info2_t* info, void* context);

PENTAD_BEGIN_C

htri_t H5Lexists(hid_t location, const char* path, hid_t access);
herr_t H5Lget_info1(hid_t location, const char* path, H5L_info1_t* info, hid_t access);
herr_t H5Lget_info2(hid_t location, const char* path, H5L_info2_t* info, hid_t access);
herr_t H5Lget_info_by_idx1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5L_info1_t* info, hid_t access);
herr_t H5Lget_info_by_idx2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           H5L_info2_t* info, hid_t access);
ssize_t H5Lget_name_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                           char* name, size_t room, hid_t access);
herr_t H5Lget_val(hid_t location, const char* path, void* value, size_t room, hid_t access);
herr_t H5Lget_val_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                         void* value, size_t room, hid_t access);
herr_t H5Lunpack_elink_val(const void* value, size_t size, unsigned* flags, const char** file, const char** path);
herr_t H5Literate_by_name1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                           H5L_iterate1_t visit, void* context, hid_t access);
herr_t H5Literate1(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate1_t visit,
                   void* context);
herr_t H5Lvisit_by_name1(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                         H5L_iterate1_t visit, void* context, hid_t access);
herr_t H5Lvisit1(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate1_t visit, void* context);
herr_t H5Literate_by_name2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t* step,
                           H5L_iterate2_t visit, void* context, hid_t access);
herr_t H5Literate2(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate2_t visit,
                   void* context);
herr_t H5Lvisit_by_name2(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order,
                         H5L_iterate2_t visit, void* context, hid_t access);
herr_t H5Lvisit2(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate2_t visit, void* context);

herr_t H5Lcreate_hard(hid_t target_location, const char* target, hid_t location, const char* path, hid_t creation,
                      hid_t access);
herr_t H5Lcreate_soft(const char* target, hid_t location, const char* path, hid_t creation, hid_t access);
herr_t H5Lcreate_external(const char* file, const char* target, hid_t location, const char* path, hid_t creation,
                          hid_t access);
herr_t H5Lcopy(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t creation, hid_t access);
herr_t H5Lmove(hid_t from_location, const char* from, hid_t to_location, const char* to, hid_t creation, hid_t access);
herr_t H5Ldelete(hid_t location, const char* path, hid_t access);
herr_t H5Ldelete_by_idx(hid_t location, const char* group, H5_index_t index, H5_iter_order_t order, hsize_t step,
                        hid_t access);

PENTAD_END_C

#endif
