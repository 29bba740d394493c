/* H5R: elements that point to an object, to part of a dataset or to an attribute. */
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

/* An element of H5T_STD_REF. It keeps its file open until H5Rdestroy or H5Treclaim. All zeros is a null reference. */
#define H5R_REF_BUF_SIZE 64
typedef struct H5R_ref_t {
  int64_t opaque[H5R_REF_BUF_SIZE / 8];
} H5R_ref_t;

PENTAD_BEGIN_C

herr_t H5Rcreate_object(hid_t location, const char* path, hid_t access, H5R_ref_t* reference);
herr_t H5Rcreate_region(hid_t location, const char* path, hid_t space, hid_t access, H5R_ref_t* reference);
herr_t H5Rcreate_attr(hid_t location, const char* path, const char* name, hid_t access, H5R_ref_t* reference);
herr_t H5Rdestroy(H5R_ref_t* reference);
herr_t H5Rcopy(const H5R_ref_t* from, H5R_ref_t* to);
htri_t H5Requal(const H5R_ref_t* first, const H5R_ref_t* second);
H5R_type_t H5Rget_type(const H5R_ref_t* reference);
hid_t H5Ropen_object(H5R_ref_t* reference, hid_t reference_access, hid_t access);
hid_t H5Ropen_region(H5R_ref_t* reference, hid_t reference_access, hid_t access);
hid_t H5Ropen_attr(H5R_ref_t* reference, hid_t reference_access, hid_t access);
herr_t H5Rget_obj_type3(H5R_ref_t* reference, hid_t reference_access, H5O_type_t* type);
ssize_t H5Rget_file_name(const H5R_ref_t* reference, char* name, size_t room);
ssize_t H5Rget_obj_name(H5R_ref_t* reference, hid_t reference_access, char* name, size_t room);
ssize_t H5Rget_attr_name(const H5R_ref_t* reference, char* name, size_t room);

herr_t H5Rcreate(void* reference, hid_t location, const char* path, H5R_type_t kind, hid_t space);
hid_t H5Rdereference2(hid_t location, hid_t access, H5R_type_t kind, const void* reference);
hid_t H5Rdereference1(hid_t location, H5R_type_t kind, const void* reference);
hid_t H5Rget_region(hid_t location, H5R_type_t kind, const void* reference);
herr_t H5Rget_obj_type2(hid_t location, H5R_type_t kind, const void* reference, H5O_type_t* type);
ssize_t H5Rget_name(hid_t location, H5R_type_t kind, const void* reference, char* name, size_t room);

PENTAD_END_C

#endif
