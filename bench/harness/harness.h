// What every benchmark program shares: the rows, their data, the clock and the checks. A program adds one `side`, which
// does the work with one library, so that nothing but the library differs between two programs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { F64, F32, I32 } ElementType;

typedef enum {
  ONE_ARRAY,       ///< The dataset `data`.
  APPENDED_ARRAY,  ///< The same, grown from no rows by one chunk at a time.
  DATASETS,        ///< The arrays `d0000`, `d0001`... in one file.
  ATTRIBUTES,      ///< The scalars `a0000`, `a0001`... on the root.
  FILES,           ///< A folder of files, each with `ONE_ARRAY`.
} Form;

/// What a row writes or reads. An element's value is its index modulo `period`, plus the number of its item.
typedef struct {
  Form form;
  /// The number of datasets, attributes or files.
  size_t items;
  ElementType type;
  int rank;
  /// Axes beyond the rank have the extent 1.
  uint64_t shape[2];
  /// Zeros for contiguous storage.
  uint64_t chunk[2];
  /// A power of two, or 0 for a ramp.
  uint32_t period;
  /// A level, or 0.
  int deflate;
  /// Whether chunks pass through the counting filter, and are read with the small cache.
  bool counted;
} Content;

// The filter's ID is from the range that The HDF Group keeps for testing.
enum { COUNTING_FILTER = 305, SMALL_CACHE_SLOTS = 5, SMALL_CACHE_BYTES = 10 << 20 };
#define SMALL_CACHE_PREEMPTION 0.75

typedef enum { WRITE, READ_NEW, READ_KEPT, VIEW } Action;

/// How a read is cut into calls.
typedef enum { WHOLE, IN_ORDER, AT_RANDOM, BY_ROW, BY_COLUMN } Cut;

typedef struct {
  const char* name;
  const Content* content;
  Action action;
  Cut cut;
  /// The elements in a slice, for `IN_ORDER` and `AT_RANDOM`.
  uint64_t slice;
  /// Whether opening and closing are left out of the time.
  bool already_open;
  /// For `FILES`: how many opens to make, going round the files.
  size_t opens;
} Row;

/// Null if there is none.
const Row* find_row(const char* name);

/// What one call reads.
typedef struct {
  uint64_t start[2];
  uint64_t count[2];
} Piece;

/// A row under way.
typedef struct {
  const Row* row;
  const Content* content;
  /// What the side does differently: `mapped`, `huge-pages` or `unreserved`. Else empty.
  const char* variant;
  /// The file at hand, and its number among `FILES`.
  const char* path;
  size_t item;
  /// In one dataset or attribute.
  size_t elements;
  const Piece* pieces;
  size_t piece_count;
  size_t piece_elements;
  /// For `READ_KEPT`: room for one piece, already in memory.
  void* kept;
  /// The bytes that the counting filter has decoded in this repetition.
  uint64_t filter_bytes;

  // The rest is the harness's own.
  const char* data;
  bool timed;
  int64_t started;
  int64_t elapsed;
} Run;

/// Each function opens `run->path`, does its work and closes the file. A side leaves null what it does not offer.
typedef struct {
  void (*write_array)(Run* run);
  void (*append_array)(Run* run);
  void (*write_datasets)(Run* run);
  void (*write_attributes)(Run* run);
  void (*read_new)(Run* run);
  void (*read_kept)(Run* run);
  void (*view_array)(Run* run);
  void (*read_datasets)(Run* run);
  void (*read_attributes)(Run* run);
  /// Fails unless `data` is stored with the content's type, shape, chunks and filters.
  void (*check_storage)(Run* run);
} Side;

extern const Side side;

/// Prints a message and ends the program.
__attribute__((noreturn, format(printf, 1, 2))) void die(const char* format, ...);

bool is_variant(const Run* run, const char* name);
size_t element_size(ElementType type);

typedef struct {
  char text[24];
} Name;
Name item_name(const Run* run, size_t item);

/// The values to write: all of the item, or of an `APPENDED_ARRAY` the chunk that is appended again and again.
const void* item_values(const Run* run, size_t item);

/// Room for one piece from `malloc`, or on huge pages. Release it with `free`.
void* new_array(const Run* run, bool huge_pages);

/// `read_kept` calls these around its reads.
void after_open(Run* run);
void before_close(Run* run);

/// Fails unless the `count` values are those of that piece of that item.
///
/// A row that is one read has all of it checked here, with the clock stopped. Stopping the clock between many reads
/// would give free time to a library that reads ahead, so while timed those have only their first and last value
/// checked, and a further, untimed repetition checks them all.
void check_values(Run* run, size_t item, size_t piece, const void* values, size_t count);

/// The work of `VIEW`: adds the values up in order, and checks them.
void sum_values(Run* run, const double* values, size_t count);

#ifdef __cplusplus
}
#endif
