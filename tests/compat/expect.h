// Each program here takes the path of a file to work in, and passes on libhdf5 too unless it says otherwise.
#pragma once

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect_at(bool holds, const char* claim, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: expected %s\n", file, line, claim);
  abort();
}

static inline int64_t ok_at(int64_t result, const char* call, const char* file, int line) {
  expect_at(result >= 0, call, file, line);
  return result;
}

#define EXPECT(claim) expect_at(claim, #claim, __FILE__, __LINE__)
/// The result of a call that must succeed.
#define OK(call) ok_at(call, #call, __FILE__, __LINE__)

static inline hid_t create_file(const char* path) {
  return OK(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

/// A dataset `data` of two axes that holds `values`.
static inline void write_matrix(hid_t file, hid_t type, const hsize_t shape[2], hid_t creation, const void* values) {
  const hid_t space = OK(H5Screate_simple(2, shape, NULL));
  const hid_t dataset = OK(H5Dcreate(file, "data", type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
  OK(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  OK(H5Dclose(dataset));
  OK(H5Sclose(space));
}
