/* The high-level HDF5 C API: dimension scales, direct chunks, whole datasets in one call, and tables. */
#ifndef PENTAD_HDF5_HL_H
#define PENTAD_HDF5_HL_H

#include "hdf5.h"

#define H5LT_FILE_IMAGE_OPEN_RW 0x1
#define H5LT_FILE_IMAGE_DONT_COPY 0x2
#define H5LT_FILE_IMAGE_DONT_RELEASE 0x4
#define H5LT_FILE_IMAGE_ALL 0x7

typedef herr_t (*H5DS_iterate_t)(hid_t dataset, unsigned axis, hid_t scale, void* context);

PENTAD_BEGIN_C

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

PENTAD_END_C

#endif
