// What C programs rely on, and the Python clients' suites do not reach.

#include <hdf5_hl.h>
#include <string.h>

#include "expect.h"

static hid_t open_with_degree(const char* path, H5F_close_degree_t degree) {
  const hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
  OK(H5Pset_fclose_degree(access, degree));
  const hid_t file = OK(H5Fopen(path, H5F_ACC_RDWR, access));
  OK(H5Pclose(access));
  return file;
}

static void close_degrees(const char* path) {
  OK(H5Fclose(create_file(path)));
  hid_t file = open_with_degree(path, H5F_CLOSE_WEAK);
  hid_t group = OK(H5Gopen(file, "/", H5P_DEFAULT));
  OK(H5Fclose(file));
  OK(H5Gclose(OK(H5Gcreate(group, "late", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
  OK(H5Gclose(group));

  file = open_with_degree(path, H5F_CLOSE_SEMI);
  group = OK(H5Gopen(file, "late", H5P_DEFAULT));
  EXPECT(H5Fclose(file) < 0 && H5Iis_valid(file) > 0);
  OK(H5Gclose(group));
  OK(H5Fclose(file));

  file = open_with_degree(path, H5F_CLOSE_STRONG);
  group = OK(H5Gopen(file, "late", H5P_DEFAULT));
  OK(H5Fclose(file));
  EXPECT(H5Iis_valid(group) == 0);
}

static herr_t note_code(unsigned position, const H5E_error_t* error, void* minor) {
  if (position == 0) *(hid_t*)minor = error->min_num;
  return 0;
}

static void error_stack(hid_t file) {
  EXPECT(H5Gcreate(file, "missing/child", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT) < 0);
  EXPECT(H5Dopen(file, "missing", H5P_DEFAULT) < 0);
  hid_t minor = 0;
  OK(H5Ewalk(H5E_DEFAULT, H5E_WALK_DOWNWARD, note_code, &minor));
  EXPECT(minor == H5E_CANTOPENOBJ);
  OK(H5Ewalk(H5E_DEFAULT, H5E_WALK_UPWARD, note_code, &minor));
  EXPECT(minor == H5E_NOTFOUND);
  EXPECT(H5Lexists(file, "missing", H5P_DEFAULT) == 0 && H5Eget_num(H5E_DEFAULT) == 0);
}

static void null_and_empty_strings(hid_t file) {
  const hid_t type = OK(H5Tcopy(H5T_C_S1));
  OK(H5Tset_size(type, H5T_VARIABLE));
  const hid_t space = OK(H5Screate_simple(1, (hsize_t[]){3}, NULL));
  const hid_t attribute = OK(H5Acreate(file, "words", type, space, H5P_DEFAULT, H5P_DEFAULT));
  const char* written[] = {"one", "", NULL};
  OK(H5Awrite(attribute, type, (const void*)written));
  char* words[3];
  OK(H5Aread(attribute, type, (void*)words));
  EXPECT(strcmp(words[0], "one") == 0 && words[1] != NULL && words[1][0] == '\0' && words[2] == NULL);
  OK(H5Treclaim(type, space, H5P_DEFAULT, (void*)words));
  OK(H5Aclose(attribute));
  OK(H5Sclose(space));
  OK(H5Tclose(type));
}

static void partial_compounds(hid_t file) {
  typedef struct {
    int count;
    double mean;
  } Record;
  const hid_t whole = OK(H5Tcreate(H5T_COMPOUND, sizeof(Record)));
  OK(H5Tinsert(whole, "count", HOFFSET(Record, count), H5T_NATIVE_INT));
  OK(H5Tinsert(whole, "mean", HOFFSET(Record, mean), H5T_NATIVE_DOUBLE));
  const hid_t mean = OK(H5Tcreate(H5T_COMPOUND, sizeof(float)));
  OK(H5Tinsert(mean, "mean", 0, H5T_NATIVE_FLOAT));
  Record records[] = {{1, 0.5}, {2, 1.5}};
  write_matrix(file, whole, (hsize_t[]){1, 2}, H5P_DEFAULT, records);

  const hid_t dataset = OK(H5Dopen(file, "data", H5P_DEFAULT));
  OK(H5Dwrite(dataset, mean, H5S_ALL, H5S_ALL, H5P_DEFAULT, (float[]){7, 8}));
  OK(H5Dread(dataset, whole, H5S_ALL, H5S_ALL, H5P_DEFAULT, records));
  EXPECT(records[0].count == 1 && records[0].mean == 7 && records[1].count == 2 && records[1].mean == 8);
  OK(H5Dclose(dataset));
  OK(H5Tclose(mean));
  OK(H5Tclose(whole));
}

static void names_follow_moves(hid_t file) {
  const hid_t group = OK(H5Gcreate_anon(file, H5P_DEFAULT, H5P_DEFAULT));
  char name[16];
  EXPECT(H5Iget_name(group, name, sizeof name) == 0);
  OK(H5Olink(group, file, "before", H5P_DEFAULT, H5P_DEFAULT));
  OK(H5Lmove(file, "before", H5L_SAME_LOC, "after", H5P_DEFAULT, H5P_DEFAULT));
  EXPECT(H5Iget_name(group, name, sizeof name) == 6 && strcmp(name, "/after") == 0);
  OK(H5Oset_comment(group, "moved"));
  EXPECT(H5Oget_comment_by_name(file, "after", name, sizeof name, H5P_DEFAULT) == 5 && strcmp(name, "moved") == 0);
  OK(H5Gclose(group));
}

static void combined_selections(void) {
  const hid_t space = OK(H5Screate_simple(2, (hsize_t[]){3, 4}, NULL));
  OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0, 0}, NULL, (hsize_t[]){2, 2}, NULL));
  OK(H5Sselect_hyperslab(space, H5S_SELECT_XOR, (hsize_t[]){1, 1}, NULL, (hsize_t[]){1, 2}, NULL));
  OK(H5Soffset_simple(space, (hssize_t[]){1, 1}));
  EXPECT(H5Sselect_valid(space) > 0 && H5Sis_regular_hyperslab(space) == 0);
  const int grid[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  int picked[4];
  OK(H5Dgather(space, grid, H5T_NATIVE_INT, sizeof picked, picked, NULL, NULL));
  EXPECT(memcmp(picked, (int[]){5, 6, 9, 11}, sizeof picked) == 0);
  OK(H5Soffset_simple(space, (hssize_t[]){2, 0}));
  EXPECT(H5Sselect_valid(space) == 0);
  OK(H5Sclose(space));
}

static void whole_arrays(hid_t file) {
  OK(H5LTmake_dataset_int(file, "whole", 2, (hsize_t[]){1, 3}, (int[]){4, 5, 6}));
  OK(H5LTset_attribute_string(file, "whole", "unit", "kelvin"));
  OK(H5LTset_attribute_string(file, "whole", "unit", "metre"));
  OK(H5LTset_attribute_float(file, "whole", "range", (float[]){-1, 9}, 2));
  hsize_t shape[2];
  H5T_class_t type_class;
  size_t size;
  OK(H5LTget_dataset_info(file, "whole", shape, &type_class, &size));
  EXPECT(shape[1] == 3 && type_class == H5T_INTEGER && size == sizeof(int));
  double values[3];
  long range[2];
  char unit[8];
  OK(H5LTread_dataset_double(file, "whole", values));
  OK(H5LTget_attribute_long(file, "whole", "range", range));
  OK(H5LTget_attribute_string(file, "whole", "unit", unit));
  EXPECT(values[2] == 6 && range[0] == -1 && strcmp(unit, "metre") == 0);
  EXPECT(H5LTpath_valid(file, "/whole", true) > 0 && H5LTpath_valid(file, "/missing/whole", false) == 0);
}

static void file_image(hid_t file) {
  OK(H5Fflush(file, H5F_SCOPE_LOCAL));
  const size_t size = (size_t)OK(H5Fget_file_image(file, NULL, 0));
  void* image = malloc(size);
  OK(H5Fget_file_image(file, image, size));
  const hid_t copy = OK(H5LTopen_file_image(image, size, H5LT_FILE_IMAGE_OPEN_RW));
  free(image);
  OK(H5Ldelete(copy, "after", H5P_DEFAULT));
  EXPECT(H5Aexists(copy, "words") > 0 && H5Lexists(file, "after", H5P_DEFAULT) > 0);
  OK(H5Fclose(copy));
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  OK(H5check());
  OK(H5Eset_auto(H5E_DEFAULT, NULL, NULL));
  close_degrees(argv[1]);
  const hid_t file = create_file(argv[1]);
  error_stack(file);
  null_and_empty_strings(file);
  partial_compounds(file);
  names_follow_moves(file);
  combined_selections();
  whole_arrays(file);
  file_image(file);
  OK(H5Fclose(file));
}
