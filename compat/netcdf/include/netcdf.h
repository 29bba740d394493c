/* netCDF's C interface, as of libnetcdf 4.10. Every function is thread-safe. docs/netcdf.md lists the differences.
 *
 * Unless it says otherwise, a function returns NC_NOERR or an error code, and skips any result whose pointer is null.
 */
#pragma once

#include <errno.h>

#include "netcdf_constants.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int nc_type;

typedef struct {
  size_t len;
  void* p;
} nc_vlen_t;

typedef struct NC_memio {
  size_t size;
  void* memory;
  int flags;
} NC_memio;

/* The library. */
const char* nc_inq_libvers(void);
const char* nc_strerror(int status);
int nc_initialize(void);
int nc_finalize(void);
int nc_set_default_format(int format, int* old_format);
int nc_set_log_level(int level);
int nc_set_alignment(int threshold, int alignment);
int nc_get_alignment(int* threshold, int* alignment);
int nc_rc_set(const char* key, const char* value);
/* The caller frees the result. */
char* nc_rc_get(const char* key);

/* The folders in which filter plugins are looked for. They are libhdf5's too. */
typedef struct NCPluginList {
  size_t ndirs;
  char** dirs;
} NCPluginList;
int nc_plugin_path_ndirs(size_t* count);
/* The names come from `malloc`, as does `dirs` unless the caller gives room. */
int nc_plugin_path_get(NCPluginList* folders);
int nc_plugin_path_set(NCPluginList* folders);
int ncaux_plugin_path_clear(NCPluginList* folders);

/* Chunk caches. `slots`, which libnetcdf calls nelems, is reported back and limits nothing. */
int nc_set_chunk_cache(size_t size, size_t slots, float preemption);
int nc_get_chunk_cache(size_t* size, size_t* slots, float* preemption);
int nc_set_var_chunk_cache(int ncid, int varid, size_t size, size_t slots, float preemption);
int nc_get_var_chunk_cache(int ncid, int varid, size_t* size, size_t* slots, float* preemption);

/* Files. */
int nc_create(const char* path, int mode, int* ncid);
int nc__create(const char* path, int mode, size_t initial_size, size_t* buffer_hint, int* ncid);
int nc_create_mem(const char* name, int mode, size_t initial_size, int* ncid);
int nc_open(const char* path, int mode, int* ncid);
int nc__open(const char* path, int mode, size_t* buffer_hint, int* ncid);
int nc_open_mem(const char* name, int mode, size_t size, void* memory, int* ncid);
int nc_open_memio(const char* name, int mode, NC_memio* image, int* ncid);
int nc_redef(int ncid);
int nc_enddef(int ncid);
int nc__enddef(int ncid, size_t after_header, size_t data_alignment, size_t before_records, size_t record_alignment);
int nc_sync(int ncid);
int nc_abort(int ncid);
int nc_close(int ncid);
int nc_close_memio(int ncid, NC_memio* image);
int nc_delete(const char* path);
int nc_set_fill(int ncid, int mode, int* old_mode);
int nc_inq_path(int ncid, size_t* length, char* path);
int nc_inq_format(int ncid, int* format);
int nc_inq_format_extended(int ncid, int* implementation, int* mode);

/* Groups. */
int nc_inq(int ncid, int* dimensions, int* variables, int* attributes, int* unlimited_dimid);
int nc_inq_ndims(int ncid, int* count);
int nc_inq_nvars(int ncid, int* count);
int nc_inq_natts(int ncid, int* count);
int nc_inq_varids(int ncid, int* count, int* varids);
int nc_def_grp(int ncid, const char* name, int* group);
int nc_rename_grp(int ncid, const char* name);
int nc_inq_ncid(int ncid, const char* name, int* group);
int nc_inq_grp_ncid(int ncid, const char* name, int* group);
int nc_inq_grp_full_ncid(int ncid, const char* path, int* group);
int nc_inq_grps(int ncid, int* count, int* groups);
int nc_inq_grp_parent(int ncid, int* parent);
int nc_inq_grpname(int ncid, char* name);
int nc_inq_grpname_full(int ncid, size_t* length, char* path);
int nc_inq_grpname_len(int ncid, size_t* length);

/* Dimensions. */
int nc_def_dim(int ncid, const char* name, size_t length, int* dimid);
int nc_rename_dim(int ncid, int dimid, const char* name);
int nc_inq_dimid(int ncid, const char* name, int* dimid);
int nc_inq_dimids(int ncid, int* count, int* dimids, int include_parents);
int nc_inq_unlimdim(int ncid, int* dimid);
int nc_inq_unlimdims(int ncid, int* count, int* dimids);
int nc_inq_dim(int ncid, int dimid, char* name, size_t* length);
int nc_inq_dimname(int ncid, int dimid, char* name);
int nc_inq_dimlen(int ncid, int dimid, size_t* length);

