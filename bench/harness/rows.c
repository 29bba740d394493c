// The core set. The first 17 rows do the same work as those of the same name in rust-hdf5's perf_probe.

#include <string.h>

#include "harness.h"

static const Content contiguous = {.rank = 1, .shape = {1 << 24, 1}};
static const Content chunked = {.rank = 1, .shape = {1 << 24, 1}, .chunk = {1 << 18}};
static const Content saw = {.rank = 1, .shape = {1 << 23, 1}, .chunk = {1 << 18}, .period = 256, .deflate = 6};
static const Content fine_saw = {.rank = 1, .shape = {1 << 23, 1}, .chunk = {1 << 15}, .period = 256, .deflate = 6};
static const Content datasets = {DATASETS, .items = 2000, .rank = 1, .shape = {128, 1}};
static const Content attributes = {ATTRIBUTES, .items = 1000, .shape = {1, 1}};
static const Content appended = {
    .form = APPENDED_ARRAY, .type = F32, .rank = 2, .shape = {1024, 4096}, .chunk = {16, 4096}, .period = 16 * 4096};
static const Content tall = {.type = I32, .rank = 2, .shape = {9000, 9}, .chunk = {2000, 2}, .counted = true};
static const Content wide = {.type = I32, .rank = 2, .shape = {300, 600}, .chunk = {100, 100}, .counted = true};
static const Content many_files = {FILES, .items = 10000, .rank = 2, .shape = {5, 5}};
static const Content one_file = {FILES, .items = 1, .rank = 2, .shape = {5, 5}};

static const Row rows[] = {
    {"contig-write", &contiguous, WRITE},
    {"contig-read", &contiguous, READ_NEW},
    {"contig-view", &contiguous, VIEW},
    {"into-read", &contiguous, READ_KEPT, .already_open = true},
    {"into-slice", &contiguous, READ_KEPT, IN_ORDER, .slice = 16384, .already_open = true},
    {"chunked-write", &chunked, WRITE},
    {"chunked-read", &chunked, READ_NEW},
    {"chunked-into-read", &chunked, READ_KEPT, .already_open = true},
    {"chunked-into-slice", &chunked, READ_KEPT, AT_RANDOM, .slice = 8192, .already_open = true},
    {"slice-read", &chunked, READ_NEW, AT_RANDOM, .slice = 8192},
    {"deflate-write", &saw, WRITE},
    {"deflate-read", &saw, READ_NEW},
    {"deflate-slice", &fine_saw, READ_NEW, IN_ORDER, .slice = 8192},
    {"small-write", &datasets, WRITE},
    {"small-read", &datasets, READ_NEW},
    {"attr-write", &attributes, WRITE},
    {"append", &appended, WRITE},
    {"partial-chunks", &tall, READ_KEPT, BY_ROW},
    {"few-slots", &wide, READ_KEPT, BY_COLUMN},
    {"many-files", &many_files, READ_NEW, .opens = 10000},
    // The second half of many-files' test that the last open costs what the first did.
    {"one-file", &one_file, READ_NEW, .opens = 20000},
};

const Row* find_row(const char* name) {
  for (size_t i = 0; i < sizeof rows / sizeof *rows; ++i) {
    if (strcmp(rows[i].name, name) == 0) return &rows[i];
  }
  return NULL;
}
