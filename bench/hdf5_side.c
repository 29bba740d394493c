// The workloads on the HDF5 C API, with default settings. The variant `huge-pages` puts large new arrays on them.

#include <fcntl.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/harness.h"

/// Every HDF5 call fails with a negative number, after printing why.
static int64_t ok(int64_t result) {
  if (result < 0) die("an HDF5 call failed");
  return result;
}

static hid_t type_of(const Run* run) {
  const ElementType type = run->content->type;
  return type == F64 ? H5T_NATIVE_DOUBLE : type == F32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_INT32;
}

typedef struct {
  hsize_t at[2];
} Extents;

static Extents extents(const uint64_t numbers[2]) { return (Extents){{numbers[0], numbers[1]}}; }

static hid_t create_space(const Run* run, const uint64_t shape[2]) {
  return ok(H5Screate_simple(run->content->rank, extents(shape).at, NULL));
}

static void select_piece(hid_t space, const Piece* piece) {
  ok(H5Sselect_hyperslab(space, H5S_SELECT_SET, extents(piece->start).at, NULL, extents(piece->count).at, NULL));
}

static Run* counting_run;

static size_t count_bytes(unsigned flags, size_t parameter_count, const unsigned parameters[], size_t size,
                          size_t* capacity, void** chunk) {
  (void)parameter_count, (void)parameters, (void)capacity, (void)chunk;
  if (flags & H5Z_FLAG_REVERSE) counting_run->filter_bytes += size;
  return size;
}

static void register_counting_filter(Run* run) {
  static const H5Z_class2_t filter = {.version = H5Z_CLASS_T_VERS,
                                      .id = COUNTING_FILTER,
                                      .encoder_present = 1,
                                      .decoder_present = 1,
                                      .name = "counting",
                                      .filter = count_bytes};
  if (counting_run == NULL) ok(H5Zregister(&filter));
  counting_run = run;
}

static hid_t create_file(const Run* run) { return ok(H5Fcreate(run->path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)); }

static hid_t open_file(const Run* run) { return ok(H5Fopen(run->path, H5F_ACC_RDONLY, H5P_DEFAULT)); }

/// A file and its dataset `data`.
typedef struct {
  hid_t file;
  hid_t dataset;
} Array;

/// Closes `space`.
static Array create_array(Run* run, hid_t space) {
  const Content* content = run->content;
  const hid_t options = ok(H5Pcreate(H5P_DATASET_CREATE));
  if (content->chunk[0] != 0) ok(H5Pset_chunk(options, content->rank, extents(content->chunk).at));
  if (content->deflate != 0) ok(H5Pset_deflate(options, content->deflate));
  if (content->counted) {
    register_counting_filter(run);
    ok(H5Pset_filter(options, COUNTING_FILTER, H5Z_FLAG_MANDATORY, 0, NULL));
  }
  const hid_t file = create_file(run);
  const hid_t dataset = ok(H5Dcreate2(file, "data", type_of(run), space, H5P_DEFAULT, options, H5P_DEFAULT));
  ok(H5Pclose(options));
  ok(H5Sclose(space));
  return (Array){file, dataset};
}

static Array open_array(Run* run) {
  hid_t options = H5P_DEFAULT;
  if (run->content->counted) {
    register_counting_filter(run);
    options = ok(H5Pcreate(H5P_DATASET_ACCESS));
    ok(H5Pset_chunk_cache(options, SMALL_CACHE_SLOTS, SMALL_CACHE_BYTES, SMALL_CACHE_PREEMPTION));
  }
  const hid_t file = open_file(run);
  const hid_t dataset = ok(H5Dopen2(file, "data", options));
  if (options != H5P_DEFAULT) ok(H5Pclose(options));
  return (Array){file, dataset};
}

static void close_array(Array array) {
  ok(H5Dclose(array.dataset));
  ok(H5Fclose(array.file));
}

static void write_array(Run* run) {
  const Array array = create_array(run, create_space(run, run->content->shape));
  ok(H5Dwrite(array.dataset, type_of(run), H5S_ALL, H5S_ALL, H5P_DEFAULT, item_values(run, run->item)));
  close_array(array);
}

static void append_array(Run* run) {
  const uint64_t* batch = run->content->chunk;
  const hsize_t empty[] = {0, batch[1]};
  const hsize_t limit[] = {H5S_UNLIMITED, batch[1]};
  const Array array = create_array(run, ok(H5Screate_simple(2, empty, limit)));
  const hid_t memory = create_space(run, batch);
  for (uint64_t row = 0; row < run->content->shape[0]; row += batch[0]) {
    ok(H5Dset_extent(array.dataset, (hsize_t[]){row + batch[0], batch[1]}));
    const hid_t space = ok(H5Dget_space(array.dataset));
    select_piece(space, &(Piece){{row, 0}, {batch[0], batch[1]}});
    ok(H5Dwrite(array.dataset, type_of(run), memory, space, H5P_DEFAULT, item_values(run, 0)));
    ok(H5Sclose(space));
  }
  ok(H5Sclose(memory));
  close_array(array);
}