/* Types. */
int nc_def_compound(int ncid, size_t size, const char* name, nc_type* type);
int nc_insert_compound(int ncid, nc_type type, const char* name, size_t offset, nc_type field_type);
int nc_insert_array_compound(int ncid, nc_type type, const char* name, size_t offset, nc_type field_type, int rank,
                             const int* lengths);
int nc_def_enum(int ncid, nc_type base, const char* name, nc_type* type);
int nc_insert_enum(int ncid, nc_type type, const char* name, const void* value);
int nc_def_vlen(int ncid, const char* name, nc_type base, nc_type* type);
int nc_def_opaque(int ncid, size_t size, const char* name, nc_type* type);
int nc_inq_typeid(int ncid, const char* name, nc_type* type);
int nc_inq_typeids(int ncid, int* count, int* types);
int nc_inq_type(int ncid, nc_type type, char* name, size_t* size);
int nc_inq_type_equal(int ncid, nc_type type, int other_ncid, nc_type other_type, int* equal);
int nc_inq_user_type(int ncid, nc_type type, char* name, size_t* size, nc_type* base, size_t* parts, int* type_class);
int nc_inq_compound(int ncid, nc_type type, char* name, size_t* size, size_t* fields);
int nc_inq_compound_name(int ncid, nc_type type, char* name);
int nc_inq_compound_size(int ncid, nc_type type, size_t* size);
int nc_inq_compound_nfields(int ncid, nc_type type, size_t* fields);
int nc_inq_compound_field(int ncid, nc_type type, int field, char* name, size_t* offset, nc_type* field_type, int* rank,
                          int* lengths);
int nc_inq_compound_fieldindex(int ncid, nc_type type, const char* name, int* field);
int nc_inq_compound_fieldname(int ncid, nc_type type, int field, char* name);
int nc_inq_compound_fieldoffset(int ncid, nc_type type, int field, size_t* offset);
int nc_inq_compound_fieldtype(int ncid, nc_type type, int field, nc_type* field_type);
int nc_inq_compound_fieldndims(int ncid, nc_type type, int field, int* rank);
int nc_inq_compound_fielddim_sizes(int ncid, nc_type type, int field, int* lengths);
int nc_inq_enum(int ncid, nc_type type, char* name, nc_type* base, size_t* size, size_t* members);
int nc_inq_enum_member(int ncid, nc_type type, int member, char* name, void* value);
int nc_inq_enum_ident(int ncid, nc_type type, long long value, char* name);
int nc_inq_vlen(int ncid, nc_type type, char* name, size_t* size, nc_type* base);
int nc_inq_opaque(int ncid, nc_type type, char* name, size_t* size);

/* Strings and sequences that a read returns come from malloc. The `_all` forms also own the outermost array. */
int nc_free_string(size_t count, char** strings);
int nc_free_vlen(nc_vlen_t* sequence);
int nc_free_vlens(size_t count, nc_vlen_t* sequences);
int nc_reclaim_data(int ncid, nc_type type, void* elements, size_t count);
int nc_reclaim_data_all(int ncid, nc_type type, void* elements, size_t count);
int nc_copy_data(int ncid, nc_type type, const void* elements, size_t count, void* copy);
int nc_copy_data_all(int ncid, nc_type type, const void* elements, size_t count, void** copy);
int nc_put_vlen_element(int ncid, nc_type type, void* element, size_t length, const void* data);
int nc_get_vlen_element(int ncid, nc_type type, const void* element, size_t* length, void* data);

/* Variables. */
int nc_def_var(int ncid, const char* name, nc_type type, int rank, const int* dimids, int* varid);
int nc_rename_var(int ncid, int varid, const char* name);
int nc_copy_var(int ncid, int varid, int to_ncid);
int nc_inq_varid(int ncid, const char* name, int* varid);
int nc_inq_var(int ncid, int varid, char* name, nc_type* type, int* rank, int* dimids, int* attributes);
int nc_inq_varname(int ncid, int varid, char* name);
int nc_inq_vartype(int ncid, int varid, nc_type* type);
int nc_inq_varndims(int ncid, int varid, int* rank);
int nc_inq_vardimid(int ncid, int varid, int* dimids);
int nc_inq_varnatts(int ncid, int varid, int* count);
int nc_def_var_fill(int ncid, int varid, int no_fill, const void* value);
int nc_inq_var_fill(int ncid, int varid, int* no_fill, void* value);
int nc_def_var_chunking(int ncid, int varid, int storage, const size_t* chunks);
int nc_inq_var_chunking(int ncid, int varid, int* storage, size_t* chunks);
int nc_def_var_endian(int ncid, int varid, int endian);
int nc_inq_var_endian(int ncid, int varid, int* endian);
int nc_def_var_quantize(int ncid, int varid, int method, int precision);
int nc_inq_var_quantize(int ncid, int varid, int* method, int* precision);

