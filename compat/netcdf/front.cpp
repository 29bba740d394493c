// libnetcdf is a name for programs to ask for. Its functions are in libhdf5, which it brings in.

#include <netcdf.h>

/// Keeps a linker that drops unused libraries from dropping that one.
[[gnu::used]] static int (*const needs_libhdf5)() = nc_initialize;
