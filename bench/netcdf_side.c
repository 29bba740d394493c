// The netCDF set, for any libnetcdf. `bench_netcdf ROW FILE [OPTION...]` prints the nanoseconds that the row took once.
// Rows that write make the files that the others read. Values are checked outside the timed part.

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define OK(call) require((call) == NC_NOERR, #call)
#define SIZES(...) ((size_t[]){__VA_ARGS__})

enum { wide_variables = 1630, wide_dimensions = 129, wide_rows = 41, wide_columns = 100 };
enum { planes = 200, side = 512, records = 100, grid = 1000 };

static const char* path;
static char** options;
static int ncid;
static struct timespec started;

static void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void start(void) { clock_gettime(CLOCK_MONOTONIC, &started); }

static long elapsed(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec - started.tv_sec) * 1000000000 + now.tv_nsec - started.tv_nsec;
}

static void start_and_open(void) {
  start();
  OK(nc_open(path, NC_NOWRITE, &ncid));
}

static void close_and_stop(void) {
  OK(nc_close(ncid));
  printf("%ld\n", elapsed());
}

// A smooth field with a little noise, which floats hold exactly.
static float value_at(size_t index) { return (float)(index / 64 % 4096 + (index * 2654435761U >> 13) % 8); }

static float* field(size_t count) {
  float* values = malloc(count * sizeof *values);
  for (size_t index = 0; index < count; ++index) values[index] = value_at(index);
  return values;
}

static int define_variable(nc_type type, const size_t lengths[3]) {
  int dimids[3];
  int varid = 0;
  for (int axis = 0; axis < 3; ++axis) OK(nc_def_dim(ncid, (char[]){"zyx"[axis], 0}, lengths[axis], &dimids[axis]));
  OK(nc_def_var(ncid, "field", type, 3, dimids, &varid));
  return varid;
}

// The options are the base type's number, how many sequences there are, and their length.
static nc_type base;
static size_t base_size;
static size_t sequences;
static size_t sequence_length;
static int group;
static const char word[] = "a word";

static nc_vlen_t* take_vlen_options(void) {
  require(options[0] && options[1] && options[2], "three options");
  base = (nc_type)strtol(options[0], NULL, 10);
  sequences = strtoul(options[1], NULL, 10);
  sequence_length = strtoul(options[2], NULL, 10);
  base_size = base == NC_USHORT ? 2 : base == NC_DOUBLE || base == NC_STRING ? 8 : 1;
  return calloc(sequences, sizeof(nc_vlen_t));
}

// Prints the time of all rounds, and then that of `get` alone.
static void time_vlens(void (*get)(nc_vlen_t*), nc_vlen_t* values) {
  const size_t rounds = base == NC_STRING ? 100 : 1000;
  long getting = 0;
  start();
  for (size_t round = 0; round < rounds; ++round) {
    getting -= elapsed();
    get(values);
    getting += elapsed();
    for (size_t index = 0; base == NC_STRING && index < sequences; ++index) {
      OK(nc_free_string(sequence_length, (char**)values[index].p));
    }
    OK(nc_free_vlens(sequences, values));
  }
  printf("%ld %ld\n", elapsed(), getting);
}

static void get_vlens(nc_vlen_t* values) { OK(nc_get_att(group, 0, "lists", values)); }

static void allocate_vlens(nc_vlen_t* values) {
  for (size_t index = 0; index < sequences; ++index) {
    values[index] = (nc_vlen_t){sequence_length, malloc(sequence_length * base_size)};
    for (size_t place = 0; base == NC_STRING && place < sequence_length; ++place) {
      ((char**)values[index].p)[place] = malloc(sizeof word);
    }
  }
}

static void vlen_floor(void) { time_vlens(allocate_vlens, take_vlen_options()); }

static void vlen_attribute(void) {
  nc_vlen_t* values = take_vlen_options();
  void* elements = memset(malloc(sequence_length * base_size), 7, sequence_length * base_size);
  for (size_t place = 0; base == NC_STRING && place < sequence_length; ++place) ((const char**)elements)[place] = word;
  for (size_t index = 0; index < sequences; ++index) values[index] = (nc_vlen_t){sequence_length, elements};
  nc_type type = 0;
  int varid = 0;
  OK(nc_create(path, NC_NETCDF4, &ncid));
  OK(nc_def_grp(ncid, "group", &group));
  OK(nc_def_vlen(group, "list", base, &type));
  OK(nc_def_var(group, "variable", NC_INT, 0, NULL, &varid));
  OK(nc_put_att(group, varid, "lists", type, sequences, values));
  OK(nc_close(ncid));
  OK(nc_open(path, NC_NOWRITE, &ncid));
  OK(nc_inq_ncid(ncid, "group", &group));
  time_vlens(get_vlens, values);
  get_vlens(values);
  const void* last = values[sequences - 1].p;
  require(base == NC_STRING ? strcmp(((char* const*)last)[sequence_length - 1], word) == 0
                            : memcmp(last, elements, sequence_length * base_size) == 0,
          "values");
}

