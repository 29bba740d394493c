/* <netcdf.h> declares all that this header does in libnetcdf. */
#pragma once

#include "netcdf.h"