/* Filters. */
int nc_inq_filter_avail(int ncid, unsigned id);
int nc_def_var_filter(int ncid, int varid, unsigned id, size_t count, const unsigned* parameters);
int nc_inq_var_filter(int ncid, int varid, unsigned* first_id, size_t* count, unsigned* parameters);
int nc_inq_var_filter_ids(int ncid, int varid, size_t* count, unsigned* ids);
int nc_inq_var_filter_info(int ncid, int varid, unsigned id, size_t* count, unsigned* parameters);
int nc_def_var_deflate(int ncid, int varid, int shuffle, int deflate, int level);
int nc_inq_var_deflate(int ncid, int varid, int* shuffle, int* deflate, int* level);
int nc_def_var_fletcher32(int ncid, int varid, int checksum);
int nc_inq_var_fletcher32(int ncid, int varid, int* checksum);
int nc_def_var_szip(int ncid, int varid, int options, int pixels_per_block);
int nc_inq_var_szip(int ncid, int varid, int* options, int* pixels_per_block);
int nc_def_var_bzip2(int ncid, int varid, int level);
int nc_inq_var_bzip2(int ncid, int varid, int* is_used, int* level);
int nc_def_var_zstandard(int ncid, int varid, int level);
int nc_inq_var_zstandard(int ncid, int varid, int* is_used, int* level);
int nc_def_var_blosc(int ncid, int varid, unsigned compressor, unsigned level, unsigned block_size, unsigned shuffle);
int nc_inq_var_blosc(int ncid, int varid, int* is_used, unsigned* compressor, unsigned* level, unsigned* block_size,
                     unsigned* shuffle);

/* Attributes, of a variable or of NC_GLOBAL. */
int nc_inq_att(int ncid, int varid, const char* name, nc_type* type, size_t* length);
int nc_inq_atttype(int ncid, int varid, const char* name, nc_type* type);
int nc_inq_attlen(int ncid, int varid, const char* name, size_t* length);
int nc_inq_attid(int ncid, int varid, const char* name, int* index);
int nc_inq_attname(int ncid, int varid, int index, char* name);
int nc_rename_att(int ncid, int varid, const char* name, const char* new_name);
int nc_del_att(int ncid, int varid, const char* name);
int nc_copy_att(int ncid, int varid, const char* name, int to_ncid, int to_varid);
int nc_put_att_text(int ncid, int varid, const char* name, size_t length, const char* text);
int nc_put_att_string(int ncid, int varid, const char* name, size_t length, const char** strings);

/* The functions that move elements come in one form for each of these, as X(suffix, read into, written from, type). So
 * there are nc_get_vara_float, nc_put_att_int and so on. The form with no suffix uses the type in the file. */
#define PENTAD_NC_CONVERTING_FORMS(X)                                    \
  X(, void, const void, NC_NAT)                                          \
  X(_schar, signed char, const signed char, NC_BYTE)                     \
  X(_uchar, unsigned char, const unsigned char, NC_UBYTE)                \
  X(_ubyte, unsigned char, const unsigned char, NC_UBYTE)                \
  X(_short, short, const short, NC_SHORT)                                \
  X(_ushort, unsigned short, const unsigned short, NC_USHORT)            \
  X(_int, int, const int, NC_INT)                                        \
  X(_uint, unsigned, const unsigned, NC_UINT)                            \
  X(_long, long, const long, sizeof(long) == 8 ? NC_INT64 : NC_INT)      \
  X(_longlong, long long, const long long, NC_INT64)                     \
  X(_ulonglong, unsigned long long, const unsigned long long, NC_UINT64) \
  X(_float, float, const float, NC_FLOAT)                                \
  X(_double, double, const double, NC_DOUBLE)
#define PENTAD_NC_FORMS(X)            \
  PENTAD_NC_CONVERTING_FORMS(X)       \
  X(_text, char, const char, NC_CHAR) \
  X(_string, char*, const char*, NC_STRING)

