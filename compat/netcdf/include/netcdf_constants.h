/* The constants of netCDF's C interface. Include <netcdf.h> rather than this. */
#pragma once

#include <limits.h>
#include <stddef.h>

/* Types. The last four are classes of user-defined types. */
#define NC_NAT 0
#define NC_BYTE 1
#define NC_CHAR 2
#define NC_SHORT 3
#define NC_INT 4
#define NC_LONG NC_INT
#define NC_FLOAT 5
#define NC_DOUBLE 6
#define NC_UBYTE 7
#define NC_USHORT 8
#define NC_UINT 9
#define NC_INT64 10
#define NC_UINT64 11
#define NC_STRING 12
#define NC_MAX_ATOMIC_TYPE NC_STRING
#define NC_FIRSTUSERTYPEID 32
#define NC_VLEN 13
#define NC_OPAQUE 14
#define NC_ENUM 15
#define NC_COMPOUND 16

/* What unwritten elements hold, unless their variable has the attribute. */
#define NC_FillValue "_FillValue"
#define NC_FILL_BYTE ((signed char)-127)
#define NC_FILL_CHAR ((char)0)
#define NC_FILL_SHORT ((short)-32767)
#define NC_FILL_INT (-2147483647)
#define NC_FILL_FLOAT (9.9692099683868690e+36f)
#define NC_FILL_DOUBLE (9.9692099683868690e+36)
#define NC_FILL_UBYTE (255)
#define NC_FILL_USHORT (65535)
#define NC_FILL_UINT (4294967295U)
#define NC_FILL_INT64 (-9223372036854775806LL)
#define NC_FILL_UINT64 (18446744073709551614ULL)
#define NC_FILL_STRING ((char*)"")
#define NC_FILL 0
#define NC_NOFILL 0x100

/* The ranges of the types. */
#define NC_MAX_BYTE SCHAR_MAX
#define NC_MIN_BYTE SCHAR_MIN
#define NC_MAX_CHAR UCHAR_MAX
#define NC_MAX_UBYTE UCHAR_MAX
#define NC_MAX_SHORT SHRT_MAX
#define NC_MIN_SHORT SHRT_MIN
#define NC_MAX_USHORT USHRT_MAX
#define NC_MAX_INT INT_MAX
#define NC_MIN_INT INT_MIN
#define NC_MAX_UINT UINT_MAX
#define NC_MAX_INT64 LLONG_MAX
#define NC_MIN_INT64 LLONG_MIN
#define NC_MAX_UINT64 ULLONG_MAX
#define NC_MAX_FLOAT 3.402823466e+38f
#define NC_MIN_FLOAT (-NC_MAX_FLOAT)
#define NC_MAX_DOUBLE 1.7976931348623157e+308
#define NC_MIN_DOUBLE (-NC_MAX_DOUBLE)

/* Flags for opening and creating files. */
#define NC_NOWRITE 0
#define NC_WRITE 0x1
#define NC_CLOBBER 0
#define NC_NOCLOBBER 0x4
#define NC_DISKLESS 0x8
#define NC_MMAP 0x10
#define NC_64BIT_DATA 0x20
#define NC_CDF5 NC_64BIT_DATA
#define NC_CLASSIC_MODEL 0x100
#define NC_64BIT_OFFSET 0x200
#define NC_LOCK 0x400
#define NC_SHARE 0x800
#define NC_NETCDF4 0x1000
#define NC_MPIIO 0x2000
#define NC_PERSIST 0x4000
#define NC_INMEMORY 0x8000
#define NC_NOATTCREORD 0x20000
#define NC_NODIMSCALE_ATTACH 0x40000
#define NC_MEMIO_LOCKED 1
#define NC_SIZEHINT_DEFAULT 0
#define NC_ALIGN_CHUNK ((size_t)-1)

/* Formats, and the implementations behind them. */
#define NC_FORMAT_CLASSIC 1
#define NC_FORMAT_64BIT_OFFSET 2
#define NC_FORMAT_64BIT NC_FORMAT_64BIT_OFFSET
#define NC_FORMAT_NETCDF4 3
#define NC_FORMAT_NETCDF4_CLASSIC 4
#define NC_FORMAT_64BIT_DATA 5
#define NC_FORMAT_CDF5 NC_FORMAT_64BIT_DATA
#define NC_FORMATX_UNDEFINED 0
#define NC_FORMATX_NC3 1
#define NC_FORMATX_NC_HDF5 2
#define NC_FORMATX_NC4 NC_FORMATX_NC_HDF5
#define NC_FORMATX_NC_HDF4 3
#define NC_FORMATX_PNETCDF 4
#define NC_FORMATX_DAP2 5
#define NC_FORMATX_DAP4 6
#define NC_FORMATX_NCZARR 10

#define NC_UNLIMITED 0L
#define NC_GLOBAL (-1)
#define NC_MAX_NAME 256
#define NC_MAX_VAR_DIMS 1024
/* For sizing arrays. These are not limits. */
#define NC_MAX_DIMS 1024
#define NC_MAX_ATTRS 8192
#define NC_MAX_VARS 8192

