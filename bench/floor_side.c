// The floors: a row's bytes moved with no file format, in the fastest ways known. Large reads use every core and land
// on huge pages. The variant `mapped` copies from a memory map, and `unreserved` writes without `fallocate`, which
// helps on ext4 and hurts on tmpfs.

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/harness.h"

enum { BLOCK = 2 << 20 };

static size_t bytes(const Run* run, size_t elements) { return elements * element_size(run->content->type); }

static int open_file(const Run* run, int flags) {
  const int file = open(run->path, flags, 0666);
  if (file < 0) die("cannot open %s", run->path);
  return file;
}

static char* map_file(const Run* run, int file) {
  char* mapping = mmap(NULL, bytes(run, run->elements), PROT_READ, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) die("cannot map %s", run->path);
  return mapping;
}

static void read_block(int file, char* out, size_t size, size_t offset) {
  if (pread(file, out, size, (off_t)offset) != (ssize_t)size) die("a read failed");
}

static void read_bytes(int file, char* out, size_t size, size_t offset) {
  if (size <= BLOCK) {
    read_block(file, out, size, offset);
    return;
  }
#pragma omp parallel for schedule(guided)
  for (size_t done = 0; done < size; done += BLOCK) {
    read_block(file, out + done, size - done < BLOCK ? size - done : BLOCK, offset + done);
  }
}

static void write_array(Run* run) {
  const size_t size = bytes(run, run->elements);
  const int file = open_file(run, O_WRONLY | O_CREAT | O_EXCL);
  if (size > BLOCK && !is_variant(run, "unreserved")) fallocate(file, 0, 0, (off_t)size);
  if (write(file, item_values(run, run->item), size) != (ssize_t)size) die("cannot write %s", run->path);
  close(file);
}

static void read_array(Run* run) {
  const int file = open_file(run, O_RDONLY);
  char* mapping = is_variant(run, "mapped") ? map_file(run, file) : NULL;
  const size_t size = bytes(run, run->piece_elements);
  after_open(run);
  for (size_t i = 0; i < run->piece_count; ++i) {
    const size_t offset = bytes(run, run->pieces[i].start[0]);
    char* values = run->kept != NULL ? run->kept : new_array(run, true);
    if (mapping != NULL) {
      memcpy(values, mapping + offset, size);
    } else {
      read_bytes(file, values, size, offset);
    }
    check_values(run, run->item, i, values, run->piece_elements);
    if (values != run->kept) free(values);
  }
  before_close(run);
  if (mapping != NULL) munmap(mapping, bytes(run, run->elements));
  close(file);
}

static void view_array(Run* run) {
  const int file = open_file(run, O_RDONLY);
  char* mapping = map_file(run, file);
  sum_values(run, (const double*)mapping, run->elements);
  munmap(mapping, bytes(run, run->elements));
  close(file);
}

const Side side = {
    .write_array = write_array,
    .read_new = read_array,
    .read_kept = read_array,
    .view_array = view_array,
};
