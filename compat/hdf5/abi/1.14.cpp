#include "abi.hpp"

namespace pentad::hdf5 {

constexpr Abi abi{.version = {H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE},
                  .default_oldest_format = H5F_LIBVER_EARLIEST,
                  .latest_format = H5F_LIBVER_LATEST,
                  .cache_slots = 521,
                  .cache_size = 1 << 20};

extern "C" {

herr_t H5Dread_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes) {
  return H5Dread_chunk1(dataset, transfer, origin, filter_mask, bytes);
}

hid_t H5Tdecode(const void* bytes) { return H5Tdecode1(bytes); }

hid_t H5FDperform_init(H5FD_init_t initialize) { return initialize(); }
hid_t H5FD_core_init() { return H5FD_CORE_id_g; }
hid_t H5FD_direct_init() { return H5FD_DIRECT_id_g; }
hid_t H5FD_family_init() { return H5FD_FAMILY_id_g; }
hid_t H5FD_log_init() { return H5FD_LOG_id_g; }
hid_t H5FD_multi_init() { return H5FD_MULTI_id_g; }
hid_t H5FD_ros3_init() { return H5FD_ROS3_id_g; }
hid_t H5FD_sec2_init() { return H5FD_SEC2_id_g; }
hid_t H5FD_stdio_init() { return H5FD_STDIO_id_g; }

}  // extern "C"
}  // namespace pentad::hdf5
