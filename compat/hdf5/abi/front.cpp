// libhdf5_hl is a name for programs to ask for. Its functions are in libhdf5, which it brings in.

#include <hdf5.h>

/// Keeps a linker that drops unused libraries from dropping that one.
[[gnu::used]] static herr_t (*const needs_libhdf5)() = H5open;