/* How variables are stored. */
#define NC_ENDIAN_NATIVE 0
#define NC_ENDIAN_LITTLE 1
#define NC_ENDIAN_BIG 2
#define NC_CHUNKED 0
#define NC_CONTIGUOUS 1
#define NC_COMPACT 2
#define NC_UNKNOWN_STORAGE 3
#define NC_VIRTUAL 4
#define NC_NOCHECKSUM 0
#define NC_FLETCHER32 1
#define NC_NOSHUFFLE 0
#define NC_SHUFFLE 1
#define NC_MIN_DEFLATE_LEVEL 0
#define NC_MAX_DEFLATE_LEVEL 9
#define NC_SZIP_EC 4
#define NC_SZIP_NN 32
#define NC_MAX_PIXELS_PER_BLOCK 32
#define NC_NOQUANTIZE 0
#define NC_QUANTIZE_BITGROOM 1
#define NC_QUANTIZE_GRANULARBR 2
#define NC_QUANTIZE_BITROUND 3

#define NC_COMPOUND_OFFSET(type, member) (offsetof(type, member))
#define NC_UNDEFINED_ENUM_IDENT "_UNDEFINED"

/* Bits of ncopts. */
#define NC_FATAL 1
#define NC_VERBOSE 2

/* Results. A positive one is an errno, and nc_strerror describes them all. */
#define NC_ISSYSERR(status) ((status) > 0)
#define NC_NOERR 0
#define NC_SYSERR (-31)
#define NC_EBADID (-33)
#define NC_ENFILE (-34)
#define NC_EEXIST (-35)
#define NC_EINVAL (-36)
#define NC_EPERM (-37)
#define NC_ENOTINDEFINE (-38)
#define NC_EINDEFINE (-39)
#define NC_EINVALCOORDS (-40)
#define NC_EMAXDIMS (-41)
#define NC_ENAMEINUSE (-42)
#define NC_ENOTATT (-43)
#define NC_EMAXATTS (-44)
#define NC_EBADTYPE (-45)
#define NC_EBADDIM (-46)
#define NC_EUNLIMPOS (-47)
#define NC_EMAXVARS (-48)
#define NC_ENOTVAR (-49)
#define NC_EGLOBAL (-50)
#define NC_ENOTNC (-51)
#define NC_ESTS (-52)
#define NC_EMAXNAME (-53)
#define NC_EUNLIMIT (-54)
#define NC_ENORECVARS (-55)
#define NC_ECHAR (-56)
#define NC_EEDGE (-57)
#define NC_ESTRIDE (-58)
#define NC_EBADNAME (-59)
#define NC_ERANGE (-60)
#define NC_ENOMEM (-61)
#define NC_EVARSIZE (-62)
#define NC_EDIMSIZE (-63)
#define NC_ETRUNC (-64)
#define NC_EAXISTYPE (-65)
#define NC_EDAP (-66)
#define NC_ECURL (-67)
#define NC_EIO (-68)
#define NC_ENODATA (-69)
#define NC_EDAPSVC (-70)
#define NC_EDAS (-71)
#define NC_EDDS (-72)
#define NC_EDATADDS (-73)
#define NC_EDAPURL (-74)
#define NC_EDAPCONSTRAINT (-75)
#define NC_ETRANSLATION (-76)
#define NC_EACCESS (-77)
#define NC_EAUTH (-78)
#define NC_ENOTFOUND (-90)
#define NC_ECANTREMOVE (-91)
#define NC_EINTERNAL (-92)
#define NC_EPNETCDF (-93)
#define NC_EHDFERR (-101)
#define NC_ECANTREAD (-102)
#define NC_ECANTWRITE (-103)
#define NC_ECANTCREATE (-104)
#define NC_EFILEMETA (-105)
#define NC_EDIMMETA (-106)
#define NC_EATTMETA (-107)
#define NC_EVARMETA (-108)
#define NC_ENOCOMPOUND (-109)
#define NC_EATTEXISTS (-110)
#define NC_ENOTNC4 (-111)
#define NC_ESTRICTNC3 (-112)
#define NC_ENOTNC3 (-113)
#define NC_ENOPAR (-114)
#define NC_EPARINIT (-115)
#define NC_EBADGRPID (-116)
#define NC_EBADTYPID (-117)
#define NC_ETYPDEFINED (-118)
#define NC_EBADFIELD (-119)
#define NC_EBADCLASS (-120)
#define NC_EMAPTYPE (-121)
#define NC_ELATEFILL (-122)
#define NC_ELATEDEF (-123)
#define NC_EDIMSCALE (-124)
#define NC_ENOGRP (-125)
#define NC_ESTORAGE (-126)
#define NC_EBADCHUNK (-127)
#define NC_ENOTBUILT (-128)
#define NC_EDISKLESS (-129)
#define NC_ECANTEXTEND (-130)
#define NC_EMPI (-131)
#define NC_EFILTER (-132)
#define NC_ERCFILE (-133)
#define NC_ENULLPAD (-134)
#define NC_EINMEMORY (-135)
#define NC_ENOFILTER (-136)
#define NC_ENCZARR (-137)
#define NC_ES3 (-138)
#define NC_EEMPTY (-139)
#define NC_EOBJECT (-140)
#define NC_ENOOBJECT (-141)
#define NC_EPLUGIN (-142)
