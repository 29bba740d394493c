// Loads a file 100,000 times as JLD.jl does: each round leaks a datatype, and lists the file's objects before closing.

#include <malloc.h>

#include "expect.h"

enum { ROUNDS = 100000, WARM_UP = 1000 };

static const double matrix[5][5] = {{1, 2}, {3}, [4] = {[4] = 25}};

/// Kept where a leak checker sees them.
static hid_t leaked[WARM_UP + 2 * ROUNDS];
static size_t leak_count;

static size_t allocated(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void load(const char* path) {
  const hid_t file = OK(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
  const hid_t dataset = OK(H5Dopen(file, "data", H5P_DEFAULT));
  leaked[leak_count++] = OK(H5Dget_type(dataset));
  double values[5][5];
  OK(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  EXPECT(values[0][1] == matrix[0][1] && values[4][4] == matrix[4][4]);

  const unsigned kinds = H5F_OBJ_LOCAL | H5F_OBJ_DATASET | H5F_OBJ_GROUP | H5F_OBJ_DATATYPE | H5F_OBJ_ATTR;
  hid_t open[2];
  EXPECT(H5Fget_obj_count(file, kinds) == 1 && H5Fget_obj_ids(file, kinds, 2, open) == 1 && open[0] == dataset);
  OK(H5Oclose(open[0]));
  OK(H5Fclose(file));
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const hid_t file = create_file(argv[1]);
  write_matrix(file, H5T_NATIVE_DOUBLE, (hsize_t[]){5, 5}, H5P_DEFAULT, matrix);
  OK(H5Fclose(file));
  for (int round = 0; round < WARM_UP; ++round) load(argv[1]);

  const size_t at_start = allocated();
  for (int round = 0; round < ROUNDS; ++round) leaked[leak_count++] = OK(H5Tcopy(H5T_NATIVE_DOUBLE));
  const size_t for_ids_alone = allocated() - at_start;
  for (int round = 0; round < ROUNDS; ++round) load(argv[1]);
  // Less than one byte a round is left over.
  EXPECT(allocated() - at_start < 2 * for_ids_alone + ROUNDS);

  EXPECT(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_DATASET) == 0);
  for (size_t index = 0; index < leak_count; ++index) OK(H5Tclose(leaked[index]));
}