/* All of a variable, one element, a block, a block with strides, and one whose indices lie `map` elements apart in
 * memory. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PENTAD_NC_DECLARE_ACCESS(name, suffix, Element)                                                       \
  int name##suffix(int ncid, int varid, Element* data);                                                       \
  int name##1##suffix(int ncid, int varid, const size_t* index, Element* data);                               \
  int name##a##suffix(int ncid, int varid, const size_t* start, const size_t* count, Element* data);          \
  int name##s##suffix(int ncid, int varid, const size_t* start, const size_t* count, const ptrdiff_t* stride, \
                      Element* data);                                                                         \
  int name##m##suffix(int ncid, int varid, const size_t* start, const size_t* count, const ptrdiff_t* stride, \
                      const ptrdiff_t* map, Element* data);
#define PENTAD_NC_DECLARE(suffix, Out, In, memory_type) \
  PENTAD_NC_DECLARE_ACCESS(nc_get_var, suffix, Out)     \
  PENTAD_NC_DECLARE_ACCESS(nc_put_var, suffix, In)      \
  int nc_get_att##suffix(int ncid, int varid, const char* name, Out* data);
#define PENTAD_NC_DECLARE_PUT_ATT(suffix, Out, In, memory_type) \
  int nc_put_att##suffix(int ncid, int varid, const char* name, nc_type type, size_t length, In* data);
/* NOLINTEND(bugprone-macro-parentheses) */
PENTAD_NC_FORMS(PENTAD_NC_DECLARE)
PENTAD_NC_CONVERTING_FORMS(PENTAD_NC_DECLARE_PUT_ATT)

/* For netcdf-fortran. A variable's cache size is in MiB, preemption is in percent, and chunks are ints. */
int nc_set_chunk_cache_ints(int size, int slots, int preemption);
int nc_get_chunk_cache_ints(int* size, int* slots, int* preemption);
int nc_set_var_chunk_cache_ints(int ncid, int varid, int size, int slots, int preemption);
int nc_get_var_chunk_cache_ints(int ncid, int varid, int* size, int* slots, int* preemption);
int nc_def_var_chunking_ints(int ncid, int varid, int storage, int* chunks);
int nc_inq_var_chunking_ints(int ncid, int varid, int* storage, int* chunks);

/* Parallel I/O is not built, which these report as NC_ENOPAR. */
int nc_create_par_fortran(const char* path, int mode, int communicator, int info, int* ncid);
int nc_open_par_fortran(const char* path, int mode, int communicator, int info, int* ncid);
int nc_var_par_access(int ncid, int varid, int access);

/* From Cray machines. The processing element is always 0. */
int nc__create_mp(const char* path, int mode, size_t initial_size, int element, size_t* buffer_hint, int* ncid);
int nc__open_mp(const char* path, int mode, int element, size_t* buffer_hint, int* ncid);
int nc_delete_mp(const char* path, int element);
int nc_set_base_pe(int ncid, int element);
int nc_inq_base_pe(int ncid, int* element);

/* As much of version 2 as netcdf-fortran uses. A failure sets ncerr, does what ncopts says, and returns -1. Those two
 * are shared by all threads. */
extern int ncerr;
extern int ncopts;
void nc_advise(const char* function, int status, const char* format, ...);
int nctypelen(nc_type type);
int nccreate(const char* path, int mode);
int ncopen(const char* path, int mode);
int ncsetfill(int ncid, int mode);
int ncredef(int ncid);
int ncendef(int ncid);
int ncsync(int ncid);
int ncabort(int ncid);
int ncclose(int ncid);
int ncinquire(int ncid, int* dimensions, int* variables, int* attributes, int* unlimited_dimid);
int ncdimdef(int ncid, const char* name, long length);
int ncdimid(int ncid, const char* name);
int ncdiminq(int ncid, int dimid, char* name, long* length);
int ncdimrename(int ncid, int dimid, const char* name);
int ncvarid(int ncid, const char* name);
int ncvarinq(int ncid, int varid, char* name, nc_type* type, int* rank, int* dimids, int* attributes);
int ncvarrename(int ncid, int varid, const char* name);
int ncattinq(int ncid, int varid, const char* name, nc_type* type, int* length);
int ncattname(int ncid, int varid, int index, char* name);
int ncattrename(int ncid, int varid, const char* name, const char* new_name);
int ncattcopy(int ncid, int varid, const char* name, int to_ncid, int to_varid);
int ncattdel(int ncid, int varid, const char* name);

#ifdef __cplusplus
}
#endif
