// Threads share a file and the table of IDs, and each has its own errors. libhdf5 needs its thread-safe build for this.

#include <pthread.h>

#include "expect.h"

enum { THREADS = 4, ROUNDS = 200 };

static hid_t file;

static void* work(void* argument) {
  const int thread = *(int*)argument;
  OK(H5Eset_auto(H5E_DEFAULT, NULL, NULL));
  for (int round = 0; round < ROUNDS; ++round) {
    char name[32];
    snprintf(name, sizeof name, "%d-%d", thread, round);
    EXPECT(H5Gopen(file, name, H5P_DEFAULT) < 0 && H5Eget_num(H5E_DEFAULT) > 0);
    const hid_t group = OK(H5Gcreate(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    EXPECT(H5Eget_num(H5E_DEFAULT) == 0);
    write_matrix(group, H5T_NATIVE_INT, (hsize_t[]){1, 2}, H5P_DEFAULT, (int[]){thread, round});
    const hid_t dataset = OK(H5Dopen(group, "data", H5P_DEFAULT));
    double values[2];
    OK(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    EXPECT(values[0] == thread && values[1] == round && H5Fget_obj_count(file, H5F_OBJ_DATASET) >= 1);
    OK(H5Dclose(dataset));
    OK(H5Gclose(group));
    EXPECT(H5Iis_valid(group) == 0);
  }
  return NULL;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  file = create_file(argv[1]);
  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int index = 0; index < THREADS; ++index) {
    numbers[index] = index;
    EXPECT(pthread_create(&threads[index], NULL, work, &numbers[index]) == 0);
  }
  for (int index = 0; index < THREADS; ++index) pthread_join(threads[index], NULL);
  H5G_info_t root;
  OK(H5Gget_info(file, &root));
  EXPECT(root.nlinks == (hsize_t)THREADS * ROUNDS && H5Fget_obj_count(file, H5F_OBJ_ALL) == 1);
  OK(H5Fclose(file));
}
