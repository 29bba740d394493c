// Edits a classic file in stages, on any libnetcdf, and fails at one step of its writing:
//
//     interrupted FILE MODE LAST_STAGE [kill|full STEP]
//
// Stage 0 makes the file, and is run alone. A step is a page of a write, a resize or a rename. It prints each step,
// each barrier, and each stage that has been flushed.

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): it is for programs to define.
#include <errno.h>
#include <fcntl.h>
#include <netcdf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define SIZES(...) ((size_t[]){__VA_ARGS__})

enum { page = 4096, columns = 1500 };

static int ncid;
static int kills;
static long steps_left = -1;

// Returns whether the disk is full.
static int fails(const char* step, long long offset) {
  if (steps_left == 0 && kills) raise(SIGKILL);
  if (steps_left == 0) return errno = ENOSPC;
  --steps_left;
  dprintf(STDOUT_FILENO, "%s %lld\n", step, offset);
  return 0;
}

// These four take the place of the C library's. A kill can cut a write at any page.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

ssize_t pwritev(int file, const struct iovec* parts, int count, off_t offset) {
  if (count == 0) return 0;
  if (fails("write", offset)) return -1;
  const size_t room = page - offset % page;
  return pwrite(file, parts->iov_base, parts->iov_len < room ? parts->iov_len : room, offset);
}

int ftruncate(int file, off_t size) { return fails("resize", size) ? -1 : (int)syscall(SYS_ftruncate, file, size); }
int rename(const char* from, const char* to) {
  return fails("rename", 0) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
int fdatasync(int file) { return dprintf(STDOUT_FILENO, "barrier %d\n", file) < 0; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void check(int status) {
  if (status == NC_NOERR) return;
  nc_close(ncid);
  exit(3);
}

static int define(const char* name, nc_type type, int rank, const int* dimids) {
  int varid = 0;
  check(nc_def_var(ncid, name, type, rank, dimids, &varid));
  return varid;
}

static void put_row(int varid, const size_t* start, const size_t* count) {
  int values[columns];
  for (int index = 0; index < columns; ++index) values[index] = index + 1000 * (varid + (int)start[0]);
  check(nc_put_vara_int(ncid, varid, start, count, values));
}

// Leaves the other record variables to be filled.
static void append(size_t record) {
  put_row(1, SIZES(record, 0), SIZES(1, columns));
  put_row(1, SIZES(record + 1, 0), SIZES(1, columns));
}

static void put_text(const char* name, size_t length) {
  static char text[3 * page];
  check(nc_put_att_text(ncid, NC_GLOBAL, name, length, memset(text, name[0], length)));
}

static void create(const char* path, int mode) {
  int dimids[2];
  check(nc_create(path, mode, &ncid));
  check(nc_def_dim(ncid, "t", NC_UNLIMITED, &dimids[0]));
  check(nc_def_dim(ncid, "x", columns, &dimids[1]));
  define("fixed", NC_INT, 1, &dimids[1]);
  define("series", NC_FLOAT, 2, dimids);
  define("lagging", NC_SHORT, 1, dimids);
  check(nc__enddef(ncid, 6000, 4, 8000, 4));
  put_row(0, SIZES(0), SIZES(columns));
  append(0);
}

static void redefine(int stage) {
  check(nc_redef(ncid));
  switch (stage) {
    case 2: put_text("a short one", 10); break;
    case 3: define("in_the_gap", NC_INT, 1, (int[]){1}); break;
    case 4: put_text("over_two_pages", 5000); break;
    case 5: define("moves_the_records", NC_DOUBLE, 1, (int[]){1}); break;
    case 6: define("widens_the_records", NC_BYTE, 1, (int[]){0}); break;
    default: put_text("moves_everything", 10000);
  }
  check(nc_enddef(ncid));
}

int main(int argc, char** argv) {
  if (argc != 4 && argc != 6) return 2;
  const long last_stage = strtol(argv[3], NULL, 10);
  if (argc == 6) {
    kills = strcmp(argv[4], "kill") == 0;
    steps_left = strtol(argv[5], NULL, 10);
  }
  last_stage == 0 ? create(argv[1], (int)strtol(argv[2], NULL, 10)) : check(nc_open(argv[1], NC_WRITE, &ncid));
  for (int stage = 1; stage <= last_stage; ++stage) {
    stage == 1 ? append(2) : stage == 8 ? append(4) : redefine(stage);
    check(nc_sync(ncid));
    dprintf(STDOUT_FILENO, "flushed %d\n", stage);
  }
  check(nc_close(ncid));
}
