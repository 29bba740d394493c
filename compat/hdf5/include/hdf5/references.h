/* H5R: elements that point to an object, or to part of a dataset. */
#ifndef PENTAD_HDF5_REFERENCES_H
#define PENTAD_HDF5_REFERENCES_H

#include "objects.h"

typedef enum H5R_type_t {
  H5R_BADTYPE = -1,
  H5R_OBJECT1,
  H5R_DATASET_REGION1,
  H5R_OBJECT2,
  H5R_DATASET_REGION2,
  H5R_ATTR,
  H5R_MAXTYPE
} H5R_type_t;
#define H5R_OBJECT H5R_OBJECT1
#define H5R_DATASET_REGION H5R_DATASET_REGION1

typedef haddr_t hobj_ref_t;
typedef struct hdset_reg_ref_t {
  uint8_t bytes[sizeof(haddr_t) + 4];
} hdset_reg_ref_t;

PENTAD_BEGIN_C

herr_t H5Rcreate(void* reference, hid_t location, const char* path, H5R_type_t kind, hid_t space);
hid_t H5Rdereference2(hid_t location, hid_t access, H5R_type_t kind, const void* reference);
hid_t H5Rdereference1(hid_t location, H5R_type_t kind, const void* reference);
hid_t H5Rget_region(hid_t location, H5R_type_t kind, const void* reference);
herr_t H5Rget_obj_type2(hid_t location, H5R_type_t kind, const void* reference, H5O_type_t* type);
ssize_t H5Rget_name(hid_t location, H5R_type_t kind, const void* reference, char* name, size_t room);

PENTAD_END_C

#endif
