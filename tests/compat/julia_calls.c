// What HDF5.jl and JLD.jl rely on, and other clients do not.

#include <hdf5_hl.h>
#include <string.h>

#include "expect.h"

static const int values[2][3] = {{1, 2, 3}, {4, 5, 6}};

static void elements_can_be_mapped_before_a_flush(hid_t file, const char* path) {
  write_matrix(file, H5T_NATIVE_INT, (hsize_t[]){2, 3}, H5P_DEFAULT, values);
  const hid_t dataset = OK(H5Dopen(file, "data", H5P_DEFAULT));
  const haddr_t offset = H5Dget_offset(dataset);
  int found[2][3] = {{0}};
  FILE* raw = fopen(path, "rb");
  EXPECT(raw != NULL && fseek(raw, (long)offset, SEEK_SET) == 0 && fread(found, sizeof found, 1, raw) == 1);
  EXPECT(fclose(raw) == 0 && memcmp(found, values, sizeof found) == 0);
  OK(H5Dclose(dataset));
}

static void an_image_has_no_user_block(hid_t file) {
  static char image[1 << 16];
  OK(H5Fflush(file, H5F_SCOPE_LOCAL));
  const size_t size = (size_t)OK(H5Fget_file_image(file, image, sizeof image));
  EXPECT(memcmp(image, "\211HDF", 4) == 0);
  const hid_t copy = OK(H5LTopen_file_image(image, size, 0));
  int found[2][3] = {{0}};
  OK(H5LTread_dataset_int(copy, "data", found[0]));
  EXPECT(memcmp(found, values, sizeof found) == 0);
  OK(H5Fclose(copy));
}

static void a_type_has_a_text(void) {
  const hid_t pair = OK(H5Tarray_create(H5T_STD_I16BE, 1, (hsize_t[]){2}));
  const hid_t type = OK(H5Tcreate(H5T_COMPOUND, 12));
  OK(H5Tinsert(type, "x", 0, H5T_NATIVE_DOUBLE) | H5Tinsert(type, "pair", 8, pair));
  const char* expected =
      "H5T_COMPOUND {\n      H5T_IEEE_F64LE \"x\" : 0;\n"
      "      H5T_ARRAY {\n         [2] H5T_STD_I16BE\n      } \"pair\" : 8;\n   }";
  char text[256];
  size_t room = 0;
  OK(H5LTdtype_to_text(type, NULL, H5LT_DDL, &room));
  EXPECT(room == strlen(expected) + 1);
  OK(H5LTdtype_to_text(type, text, H5LT_DDL, &room));
  EXPECT(strcmp(text, expected) == 0);
  OK(H5Tclose(type) | H5Tclose(pair));
}

static void a_file_is_created_for_swmr_with_default_bounds(const char* path) {
  const hid_t file = OK(H5Fcreate(path, H5F_ACC_TRUNC | H5F_ACC_SWMR_WRITE, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t creation = OK(H5Pcreate(H5P_DATASET_CREATE));
  OK(H5Pset_chunk(creation, 2, (hsize_t[]){2, 2}));
  write_matrix(file, H5T_NATIVE_INT, (hsize_t[]){2, 3}, creation, values);
  const hid_t dataset = OK(H5Dopen(file, "data", H5P_DEFAULT));
  hsize_t size = 0;
  OK(H5Dget_chunk_storage_size(dataset, (hsize_t[]){0, 1}, &size));
  EXPECT(size == 4 * sizeof(int));
  OK(H5Dclose(dataset) | H5Pclose(creation) | H5Fclose(file));
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const hid_t creation = OK(H5Pcreate(H5P_FILE_CREATE));
  OK(H5Pset_userblock(creation, 512));
  const hid_t file = OK(H5Fcreate(argv[1], H5F_ACC_TRUNC, creation, H5P_DEFAULT));
  elements_can_be_mapped_before_a_flush(file, argv[1]);
  an_image_has_no_user_block(file);
  OK(H5Fclose(file) | H5Pclose(creation));
  a_type_has_a_text();
  a_file_is_created_for_swmr_with_default_bounds(argv[1]);
}
