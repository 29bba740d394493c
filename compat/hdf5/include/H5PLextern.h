/* What a filter plugin defines. */
#ifndef PENTAD_H5PLEXTERN_H
#define PENTAD_H5PLEXTERN_H

#include "hdf5.h"

#define H5PLUGIN_DLL __attribute__((visibility("default")))

PENTAD_BEGIN_C
H5PLUGIN_DLL H5PL_type_t H5PLget_plugin_type(void);
H5PLUGIN_DLL const void* H5PLget_plugin_info(void);
PENTAD_END_C

#endif
