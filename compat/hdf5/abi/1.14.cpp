#include "abi.hpp"

namespace pentad::hdf5 {

constexpr Abi abi{.version = {H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE},
                  .default_oldest_format = H5F_LIBVER_EARLIEST,
                  .latest_format = H5F_LIBVER_LATEST,
                  .cache_slots = 521,
                  .cache_size = 1 << 20};

extern "C" {

hid_t H5Tdecode(const void* bytes) { return H5Tdecode1(bytes); }

hid_t H5FDperform_init(H5FD_init_t initialize) { return initialize(); }

}  // extern "C"
}  // namespace pentad::hdf5
