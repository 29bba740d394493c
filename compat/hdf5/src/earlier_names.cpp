// Names from earlier ABIs, which HDF5.jl calls on whichever library it is given. Some are macros in our headers, for
// newer functions with other arguments.

#include <hdf5.h>

extern "C" {

herr_t first_link_info(hid_t location, const char* path, H5L_info1_t* info, hid_t access) asm("H5Lget_info");
herr_t first_link_info(hid_t location, const char* path, H5L_info1_t* info, hid_t access) {
  return H5Lget_info1(location, path, info, access);
}

herr_t first_iterate(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate1_t visit,
                     void* context) asm("H5Literate");
herr_t first_iterate(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t* step, H5L_iterate1_t visit,
                     void* context) {
  return H5Literate1(group, index, order, step, visit, context);
}

herr_t first_read_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask,
                        void* bytes) asm("H5Dread_chunk");
herr_t first_read_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes) {
  return H5Dread_chunk1(dataset, transfer, origin, filter_mask, bytes);
}

hid_t H5FD_core_init() { return H5FD_CORE_id_g; }
hid_t H5FD_direct_init() { return H5FD_DIRECT_id_g; }
hid_t H5FD_family_init() { return H5FD_FAMILY_id_g; }
hid_t H5FD_log_init() { return H5FD_LOG_id_g; }
hid_t H5FD_multi_init() { return H5FD_MULTI_id_g; }
hid_t H5FD_ros3_init() { return H5FD_ROS3_id_g; }
hid_t H5FD_sec2_init() { return H5FD_SEC2_id_g; }
hid_t H5FD_stdio_init() { return H5FD_STDIO_id_g; }

}  // extern "C"
