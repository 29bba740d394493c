// A registered filter sees each chunk once, however few slots the cache has. On libhdf5 it sees them again and again.

#include "expect.h"

enum { COUNTING_FILTER = 300, LOCAL_PARAMETER = 77 };

static size_t decoded_bytes;

static size_t count_bytes(unsigned flags, size_t count, const unsigned parameters[], size_t size, size_t* capacity,
                          void** chunk) {
  EXPECT(count == 1 && parameters[0] == LOCAL_PARAMETER && *capacity >= size && *chunk != NULL);
  if (flags & H5Z_FLAG_REVERSE) decoded_bytes += size;
  return size;
}

static herr_t set_local(hid_t creation, hid_t type, hid_t chunk) {
  EXPECT(H5Tget_size(type) == sizeof(int) && H5Sget_simple_extent_ndims(chunk) == 2);
  return H5Pmodify_filter(creation, COUNTING_FILTER, H5Z_FLAG_MANDATORY, 1, (unsigned[]){LOCAL_PARAMETER});
}

static void write_ramp(const char* path, const hsize_t shape[2], const hsize_t chunk[2]) {
  int* values = malloc(shape[0] * shape[1] * sizeof(int));
  for (hsize_t index = 0; index < shape[0] * shape[1]; ++index) values[index] = (int)index;
  const hid_t creation = OK(H5Pcreate(H5P_DATASET_CREATE));
  OK(H5Pset_chunk(creation, 2, chunk));
  OK(H5Pset_filter(creation, COUNTING_FILTER, H5Z_FLAG_MANDATORY, 0, NULL));
  const hid_t file = create_file(path);
  write_matrix(file, H5T_NATIVE_INT, shape, creation, values);
  OK(H5Fclose(file));
  OK(H5Pclose(creation));
  free(values);
}

/// Reads one index of `axis` at a time, and returns the bytes that were decoded.
static size_t read_lines(const char* path, const hsize_t shape[2], int axis, size_t cache_size) {
  const hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
  OK(H5Pset_cache(access, 0, 5, cache_size, 0.75));
  const hid_t file = OK(H5Fopen(path, H5F_ACC_RDONLY, access));
  const hid_t dataset = OK(H5Dopen(file, "data", H5P_DEFAULT));
  const hid_t space = OK(H5Dget_space(dataset));
  const hsize_t length = shape[1 - axis];
  const hid_t memory = OK(H5Screate_simple(1, &length, NULL));
  int* line = malloc(length * sizeof(int));
  decoded_bytes = 0;
  for (hsize_t index = 0; index < shape[axis]; ++index) {
    hsize_t start[2] = {0, 0};
    hsize_t count[2] = {shape[0], shape[1]};
    start[axis] = index;
    count[axis] = 1;
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
    OK(H5Dread(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, line));
    for (hsize_t along = 0; along < length; ++along) {
      EXPECT(line[along] == (int)(axis == 0 ? index * shape[1] + along : along * shape[1] + index));
    }
  }
  free(line);
  OK(H5Sclose(memory));
  OK(H5Sclose(space));
  OK(H5Dclose(dataset));
  OK(H5Fclose(file));
  OK(H5Pclose(access));
  return decoded_bytes;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const H5Z_class_t filter = {H5Z_CLASS_T_VERS, COUNTING_FILTER, 1, 1, "counting", NULL, set_local, count_bytes};
  OK(H5Zregister(&filter));
  const size_t roomy = (size_t)10 << 20;

  const hsize_t tall[] = {9000, 9};
  write_ramp(argv[1], tall, (hsize_t[]){2000, 2});
  EXPECT(read_lines(argv[1], tall, 0, roomy) == 400000);

  const hsize_t wide[] = {300, 600};
  write_ramp(argv[1], wide, (hsize_t[]){100, 100});
  EXPECT(read_lines(argv[1], wide, 1, roomy) == 720000);
  // With no cache, each of the 100 columns of a chunk decodes it.
  EXPECT(read_lines(argv[1], wide, 1, 0) == (size_t)100 * 720000);
}
