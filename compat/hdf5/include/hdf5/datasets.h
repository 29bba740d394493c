/* H5D: arrays in a file. */
#ifndef PENTAD_HDF5_DATASETS_H
#define PENTAD_HDF5_DATASETS_H

#include "base.h"

typedef enum H5D_layout_t {
  H5D_LAYOUT_ERROR = -1,
  H5D_COMPACT,
  H5D_CONTIGUOUS,
  H5D_CHUNKED,
  H5D_VIRTUAL,
  H5D_NLAYOUTS
} H5D_layout_t;
typedef enum H5D_alloc_time_t {
  H5D_ALLOC_TIME_ERROR = -1,
  H5D_ALLOC_TIME_DEFAULT,
  H5D_ALLOC_TIME_EARLY,
  H5D_ALLOC_TIME_LATE,
  H5D_ALLOC_TIME_INCR
} H5D_alloc_time_t;
typedef enum H5D_space_status_t {
  H5D_SPACE_STATUS_ERROR = -1,
  H5D_SPACE_STATUS_NOT_ALLOCATED,
  H5D_SPACE_STATUS_PART_ALLOCATED,
  H5D_SPACE_STATUS_ALLOCATED
} H5D_space_status_t;
typedef enum H5D_fill_time_t {
  H5D_FILL_TIME_ERROR = -1,
  H5D_FILL_TIME_ALLOC,
  H5D_FILL_TIME_NEVER,
  H5D_FILL_TIME_IFSET
} H5D_fill_time_t;
typedef enum H5D_fill_value_t {
  H5D_FILL_VALUE_ERROR = -1,
  H5D_FILL_VALUE_UNDEFINED,
  H5D_FILL_VALUE_DEFAULT,
  H5D_FILL_VALUE_USER_DEFINED
} H5D_fill_value_t;
typedef enum H5D_vds_view_t { H5D_VDS_ERROR = -1, H5D_VDS_FIRST_MISSING, H5D_VDS_LAST_AVAILABLE } H5D_vds_view_t;

/* For H5Pset_chunk_cache: take the file's setting. */
#define H5D_CHUNK_CACHE_NSLOTS_DEFAULT SIZE_MAX
#define H5D_CHUNK_CACHE_NBYTES_DEFAULT SIZE_MAX
#define H5D_CHUNK_CACHE_W0_DEFAULT (-1.0)
#define H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS 0x2u

typedef herr_t (*H5D_operator_t)(void* element, hid_t type, unsigned rank, const hsize_t* position, void* context);
typedef herr_t (*H5D_scatter_func_t)(const void** elements, size_t* size, void* context);
typedef herr_t (*H5D_gather_func_t)(const void* elements, size_t size, void* context);
typedef herr_t (*H5D_append_cb_t)(hid_t dataset, hsize_t* shape, void* context);
typedef int (*H5D_chunk_iter_op_t)(const hsize_t* origin, unsigned filter_mask, haddr_t address, hsize_t size,
                                   void* context);

PENTAD_BEGIN_C

hid_t H5Dcreate2(hid_t location, const char* path, hid_t type, hid_t space, hid_t link_creation, hid_t creation,
                 hid_t access);
hid_t H5Dcreate1(hid_t location, const char* path, hid_t type, hid_t space, hid_t creation);
hid_t H5Dcreate_anon(hid_t location, hid_t type, hid_t space, hid_t creation, hid_t access);
hid_t H5Dget_create_plist(hid_t id);

hsize_t H5Dget_storage_size(hid_t dataset);
herr_t H5Dget_space_status(hid_t id, H5D_space_status_t* status);
haddr_t H5Dget_offset(hid_t id);
herr_t H5Dget_num_chunks(hid_t dataset, hid_t space, hsize_t* count);
herr_t H5Dget_chunk_info(hid_t dataset, hid_t space, hsize_t index, hsize_t* origin, unsigned* filter_mask,
                         haddr_t* address, hsize_t* size);
herr_t H5Dget_chunk_info_by_coord(hid_t id, const hsize_t* position, unsigned* filter_mask, haddr_t* address,
                                  hsize_t* size);
herr_t H5Dget_chunk_storage_size(hid_t dataset, const hsize_t* origin, hsize_t* size);
herr_t H5Dchunk_iter(hid_t dataset, hid_t transfer, H5D_chunk_iter_op_t visit, void* context);
herr_t H5Dread_chunk2(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes,
                      size_t* size);
herr_t H5Dread_chunk1(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes);
herr_t H5Dwrite_chunk(hid_t id, hid_t transfer, uint32_t filter_mask, const hsize_t* origin, size_t size,
                      const void* bytes);

hid_t H5Dopen2(hid_t location, const char* path, hid_t access);
hid_t H5Dopen1(hid_t location, const char* path);
herr_t H5Dclose(hid_t dataset);
herr_t H5Dread(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t transfer, void* data);
herr_t H5Dwrite(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t transfer, const void* data);
herr_t H5Dvlen_get_buf_size(hid_t dataset, hid_t type, hid_t space, hsize_t* size);
herr_t H5Dset_extent(hid_t dataset, const hsize_t* shape);
herr_t H5Dextend(hid_t dataset, const hsize_t* shape);
hid_t H5Dget_space(hid_t dataset);
hid_t H5Dget_type(hid_t dataset);
hid_t H5Dget_access_plist(hid_t dataset);
herr_t H5Dflush(hid_t dataset);
herr_t H5Drefresh(hid_t dataset);

herr_t H5Diterate(void* data, hid_t type, hid_t space, H5D_operator_t visit, void* context);
herr_t H5Dvlen_reclaim(hid_t type, hid_t space, hid_t transfer, void* data);
herr_t H5Dfill(const void* fill, hid_t fill_type, void* data, hid_t type, hid_t space);
herr_t H5Dscatter(H5D_scatter_func_t supply, void* context, hid_t type, hid_t space, void* data);
herr_t H5Dgather(hid_t space, const void* data, hid_t type, size_t room, void* batch, H5D_gather_func_t deliver,
                 void* context);

PENTAD_END_C

#endif
