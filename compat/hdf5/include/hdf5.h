/* The HDF5 C API, as Pentad implements it. docs/hdf5-drop-in.md says what each part does here. */
#ifndef PENTAD_HDF5_H
#define PENTAD_HDF5_H

#include "hdf5/attributes.h"
#include "hdf5/datasets.h"
#include "hdf5/dataspaces.h"
#include "hdf5/datatypes.h"
#include "hdf5/drivers.h"
#include "hdf5/errors.h"
#include "hdf5/files.h"
#include "hdf5/filters.h"
#include "hdf5/groups.h"
#include "hdf5/library.h"
#include "hdf5/links.h"
#include "hdf5/objects.h"
#include "hdf5/predefined.h"
#include "hdf5/properties.h"
#include "hdf5/references.h"
#include "hdf5/versions.h"

#endif
