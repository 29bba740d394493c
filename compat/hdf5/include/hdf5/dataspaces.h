/* H5S: a shape, and a selection from it. */
#ifndef PENTAD_HDF5_DATASPACES_H
#define PENTAD_HDF5_DATASPACES_H

#include "base.h"

/* In place of a dataspace: all of the dataset, or in memory the file's selection. */
#define H5S_ALL 0
/* In place of a dataspace in memory: the selected elements end to end. */
#define H5S_BLOCK 1
#define H5S_UNLIMITED HSIZE_UNDEF
#define H5S_MAX_RANK 32

typedef enum H5S_class_t { H5S_NO_CLASS = -1, H5S_SCALAR, H5S_SIMPLE, H5S_NULL } H5S_class_t;
typedef enum H5S_seloper_t {
  H5S_SELECT_NOOP = -1,
  H5S_SELECT_SET,
  H5S_SELECT_OR,
  H5S_SELECT_AND,
  H5S_SELECT_XOR,
  H5S_SELECT_NOTB,
  H5S_SELECT_NOTA,
  H5S_SELECT_APPEND,
  H5S_SELECT_PREPEND,
  H5S_SELECT_INVALID
} H5S_seloper_t;
typedef enum H5S_sel_type {
  H5S_SEL_ERROR = -1,
  H5S_SEL_NONE,
  H5S_SEL_POINTS,
  H5S_SEL_HYPERSLABS,
  H5S_SEL_ALL,
  H5S_SEL_N
} H5S_sel_type;

PENTAD_BEGIN_C

hid_t H5Screate(H5S_class_t kind);
hid_t H5Screate_simple(int rank, const hsize_t* shape, const hsize_t* max_shape);
hid_t H5Scopy(hid_t space);
herr_t H5Sclose(hid_t space);
herr_t H5Sset_extent_simple(hid_t space, int rank, const hsize_t* shape, const hsize_t* max_shape);
herr_t H5Sset_extent_none(hid_t space);
herr_t H5Sextent_copy(hid_t to, hid_t from);
htri_t H5Sextent_equal(hid_t a, hid_t b);
htri_t H5Sis_simple(hid_t space);
H5S_class_t H5Sget_simple_extent_type(hid_t space);
int H5Sget_simple_extent_ndims(hid_t space);
hssize_t H5Sget_simple_extent_npoints(hid_t space);
int H5Sget_simple_extent_dims(hid_t space, hsize_t* shape, hsize_t* max_shape);
herr_t H5Sselect_all(hid_t space);
herr_t H5Sselect_none(hid_t space);
herr_t H5Sselect_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t* start, const hsize_t* stride,
                           const hsize_t* count, const hsize_t* block);
hid_t H5Scombine_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t* start, const hsize_t* stride,
                           const hsize_t* count, const hsize_t* block);
herr_t H5Smodify_select(hid_t space, H5S_seloper_t operation, hid_t other);
hid_t H5Scombine_select(hid_t space, H5S_seloper_t operation, hid_t other);
herr_t H5Sselect_elements(hid_t space, H5S_seloper_t operation, size_t count, const hsize_t* coordinates);
herr_t H5Sselect_copy(hid_t to, hid_t from);
herr_t H5Soffset_simple(hid_t space, const hssize_t* offset);
herr_t H5Sselect_adjust(hid_t space, const hssize_t* offset);
H5S_sel_type H5Sget_select_type(hid_t space);
hssize_t H5Sget_select_npoints(hid_t space);
htri_t H5Sselect_valid(hid_t space);
herr_t H5Sget_select_bounds(hid_t space, hsize_t* first, hsize_t* last);
hssize_t H5Sget_select_elem_npoints(hid_t space);
herr_t H5Sget_select_elem_pointlist(hid_t space, hsize_t first, hsize_t count, hsize_t* coordinates);
hssize_t H5Sget_select_hyper_nblocks(hid_t space);
herr_t H5Sget_select_hyper_blocklist(hid_t space, hsize_t first, hsize_t count, hsize_t* corners);
htri_t H5Sis_regular_hyperslab(hid_t space);
htri_t H5Sget_regular_hyperslab(hid_t space, hsize_t* start, hsize_t* stride, hsize_t* count, hsize_t* block);
htri_t H5Sselect_intersect_block(hid_t space, const hsize_t* first, const hsize_t* last);
htri_t H5Sselect_shape_same(hid_t a, hid_t b);

herr_t H5Sencode1(hid_t space, void* bytes, size_t* size);
herr_t H5Sencode2(hid_t space, void* bytes, size_t* size, hid_t file_access);
hid_t H5Sdecode(const void* bytes);

PENTAD_END_C

#endif
