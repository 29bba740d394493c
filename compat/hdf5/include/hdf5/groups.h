/* H5G: groups, with the calls that came before H5L and H5O. */
#ifndef PENTAD_HDF5_GROUPS_H
#define PENTAD_HDF5_GROUPS_H

#include "links.h"

typedef enum H5G_storage_type_t {
  H5G_STORAGE_TYPE_UNKNOWN = -1,
  H5G_STORAGE_TYPE_SYMBOL_TABLE,
  H5G_STORAGE_TYPE_COMPACT,
  H5G_STORAGE_TYPE_DENSE
} H5G_storage_type_t;
typedef struct H5G_info_t {
  H5G_storage_type_t storage_type;
  hsize_t nlinks;
  int64_t max_corder;
  bool mounted;
} H5G_info_t;

#define H5G_SAME_LOC H5L_SAME_LOC
#define H5G_LINK_HARD H5L_TYPE_HARD
#define H5G_LINK_SOFT H5L_TYPE_SOFT
typedef H5L_type_t H5G_link_t;
typedef enum H5G_obj_t { H5G_UNKNOWN = -1, H5G_GROUP, H5G_DATASET, H5G_TYPE, H5G_LINK, H5G_UDLINK } H5G_obj_t;

typedef struct H5O_stat_t {
  hsize_t size, free;
  unsigned nmesgs, nchunks;
} H5O_stat_t;
typedef struct H5G_stat_t {
  unsigned long fileno[2], objno[2];
  unsigned nlink;
  H5G_obj_t type;
  time_t mtime;
  size_t linklen;
  H5O_stat_t ohdr;
} H5G_stat_t;

typedef herr_t (*H5G_iterate_t)(hid_t group, const char* name, void* context);

PENTAD_BEGIN_C

hid_t H5Gcreate2(hid_t location, const char* path, hid_t link_creation, hid_t creation, hid_t access);
hid_t H5Gcreate1(hid_t location, const char* path, size_t expected_size);
hid_t H5Gcreate_anon(hid_t location, hid_t creation, hid_t access);
hid_t H5Gopen2(hid_t location, const char* path, hid_t access);
hid_t H5Gopen1(hid_t location, const char* path);
herr_t H5Gclose(hid_t group);
hid_t H5Gget_create_plist(hid_t group);
herr_t H5Gget_info_by_name(hid_t location, const char* path, H5G_info_t* info, hid_t access);
herr_t H5Gget_info(hid_t group, H5G_info_t* info);
herr_t H5Gget_num_objs(hid_t group, hsize_t* count);
herr_t H5Gget_objinfo(hid_t location, const char* path, bool follows, H5G_stat_t* status);
ssize_t H5Gget_objname_by_idx(hid_t group, hsize_t step, char* name, size_t room);
H5G_obj_t H5Gget_objtype_by_idx(hid_t group, hsize_t step);
herr_t H5Giterate(hid_t location, const char* path, int* step, H5G_iterate_t visit, void* context);
herr_t H5Glink2(hid_t target_location, const char* target, H5G_link_t type, hid_t location, const char* path);
herr_t H5Gmove2(hid_t from_location, const char* from, hid_t to_location, const char* to);
herr_t H5Gunlink(hid_t location, const char* path);
herr_t H5Gget_linkval(hid_t location, const char* path, size_t room, char* value);
herr_t H5Gset_comment(hid_t location, const char* path, const char* comment);
int H5Gget_comment(hid_t location, const char* path, size_t room, char* comment);
herr_t H5Gflush(hid_t group);
herr_t H5Grefresh(hid_t group);

PENTAD_END_C

#endif
