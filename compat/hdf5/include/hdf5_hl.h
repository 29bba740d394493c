/* The high-level HDF5 C API: dimension scales, direct chunks, and whole datasets in one call. */
#ifndef PENTAD_HDF5_HL_H
#define PENTAD_HDF5_HL_H

#include "hdf5.h"

#define H5LT_FILE_IMAGE_OPEN_RW 0x1
#define H5LT_FILE_IMAGE_DONT_COPY 0x2
#define H5LT_FILE_IMAGE_DONT_RELEASE 0x4
#define H5LT_FILE_IMAGE_ALL 0x7

typedef enum H5LT_lang_t { H5LT_LANG_ERR = -1, H5LT_DDL, H5LT_C, H5LT_FORTRAN, H5LT_NO_LANG } H5LT_lang_t;
typedef herr_t (*H5DS_iterate_t)(hid_t dataset, unsigned axis, hid_t scale, void* context);

PENTAD_BEGIN_C

herr_t H5LTmake_dataset_char(hid_t location, const char* path, int rank, const hsize_t* shape, const char* data);
herr_t H5LTread_dataset_char(hid_t location, const char* path, char* data);
herr_t H5LTmake_dataset_short(hid_t location, const char* path, int rank, const hsize_t* shape, const short* data);
herr_t H5LTread_dataset_short(hid_t location, const char* path, short* data);
herr_t H5LTmake_dataset_int(hid_t location, const char* path, int rank, const hsize_t* shape, const int* data);
herr_t H5LTread_dataset_int(hid_t location, const char* path, int* data);
herr_t H5LTmake_dataset_long(hid_t location, const char* path, int rank, const hsize_t* shape, const long* data);
herr_t H5LTread_dataset_long(hid_t location, const char* path, long* data);
herr_t H5LTmake_dataset_float(hid_t location, const char* path, int rank, const hsize_t* shape, const float* data);
herr_t H5LTread_dataset_float(hid_t location, const char* path, float* data);
herr_t H5LTmake_dataset_double(hid_t location, const char* path, int rank, const hsize_t* shape, const double* data);
herr_t H5LTread_dataset_double(hid_t location, const char* path, double* data);

herr_t H5LTset_attribute_char(hid_t location, const char* path, const char* name, const char* data, size_t count);
herr_t H5LTget_attribute_char(hid_t location, const char* path, const char* name, char* data);
herr_t H5LTset_attribute_short(hid_t location, const char* path, const char* name, const short* data, size_t count);
herr_t H5LTget_attribute_short(hid_t location, const char* path, const char* name, short* data);
herr_t H5LTset_attribute_int(hid_t location, const char* path, const char* name, const int* data, size_t count);
herr_t H5LTget_attribute_int(hid_t location, const char* path, const char* name, int* data);
herr_t H5LTset_attribute_long(hid_t location, const char* path, const char* name, const long* data, size_t count);
herr_t H5LTget_attribute_long(hid_t location, const char* path, const char* name, long* data);
herr_t H5LTset_attribute_float(hid_t location, const char* path, const char* name, const float* data, size_t count);
herr_t H5LTget_attribute_float(hid_t location, const char* path, const char* name, float* data);
herr_t H5LTset_attribute_double(hid_t location, const char* path, const char* name, const double* data, size_t count);
herr_t H5LTget_attribute_double(hid_t location, const char* path, const char* name, double* data);
herr_t H5LTset_attribute_uchar(hid_t location, const char* path, const char* name, const unsigned char* data,
                               size_t count);
herr_t H5LTget_attribute_uchar(hid_t location, const char* path, const char* name, unsigned char* data);
herr_t H5LTset_attribute_ushort(hid_t location, const char* path, const char* name, const unsigned short* data,
                                size_t count);
herr_t H5LTget_attribute_ushort(hid_t location, const char* path, const char* name, unsigned short* data);
herr_t H5LTset_attribute_uint(hid_t location, const char* path, const char* name, const unsigned* data, size_t count);
herr_t H5LTget_attribute_uint(hid_t location, const char* path, const char* name, unsigned* data);
herr_t H5LTset_attribute_ulong(hid_t location, const char* path, const char* name, const unsigned long* data,
                               size_t count);
herr_t H5LTget_attribute_ulong(hid_t location, const char* path, const char* name, unsigned long* data);
herr_t H5LTset_attribute_long_long(hid_t location, const char* path, const char* name, const long long* data,
                                   size_t count);
herr_t H5LTget_attribute_long_long(hid_t location, const char* path, const char* name, long long* data);
herr_t H5LTset_attribute_ullong(hid_t location, const char* path, const char* name, const unsigned long long* data,
                                size_t count);
herr_t H5LTget_attribute_ullong(hid_t location, const char* path, const char* name, unsigned long long* data);

hid_t H5LTopen_file_image(void* image, size_t size, unsigned flags);
herr_t H5DOwrite_chunk(hid_t dataset, hid_t transfer, uint32_t filter_mask, const hsize_t* origin, size_t size,
                       const void* bytes);
herr_t H5DOread_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes);
herr_t H5DOappend(hid_t id, hid_t transfer, unsigned axis, size_t length, hid_t type, const void* data);

herr_t H5DSset_scale(hid_t dataset, const char* name);
htri_t H5DSis_scale(hid_t dataset);
ssize_t H5DSget_scale_name(hid_t scale, char* name, size_t room);
herr_t H5DSattach_scale(hid_t dataset, hid_t scale, unsigned axis);
herr_t H5DSdetach_scale(hid_t dataset, hid_t scale, unsigned axis);
htri_t H5DSis_attached(hid_t dataset, hid_t scale, unsigned axis);
int H5DSget_num_scales(hid_t dataset, unsigned axis);
herr_t H5DSiterate_scales(hid_t dataset, unsigned axis, int* index, H5DS_iterate_t visit, void* context);
herr_t H5DSset_label(hid_t dataset, unsigned axis, const char* label);
ssize_t H5DSget_label(hid_t dataset, unsigned axis, char* label, size_t room);

herr_t H5LTmake_dataset(hid_t location, const char* path, int rank, const hsize_t* shape, hid_t type, const void* data);
herr_t H5LTmake_dataset_string(hid_t location, const char* path, const char* text);
herr_t H5LTread_dataset(hid_t location, const char* path, hid_t type, void* data);
herr_t H5LTread_dataset_string(hid_t location, const char* path, char* text);
herr_t H5LTget_dataset_ndims(hid_t location, const char* path, int* rank);
herr_t H5LTget_dataset_info(hid_t location, const char* path, hsize_t* shape, H5T_class_t* type_class, size_t* size);
herr_t H5LTfind_dataset(hid_t location, const char* name);
htri_t H5LTpath_valid(hid_t location, const char* path, bool needs_object);
herr_t H5LTset_attribute_string(hid_t location, const char* path, const char* name, const char* text);
herr_t H5LTget_attribute(hid_t location, const char* path, const char* name, hid_t type, void* data);
herr_t H5LTget_attribute_string(hid_t location, const char* path, const char* name, char* text);
herr_t H5LTget_attribute_ndims(hid_t location, const char* path, const char* name, int* rank);
herr_t H5LTget_attribute_info(hid_t location, const char* path, const char* name, hsize_t* shape,
                              H5T_class_t* type_class, size_t* size);
herr_t H5LTfind_attribute(hid_t owner, const char* name);
herr_t H5LTdtype_to_text(hid_t type, char* text, H5LT_lang_t language, size_t* room);

PENTAD_END_C

#endif
