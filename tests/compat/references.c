// H5R_ref_t. With a second argument, it only checks files that an earlier run left, perhaps on the other library.

#include <string.h>

#include "expect.h"

enum { to_group, to_region, to_attribute, to_other_file, to_nothing, count };

typedef struct {
  int label;
  H5R_ref_t target;
  hvl_t more;
} Entry;

static const int values[2][3] = {{1, 2, 3}, {4, 5, 6}};
static char other_path[4096];

static hid_t entry_type(void) {
  const hid_t list = OK(H5Tvlen_create(H5T_STD_REF));
  const hid_t type = OK(H5Tcreate(H5T_COMPOUND, sizeof(Entry)));
  OK(H5Tinsert(type, "label", HOFFSET(Entry, label), H5T_NATIVE_INT));
  OK(H5Tinsert(type, "target", HOFFSET(Entry, target), H5T_STD_REF));
  OK(H5Tinsert(type, "more", HOFFSET(Entry, more), list));
  OK(H5Tclose(list));
  return type;
}

static void write_vector(hid_t file, const char* name, hid_t type, hsize_t length, const void* data) {
  const hid_t space = OK(H5Screate_simple(1, &length, NULL));
  const hid_t dataset = OK(H5Dcreate(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  OK(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  OK(H5Dclose(dataset));
  OK(H5Sclose(space));
}

static void read_vector(hid_t file, const char* name, hid_t type, void* data) {
  const hid_t dataset = OK(H5Dopen(file, name, H5P_DEFAULT));
  OK(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  OK(H5Dclose(dataset));
}

static bool leads_to(H5R_ref_t* reference, const char* path) {
  char name[64];
  return H5Rget_obj_name(reference, H5P_DEFAULT, name, sizeof name) == (ssize_t)strlen(path) && strcmp(name, path) == 0;
}

static void write_files(const char* path) {
  const hid_t other = create_file(other_path);
  const hid_t file = create_file(path);
  write_matrix(other, H5T_NATIVE_INT, (hsize_t[]){1, 3}, H5P_DEFAULT, values[1]);
  write_matrix(file, H5T_NATIVE_INT, (hsize_t[]){2, 3}, H5P_DEFAULT, values);
  OK(H5Gclose(OK(H5Gcreate(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
  const hid_t column = OK(H5Screate_simple(2, (hsize_t[]){2, 3}, NULL));
  OK(H5Sselect_hyperslab(column, H5S_SELECT_SET, (hsize_t[]){0, 1}, NULL, (hsize_t[]){2, 1}, NULL));

  H5R_ref_t made[count];
  memset(made, 0, sizeof made);
  OK(H5Rcreate_object(file, "group", H5P_DEFAULT, &made[to_group]));
  OK(H5Rcreate_region(file, "data", column, H5P_DEFAULT, &made[to_region]));
  OK(H5Rcreate_attr(file, "group", "link", H5P_DEFAULT, &made[to_attribute]));
  OK(H5Rcreate_object(other, "data", H5P_DEFAULT, &made[to_other_file]));
  EXPECT(H5Rcreate_object(file, "absent", H5P_DEFAULT, &made[to_nothing]) < 0);
  write_vector(file, "references", H5T_STD_REF, count, made);

  const hid_t type = entry_type();
  write_vector(file, "entries", type, 1, &(Entry){7, made[to_group], {2, &made[to_region]}});
  const hid_t scalar = OK(H5Screate(H5S_SCALAR));
  const hid_t attribute =
      OK(H5Acreate_by_name(file, "group", "link", H5T_STD_REF, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  OK(H5Awrite(attribute, H5T_STD_REF, &made[to_region]));
  hobj_ref_t old = 0;
  OK(H5Rcreate(&old, file, "group", H5R_OBJECT, H5I_INVALID_HID));
  write_vector(file, "old", H5T_STD_REF_OBJ, 1, &old);

  for (int i = 0; i < count; ++i) OK(H5Rdestroy(&made[i]));
  OK(H5Aclose(attribute) | H5Sclose(scalar) | H5Sclose(column) | H5Tclose(type) | H5Fclose(file) | H5Fclose(other));
}

static void check_region(H5R_ref_t* reference) {
  EXPECT(H5Rget_type(reference) == H5R_DATASET_REGION2);
  const hid_t dataset = OK(H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t region = OK(H5Ropen_region(reference, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t pair = OK(H5Screate_simple(1, (hsize_t[]){2}, NULL));
  int column[2];
  OK(H5Dread(dataset, H5T_NATIVE_INT, pair, region, H5P_DEFAULT, column));
  EXPECT(column[0] == 2 && column[1] == 5);
  OK(H5Sclose(pair) | H5Sclose(region) | H5Dclose(dataset));
}

static void check_attribute(H5R_ref_t* reference) {
  char name[16];
  EXPECT(H5Rget_type(reference) == H5R_ATTR);
  EXPECT(H5Rget_attr_name(reference, name, sizeof name) >= 4 && strcmp(name, "link") == 0);
  const hid_t attribute = OK(H5Ropen_attr(reference, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t type = OK(H5Aget_type(attribute));
  EXPECT(H5Tequal(type, H5T_STD_REF) > 0 && H5Tget_size(type) == sizeof(H5R_ref_t));
  H5R_ref_t inner;
  OK(H5Aread(attribute, type, &inner));
  check_region(&inner);
  OK(H5Rdestroy(&inner) | H5Tclose(type) | H5Aclose(attribute));
}

static void check_other_file(H5R_ref_t* reference) {
  char name[sizeof other_path];
  EXPECT(H5Rget_file_name(reference, name, sizeof name) > 0 && strcmp(name, other_path) == 0);
  const hid_t dataset = OK(H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT));
  int row[3];
  OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, row));
  EXPECT(memcmp(row, values[1], sizeof row) == 0);
  OK(H5Dclose(dataset));
}

static void check_files(const char* path) {
  const hid_t file = OK(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
  const hid_t type = entry_type();
  H5R_ref_t found[count];
  H5R_ref_t old;
  Entry entry;
  read_vector(file, "references", H5T_STD_REF, found);
  read_vector(file, "entries", type, &entry);
  read_vector(file, "old", H5T_STD_REF, &old);
  // The references keep it open.
  OK(H5Fclose(file));

  H5O_type_t kind = H5O_TYPE_UNKNOWN;
  OK(H5Rget_obj_type3(&found[to_group], H5P_DEFAULT, &kind));
  EXPECT(kind == H5O_TYPE_GROUP && H5Rget_type(&found[to_group]) == H5R_OBJECT2 &&
         leads_to(&found[to_group], "/group"));
  EXPECT(H5Rget_type(&old) == H5R_OBJECT2 && leads_to(&old, "/group"));
  EXPECT(H5Ropen_region(&found[to_group], H5P_DEFAULT, H5P_DEFAULT) < 0);
  EXPECT(H5Ropen_attr(&found[to_group], H5P_DEFAULT, H5P_DEFAULT) < 0);
  EXPECT(H5Ropen_object(&found[to_nothing], H5P_DEFAULT, H5P_DEFAULT) < 0);
  check_region(&found[to_region]);
  check_attribute(&found[to_attribute]);
  check_other_file(&found[to_other_file]);

  H5R_ref_t* more = entry.more.p;
  EXPECT(entry.label == 7 && entry.more.len == 2);
  EXPECT(H5Requal(&entry.target, &found[to_group]) > 0 && H5Requal(&entry.target, &found[to_attribute]) == 0);
  EXPECT(H5Requal(&more[1], &found[to_attribute]) > 0);
  H5R_ref_t copy;
  OK(H5Rcopy(more, &copy));
  const hid_t scalar = OK(H5Screate(H5S_SCALAR));
  OK(H5Treclaim(type, scalar, H5P_DEFAULT, &entry));
  for (int i = 0; i < count; ++i) OK(H5Rdestroy(&found[i]));
  check_region(&copy);
  OK(H5Rdestroy(&copy) | H5Rdestroy(&old) | H5Sclose(scalar) | H5Tclose(type));
}

int main(int argc, char** argv) {
  EXPECT(argc >= 2);
  OK(H5Eset_auto(H5E_DEFAULT, NULL, NULL));
  snprintf(other_path, sizeof other_path, "%s.other", argv[1]);
  if (argc == 2) write_files(argv[1]);
  check_files(argv[1]);
  EXPECT(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == 0);
}
