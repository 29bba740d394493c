#include <netcdf.h>

#include <cstring>

// Programs recognize some failures by these texts, so those that they are known to match keep libnetcdf's wording.
const char* nc_strerror(int status) {
  if (NC_ISSYSERR(status)) {
    const char* text = strerrordesc_np(status);
    return text != nullptr ? text : "Unknown Error";
  }
  switch (status) {
    case NC_NOERR: return "No error";
    case NC_EBADID: return "NetCDF: Not a valid ID";
    case NC_ENFILE: return "NetCDF: Too many files open";
    case NC_EEXIST: return "NetCDF: File exists && NC_NOCLOBBER";
    case NC_EINVAL: return "NetCDF: Invalid argument";
    case NC_EPERM: return "NetCDF: Write to read only";
    case NC_ENOTINDEFINE: return "NetCDF: Operation not allowed in data mode";
    case NC_EINDEFINE: return "NetCDF: Operation not allowed in define mode";
    case NC_EINVALCOORDS: return "NetCDF: Index exceeds dimension bound";
    case NC_EMAXDIMS: return "NetCDF: The variable has too many dimensions";
    case NC_ENAMEINUSE: return "NetCDF: String match to name in use";
    case NC_ENOTATT: return "NetCDF: Attribute not found";
    case NC_EBADTYPE: return "NetCDF: Not a valid data type or _FillValue type mismatch";
    case NC_EBADDIM: return "NetCDF: Invalid dimension ID or name";
    case NC_EUNLIMPOS: return "NetCDF: NC_UNLIMITED in the wrong index";
    case NC_ENOTVAR: return "NetCDF: Variable not found";
    case NC_EGLOBAL: return "NetCDF: That needs a variable, not NC_GLOBAL";
    case NC_ENOTNC: return "NetCDF: Unknown file format";
    case NC_EMAXNAME: return "NetCDF: The name is longer than NC_MAX_NAME";
    case NC_EUNLIMIT: return "NetCDF: NC_UNLIMITED size already in use";
    case NC_ECHAR: return "NetCDF: Attempt to convert between text & numbers";
    case NC_EEDGE: return "NetCDF: Start+count exceeds dimension bound";
    case NC_ESTRIDE: return "NetCDF: Illegal stride";
    case NC_EBADNAME: return "NetCDF: Name contains illegal characters";
    case NC_ERANGE: return "NetCDF: Numeric conversion not representable";
    case NC_ENOMEM: return "NetCDF: Out of memory";
    case NC_EVARSIZE: return "NetCDF: A variable is too large for the file's format";
    case NC_EDIMSIZE: return "NetCDF: The dimension is too long for the file's format";
    case NC_ETRUNC: return "NetCDF: The file ends before its contents do";
    case NC_EIO: return "NetCDF: I/O failure";
    case NC_ENOTFOUND: return "NetCDF: The file lacks something that it refers to";
    case NC_EINTERNAL: return "NetCDF: Internal error";
    case NC_EHDFERR: return "NetCDF: HDF error";
    case NC_ECANTWRITE: return "NetCDF: The file does not record creation order, so it cannot be written";
    case NC_ENOTNC4: return "NetCDF: Attempting netcdf-4 operation on netcdf-3 file";
    case NC_ESTRICTNC3: return "NetCDF: Attempting netcdf-4 operation on strict nc3 netcdf-4 file";
    case NC_ENOPAR: return "NetCDF: This library has no parallel I/O";
    case NC_EBADGRPID: return "NetCDF: Bad group ID";
    case NC_EBADTYPID: return "NetCDF: Bad type ID";
    case NC_ETYPDEFINED: return "NetCDF: The type is in use, so it cannot change";
    case NC_EBADFIELD: return "NetCDF: Bad field ID";
    case NC_EMAPTYPE: return "NetCDF: Mapped access is for atomic types only";
    case NC_ELATEFILL: return "NetCDF: Attempt to define fill value when data already exists.";
    case NC_ELATEDEF: return "NetCDF: The variable is stored, so its encoding cannot change";
    case NC_ENOGRP: return "NetCDF: No group found.";
    case NC_EBADCHUNK: return "NetCDF: Bad chunk sizes.";
    case NC_ENOTBUILT: return "NetCDF: This library has no DAP, Zarr or other access by URL";
    case NC_EDISKLESS: return "NetCDF: Those flags do not suit a diskless file";
    case NC_EFILTER: return "NetCDF: The filter's parameters are wrong";
    case NC_EINMEMORY: return "NetCDF: That does not suit a file in memory";
    case NC_ENOFILTER: return "NetCDF: The filter is not available, or not in use";
    default: return "Unknown Error";
  }
}