static void wide_define(void) {
  const float* values = field(wide_rows * wide_columns);
  char name[32];
  start();
  OK(nc_create(path, NC_NETCDF4, &ncid));
  for (int index = 0, dimid = 0; index < wide_dimensions; ++index) {
    sprintf(name, "d%d", index);
    OK(nc_def_dim(ncid, name, index == 0 ? wide_rows : wide_columns, &dimid));
  }
  for (int index = 0, varid = 0; index < wide_variables; ++index) {
    sprintf(name, "v%d", index);
    OK(nc_def_var(ncid, name, NC_FLOAT, 2, ((int[]){0, 1 + index % (wide_dimensions - 1)}), &varid));
    for (int attribute = 0; attribute < 10; ++attribute) {
      OK(nc_put_att_text(ncid, varid, (char[]){'a', "0123456789"[attribute], 0}, strlen(name), name));
    }
  }
  OK(nc_enddef(ncid));
  for (int varid = 0; varid < wide_variables; ++varid) OK(nc_put_var_float(ncid, varid, values));
  close_and_stop();
}

static void wide_read_one(void) {
  float values[wide_rows * wide_columns];
  int varid = 0;
  start_and_open();
  OK(nc_inq_varid(ncid, "v1000", &varid));
  OK(nc_get_var_float(ncid, varid, values));
  close_and_stop();
  for (size_t index = 0; index < wide_rows * wide_columns; ++index) require(values[index] == value_at(index), "values");
}

static void wide_list(void) {
  char name[NC_MAX_NAME + 1];
  char text[32] = "";
  start_and_open();
  for (int varid = 0, attributes = 0, dimids[2]; varid < wide_variables; ++varid) {
    OK(nc_inq_var(ncid, varid, name, NULL, NULL, dimids, &attributes));
    for (int index = 0; index < attributes; ++index) {
      OK(nc_inq_attname(ncid, varid, index, name));
      OK(nc_get_att_text(ncid, varid, name, text));
    }
  }
  close_and_stop();
  require(strcmp(text, "v1629") == 0, "values");
}

static void wide_every_fourth(void) {
  enum { taken = (wide_rows + 3) / 4 };
  float values[taken][wide_columns];
  start_and_open();
  for (int varid = 0; varid < wide_variables; ++varid) {
    OK(nc_get_vars_float(ncid, varid, SIZES(0, 0), SIZES(taken, wide_columns), ((ptrdiff_t[]){4, 1}), values[0]));
  }
  close_and_stop();
  for (size_t row = 0; row < taken; ++row) require(values[row][1] == value_at(4 * row * wide_columns + 1), "values");
}

static const size_t halves[] = {planes / 2, side / 2, side / 2};
static const ptrdiff_t twos[] = {2, 2, 2};
enum { strided_count = planes / 2 * (side / 2) * (side / 2) };

static void strided_put(void) {
  double* values = malloc(strided_count * sizeof *values);
  for (size_t index = 0; index < strided_count; ++index) values[index] = value_at(index);
  start();
  OK(nc_create(path, NC_NETCDF4, &ncid));
  const int varid = define_variable(NC_DOUBLE, SIZES(planes, side, side));
  OK(nc_def_var_chunking(ncid, varid, NC_CHUNKED, SIZES(20, 10, 10)));
  OK(nc_def_var_deflate(ncid, varid, 0, 1, 6));
  OK(nc_put_vars_double(ncid, varid, SIZES(0, 0, 0), halves, twos, values));
  close_and_stop();
}

static void strided_get(void) {
  double* values = malloc(strided_count * sizeof *values);
  start_and_open();
  OK(nc_get_vars_double(ncid, 0, SIZES(0, 0, 0), halves, twos, values));
  close_and_stop();
  for (size_t index = 0; index < strided_count; ++index) require(values[index] == value_at(index), "values");
}

static void classic_write(void) {
  const float* values = field(grid * grid);
  start();
  OK(nc_create(path, NC_64BIT_OFFSET, &ncid));
  const int varid = define_variable(NC_FLOAT, SIZES(NC_UNLIMITED, grid, grid));
  OK(nc_enddef(ncid));
  for (size_t record = 0; record < records; ++record) {
    OK(nc_put_vara_float(ncid, varid, SIZES(record, 0, 0), SIZES(1, grid, grid), values));
  }
  close_and_stop();
}

static void classic_read(void) {
  float* values = malloc(sizeof *values * records * grid * grid);
  start_and_open();
  OK(nc_get_var_float(ncid, 0, values));
  close_and_stop();
  for (size_t index = 0; index < records * grid * grid; ++index) {
    require(values[index] == value_at(index % (grid * grid)), "values");
  }
}

static void classic_series(void) {
  float values[records];
  start_and_open();
  OK(nc_get_vara_float(ncid, 0, SIZES(0, 500, 500), SIZES(records, 1, 1), values));
  close_and_stop();
  for (size_t record = 0; record < records; ++record) require(values[record] == value_at(500 * grid + 500), "values");
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } rows[] = {
      {"vlen-attribute", vlen_attribute}, {"vlen-floor", vlen_floor},        {"wide-define", wide_define},
      {"wide-read-one", wide_read_one},   {"wide-list", wide_list},          {"wide-every-fourth", wide_every_fourth},
      {"strided-put", strided_put},       {"strided-get", strided_get},      {"classic-write", classic_write},
      {"classic-read", classic_read},     {"classic-series", classic_series}};
  require(argc >= 3, "usage: bench_netcdf ROW FILE [OPTION...]");
  path = argv[2];
  options = argv + 3;
  OK(nc_initialize());
  for (size_t row = 0; row < sizeof rows / sizeof *rows; ++row) {
    if (strcmp(rows[row].name, argv[1]) != 0) continue;
    rows[row].run();
    return 0;
  }
  require(0, "the name of a row");
}
