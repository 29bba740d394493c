#include "abi.hpp"

namespace pentad::hdf5 {

constexpr Abi abi{.version = {H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE},
                  .default_oldest_format = H5F_LIBVER_V18,
                  .latest_format = H5F_LIBVER_LATEST,
                  .cache_slots = 8191,
                  .cache_size = 8 << 20};

// The macros of libhdf5's headers read these to decide whether to call H5open. This library is always ready.
extern "C" {
bool H5_libinit_g = true;
bool H5_libterm_g = false;
}

}  // namespace pentad::hdf5