static void write_datasets(Run* run) {
  const hid_t file = create_file(run);
  const hid_t space = create_space(run, run->content->shape);
  for (size_t i = 0; i < run->content->items; ++i) {
    const hid_t dataset =
        ok(H5Dcreate2(file, item_name(run, i).text, type_of(run), space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    ok(H5Dwrite(dataset, type_of(run), H5S_ALL, H5S_ALL, H5P_DEFAULT, item_values(run, i)));
    ok(H5Dclose(dataset));
  }
  ok(H5Sclose(space));
  ok(H5Fclose(file));
}

static void write_attributes(Run* run) {
  const hid_t file = create_file(run);
  const hid_t space = ok(H5Screate(H5S_SCALAR));
  for (size_t i = 0; i < run->content->items; ++i) {
    const hid_t attribute = ok(H5Acreate2(file, item_name(run, i).text, type_of(run), space, H5P_DEFAULT, H5P_DEFAULT));
    ok(H5Awrite(attribute, type_of(run), item_values(run, i)));
    ok(H5Aclose(attribute));
  }
  ok(H5Sclose(space));
  ok(H5Fclose(file));
}

/// Reads each piece into the kept buffer if there is one, and else into a new array.
static void read_pieces(Run* run, hid_t dataset, size_t item) {
  const bool whole = run->row->cut == WHOLE;
  const bool huge_pages = is_variant(run, "huge-pages");
  const hid_t space = whole ? H5S_ALL : ok(H5Dget_space(dataset));
  const hid_t memory = whole ? H5S_ALL : create_space(run, run->pieces->count);
  for (size_t i = 0; i < run->piece_count; ++i) {
    if (!whole) select_piece(space, &run->pieces[i]);
    void* values = run->kept != NULL ? run->kept : new_array(run, huge_pages);
    ok(H5Dread(dataset, type_of(run), memory, space, H5P_DEFAULT, values));
    check_values(run, item, i, values, run->piece_elements);
    if (values != run->kept) free(values);
  }
  if (!whole) {
    ok(H5Sclose(memory));
    ok(H5Sclose(space));
  }
}

static void read_array(Run* run) {
  const Array array = open_array(run);
  after_open(run);
  read_pieces(run, array.dataset, run->item);
  before_close(run);
  close_array(array);
}

static void view_array(Run* run) {
  const Array array = open_array(run);
  const haddr_t offset = H5Dget_offset(array.dataset);
  const size_t size = offset + run->elements * sizeof(double);
  const int descriptor = open(run->path, O_RDONLY);
  char* mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (offset == HADDR_UNDEF || mapping == MAP_FAILED) die("cannot map %s", run->path);
  sum_values(run, (const double*)(mapping + offset), run->elements);
  munmap(mapping, size);
  close(descriptor);
  close_array(array);
}

static void read_datasets(Run* run) {
  const hid_t file = open_file(run);
  for (size_t i = 0; i < run->content->items; ++i) {
    const hid_t dataset = ok(H5Dopen2(file, item_name(run, i).text, H5P_DEFAULT));
    read_pieces(run, dataset, i);
    ok(H5Dclose(dataset));
  }
  ok(H5Fclose(file));
}

static void read_attributes(Run* run) {
  const hid_t file = open_file(run);
  for (size_t i = 0; i < run->content->items; ++i) {
    const hid_t attribute = ok(H5Aopen(file, item_name(run, i).text, H5P_DEFAULT));
    double value = -1;
    ok(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
    check_values(run, i, 0, &value, 1);
    ok(H5Aclose(attribute));
  }
  ok(H5Fclose(file));
}

static void check_storage(Run* run) {
  const Content* content = run->content;
  const Array array = open_array(run);
  const hid_t type = ok(H5Dget_type(array.dataset));
  const hid_t space = ok(H5Dget_space(array.dataset));
  const hid_t options = ok(H5Dget_create_plist(array.dataset));

  if (!ok(H5Tequal(type, type_of(run)))) die("%s: wrong type", run->path);
  hsize_t shape[H5S_MAX_RANK] = {1, 1};
  if (ok(H5Sget_simple_extent_dims(space, shape, NULL)) != content->rank ||
      memcmp(shape, content->shape, sizeof content->shape) != 0) {
    die("%s: wrong shape", run->path);
  }
  hsize_t chunk[2] = {0};
  if (H5Pget_layout(options) == H5D_CHUNKED) ok(H5Pget_chunk(options, 2, chunk));
  if (memcmp(chunk, content->chunk, sizeof chunk) != 0) die("%s: wrong chunks", run->path);
  unsigned level = 0;
  if (content->deflate != 0) {
    ok(H5Pget_filter_by_id2(options, H5Z_FILTER_DEFLATE, NULL, &(size_t){1}, &level, 0, NULL, NULL));
  }
  if (ok(H5Pget_nfilters(options)) != (content->deflate != 0) + content->counted || (int)level != content->deflate) {
    die("%s: wrong filters", run->path);
  }

  ok(H5Pclose(options));
  ok(H5Sclose(space));
  ok(H5Tclose(type));
  close_array(array);
}

const Side side = {
    .write_array = write_array,
    .append_array = append_array,
    .write_datasets = write_datasets,
    .write_attributes = write_attributes,
    .read_new = read_array,
    .read_kept = read_array,
    .view_array = view_array,
    .read_datasets = read_datasets,
    .read_attributes = read_attributes,
    .check_storage = check_storage,
};
