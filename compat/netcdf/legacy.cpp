#include <netcdf.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace {

/// `value` is read after the call that may have set it.
int result(const char* function, int status, const int& value = 0) {
  if (status == NC_NOERR) return value;
  nc_advise(function, status, "failed");
  return -1;
}

}  // namespace

int ncerr = NC_NOERR;
int ncopts = NC_FATAL | NC_VERBOSE;

void nc_advise(const char* function, int status, const char* format, ...) {
  ncerr = NC_ISSYSERR(status) ? NC_SYSERR : status;
  if ((ncopts & NC_VERBOSE) != 0) {
    std::va_list arguments;
    va_start(arguments, format);
    std::fprintf(stderr, "%s: ", function);
    std::vfprintf(stderr, format, arguments);
    std::fprintf(stderr, ": %s\n", nc_strerror(status));
    va_end(arguments);
  }
  if ((ncopts & NC_FATAL) != 0 && status != NC_NOERR) std::exit(ncopts);
}

int nctypelen(nc_type type) {
  size_t size = 0;
  return type <= NC_STRING && nc_inq_type(0, type, nullptr, &size) == NC_NOERR ? static_cast<int>(size) : -1;
}

int nccreate(const char* path, int mode) {
  int ncid = 0;
  return result(__func__, nc_create(path, mode, &ncid), ncid);
}

int ncopen(const char* path, int mode) {
  int ncid = 0;
  return result(__func__, nc_open(path, mode, &ncid), ncid);
}

int ncsetfill(int ncid, int mode) {
  int old_mode = 0;
  return result(__func__, nc_set_fill(ncid, mode, &old_mode), old_mode);
}

int ncredef(int ncid) { return result(__func__, nc_redef(ncid)); }
int ncendef(int ncid) { return result(__func__, nc_enddef(ncid)); }
int ncsync(int ncid) { return result(__func__, nc_sync(ncid)); }
int ncabort(int ncid) { return result(__func__, nc_abort(ncid)); }
int ncclose(int ncid) { return result(__func__, nc_close(ncid)); }

int ncinquire(int ncid, int* dimensions, int* variables, int* attributes, int* unlimited_dimid) {
  return result(__func__, nc_inq(ncid, dimensions, variables, attributes, unlimited_dimid), ncid);
}

int ncdimdef(int ncid, const char* name, long length) {
  int dimid = 0;
  return result(__func__, length < 0 ? NC_EDIMSIZE : nc_def_dim(ncid, name, static_cast<size_t>(length), &dimid),
                dimid);
}

int ncdimid(int ncid, const char* name) {
  int dimid = 0;
  return result(__func__, nc_inq_dimid(ncid, name, &dimid), dimid);
}

int ncdiminq(int ncid, int dimid, char* name, long* length) {
  size_t held = 0;
  const int status = nc_inq_dim(ncid, dimid, name, &held);
  if (length != nullptr) *length = static_cast<long>(held);
  return result(__func__, status, dimid);
}

int ncdimrename(int ncid, int dimid, const char* name) {
  return result(__func__, nc_rename_dim(ncid, dimid, name), dimid);
}

int ncvarid(int ncid, const char* name) {
  int varid = 0;
  return result(__func__, nc_inq_varid(ncid, name, &varid), varid);
}

int ncvarinq(int ncid, int varid, char* name, nc_type* type, int* rank, int* dimids, int* attributes) {
  return result(__func__, nc_inq_var(ncid, varid, name, type, rank, dimids, attributes), varid);
}

int ncvarrename(int ncid, int varid, const char* name) {
  return result(__func__, nc_rename_var(ncid, varid, name), varid);
}

int ncattinq(int ncid, int varid, const char* name, nc_type* type, int* length) {
  size_t held = 0;
  const int status = nc_inq_att(ncid, varid, name, type, &held);
  if (length != nullptr) *length = static_cast<int>(held);
  return result(__func__, status, 1);
}

int ncattname(int ncid, int varid, int index, char* name) {
  return result(__func__, nc_inq_attname(ncid, varid, index, name), index);
}

int ncattrename(int ncid, int varid, const char* name, const char* new_name) {
  return result(__func__, nc_rename_att(ncid, varid, name, new_name), 1);
}

int ncattcopy(int ncid, int varid, const char* name, int to_ncid, int to_varid) {
  return result(__func__, nc_copy_att(ncid, varid, name, to_ncid, to_varid));
}

int ncattdel(int ncid, int varid, const char* name) { return result(__func__, nc_del_att(ncid, varid, name), 1); }

int nc__create_mp(const char* path, int mode, size_t initial_size, int /*element*/, size_t* buffer_hint, int* ncid) {
  return nc__create(path, mode, initial_size, buffer_hint, ncid);
}

int nc__open_mp(const char* path, int mode, int /*element*/, size_t* buffer_hint, int* ncid) {
  return nc__open(path, mode, buffer_hint, ncid);
}

int nc_delete_mp(const char* path, int /*element*/) { return nc_delete(path); }
int nc_set_base_pe(int ncid, int /*element*/) { return nc_inq_format(ncid, nullptr); }

int nc_inq_base_pe(int ncid, int* element) {
  if (element != nullptr) *element = 0;
  return nc_inq_format(ncid, nullptr);
}
