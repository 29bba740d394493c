// A row's data: where each read falls, what is written, and whether what was read is right.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "internal.h"

enum { RANDOM_SLICES = 1000, HUGE_PAGE = 2 << 20 };

size_t element_size(ElementType type) { return type == F64 ? 8 : 4; }

bool is_variant(const Run* run, const char* name) { return strcmp(run->variant, name) == 0; }

bool is_one_read(const Run* run) { return run->row->cut == WHOLE && run->content->items == 0; }

Name item_name(const Run* run, size_t item) {
  Name name;
  snprintf(name.text, sizeof name.text, "%c%04zu", run->content->form == ATTRIBUTES ? 'a' : 'd', item);
  return name;
}

static int32_t value_at(const Content* content, size_t index) {
  return (int32_t)((uint32_t)index & (content->period - 1));
}

static double load(ElementType type, const void* values, size_t index) {
  if (type == F64) return ((const double*)values)[index];
  if (type == F32) return ((const float*)values)[index];
  return ((const int32_t*)values)[index];
}

/// Items are ramps that start at their own number, so they can all be windows on one longer ramp.
static const char* make_data(const Run* run) {
  const Content* content = run->content;
  const size_t count = content->form == APPENDED_ARRAY ? content->period : run->elements + content->items;
  void* data = allocate(count * element_size(content->type));
  for (size_t i = 0; i < count; ++i) {
    const int32_t value = value_at(content, i);
    switch (content->type) {
      case F64: ((double*)data)[i] = value; break;
      case F32: ((float*)data)[i] = (float)value; break;
      case I32: ((int32_t*)data)[i] = value; break;
    }
  }
  return data;
}

const void* item_values(const Run* run, size_t item) { return run->data + item * element_size(run->content->type); }

static size_t count_pieces(const Row* row) {
  switch (row->cut) {
    case IN_ORDER: return row->content->shape[0] / row->slice;
    case AT_RANDOM: return RANDOM_SLICES;
    case BY_ROW: return row->content->shape[0];
    case BY_COLUMN: return row->content->shape[1];
    default: return 1;
  }
}

static const Piece* make_pieces(const Row* row, size_t count) {
  const uint64_t* shape = row->content->shape;
  Piece* pieces = allocate(count * sizeof *pieces);
  uint64_t random = 1;
  for (size_t i = 0; i < count; ++i) {
    // Knuth's MMIX generator, from the seed that gives perf_probe's offsets.
    random = random * 6364136223846793005U + 1442695040888963407U;
    switch (row->cut) {
      case WHOLE: pieces[i] = (Piece){{0, 0}, {shape[0], shape[1]}}; break;
      case IN_ORDER: pieces[i] = (Piece){{i * row->slice, 0}, {row->slice, 1}}; break;
      case AT_RANDOM: pieces[i] = (Piece){{random % (shape[0] - row->slice), 0}, {row->slice, 1}}; break;
      case BY_ROW: pieces[i] = (Piece){{i, 0}, {1, shape[1]}}; break;
      case BY_COLUMN: pieces[i] = (Piece){{0, i}, {shape[0], 1}}; break;
    }
  }
  return pieces;
}

Run prepare_run(const Row* row, const char* variant) {
  Run run = {.row = row, .content = row->content, .variant = variant, .piece_count = count_pieces(row)};
  run.elements = row->content->shape[0] * row->content->shape[1];
  run.pieces = make_pieces(row, run.piece_count);
  run.piece_elements = run.pieces->count[0] * run.pieces->count[1];
  if (row->action == WRITE) run.data = make_data(&run);
  if (row->action == READ_KEPT) run.kept = new_array(&run, false);
  return run;
}

void* new_array(const Run* run, bool huge_pages) {
  const size_t size = run->piece_elements * element_size(run->content->type);
  if (!huge_pages || size < HUGE_PAGE) return allocate(size);
  void* array = NULL;
  if (posix_memalign(&array, HUGE_PAGE, size) != 0) die("out of memory");
  madvise(array, size, MADV_HUGEPAGE);
  return array;
}

void spoil_kept(const Run* run) {
  if (run->kept != NULL) memset(run->kept, 0xff, run->piece_elements * element_size(run->content->type));
}

/// Checks the piece's values from `first` up to `limit`.
static void check_range(const Run* run, size_t item, const Piece* piece, const void* values, size_t first,
                        size_t limit) {
  const Content content = *run->content;
  // Every piece is either a run of neighbours or a column.
  const size_t stride = piece->count[1] == 1 ? content.shape[1] : 1;
  const size_t origin = piece->start[0] * content.shape[1] + piece->start[1];
  for (size_t i = first; i < limit; ++i) {
    const int32_t expected = value_at(&content, origin + i * stride) + (int32_t)item;
    const double found = load(content.type, values, i);
    if (found != expected) {
      die("%s: element %zu of item %zu is %g, not %d", run->path, origin + i * stride, item, found, expected);
    }
  }
}

void check_values(Run* run, size_t item, size_t piece, const void* values, size_t count) {
  if (count != run->piece_elements) die("%s: read %zu elements, not %zu", run->path, count, run->piece_elements);
  if (run->timed && !is_one_read(run)) {
    check_range(run, item, &run->pieces[piece], values, 0, 1);
    check_range(run, item, &run->pieces[piece], values, count - 1, count);
    return;
  }
  stop_clock(run);
  check_range(run, item, &run->pieces[piece], values, 0, count);
  start_clock(run);
}

void sum_values(Run* run, const double* values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i];
  if (2 * sum != (double)(count * (count - 1))) die("%s: the sum is %g", run->path, sum);
  check_values(run, 0, 0, values, count);
}
