// The command line of every benchmark program, its repetitions and its clock.

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

static const char usage[] =
    "usage: PROGRAM make ROW PATH                 write the row's file and keep it\n"
    "       PROGRAM check ROW PATH                check every value in such a file, and how it is stored\n"
    "       PROGRAM time ROW PATH REPS [VARIANT]  time the row; one that reads needs its file made first";

enum { BATCH = 500 };

void die(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

void* allocate(size_t size) {
  void* memory = malloc(size);
  if (memory == NULL) die("out of memory");
  return memory;
}

int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

void start_clock(Run* run) { run->started = now(); }

void stop_clock(Run* run) {
  if (run->started != 0) run->elapsed += now() - run->started;
  run->started = 0;
}

void after_open(Run* run) {
  if (run->row->already_open) start_clock(run);
}

void before_close(Run* run) {
  if (run->row->already_open) stop_clock(run);
}

typedef void (*Work)(Run* run);

static Work find_work(const Row* row) {
  const bool writes = row->action == WRITE;
  const Form form = row->content->form;
  if (form == DATASETS) return writes ? side.write_datasets : side.read_datasets;
  if (form == ATTRIBUTES) return writes ? side.write_attributes : side.read_attributes;
  if (writes) return form == APPENDED_ARRAY ? side.append_array : side.write_array;
  if (row->action == VIEW) return side.view_array;
  return row->action == READ_KEPT ? side.read_kept : side.read_new;
}

/// Does `work` on the file at `path`, or on one file after another if that is a folder of `FILES`.
static void perform(Run* run, Work work, const char* path) {
  if (work == NULL) die("this program cannot do that for %s", run->row->name);
  run->path = path;
  if (run->content->form != FILES) {
    work(run);
    return;
  }
  char file[PATH_MAX];
  run->path = file;
  int64_t batch_started = now();
  for (size_t i = 0; i < run->row->opens; ++i) {
    run->item = i % run->content->items;
    snprintf(file, sizeof file, "%s/%05zu.h5", path, run->item);
    work(run);
    if (run->timed && (i + 1) % BATCH == 0) {
      printf("BENCH %s batch %zu ns %" PRId64 "\n", run->row->name, i / BATCH, now() - batch_started);
      batch_started = now();
    }
  }
  run->path = path;
}

/// The high-water mark of resident memory. Unlike `getrusage`'s, it owes nothing to the parent process.
static long peak_bytes(void) {
  FILE* status = fopen("/proc/self/status", "r");
  if (status == NULL) die("cannot open /proc/self/status");
  static const char key[] = "VmHWM:";
  long kibibytes = 0;
  for (char line[256]; fgets(line, sizeof line, status) != NULL;) {
    if (strncmp(line, key, strlen(key)) == 0) kibibytes = strtol(line + strlen(key), NULL, 10);
  }
  fclose(status);
  return kibibytes * 1024;
}

/// Prints in the form of rust-hdf5's perf_probe, with more kinds of line.
static void time_row(const Row* row, const char* path, long repetitions, const char* variant) {
  Run run = prepare_run(row, variant);
  const Work work = find_work(row);
  run.timed = true;
  for (long i = 0; i < repetitions; ++i) {
    spoil_kept(&run);
    run.filter_bytes = 0;
    run.elapsed = 0;
    start_clock(&run);
    perform(&run, work, path);
    if (row->action == WRITE && unlink(path) != 0) die("cannot remove %s", path);
    stop_clock(&run);
    printf("BENCH %s rep %ld ns %" PRId64 "\n", row->name, i, run.elapsed);
    if (row->content->counted) printf("BENCH %s filter %ld bytes %" PRIu64 "\n", row->name, i, run.filter_bytes);
  }
  printf("BENCH %s peak 0 bytes %ld\n", row->name, peak_bytes());

  // This comes last so that the first timed batch is the first that the process opens.
  run.timed = false;
  if (row->action != WRITE && !is_one_read(&run)) perform(&run, work, path);
}

/// Writes or reads all of a row's content, each file once.
static void cover_content(const Row* row, const char* path, Action action) {
  const Content* content = row->content;
  const Row whole = {row->name, content, action, WHOLE, .opens = content->items};
  Run run = prepare_run(&whole, "");
  if (action == WRITE && content->form == FILES && mkdir(path, 0777) != 0) die("cannot create %s", path);
  perform(&run, find_work(&whole), path);
  if (action != WRITE && content->items == 0) perform(&run, side.check_storage, path);
}

int main(int argc, char** argv) {
  if (argc < 4) die("%s", usage);
  const char* command = argv[1];
  const Row* row = find_row(argv[2]);
  if (row == NULL) die("there is no row %s", argv[2]);

  if (strcmp(command, "make") == 0) {
    cover_content(row, argv[3], WRITE);
  } else if (strcmp(command, "check") == 0) {
    cover_content(row, argv[3], READ_NEW);
  } else if (strcmp(command, "time") == 0 && argc > 4) {
    time_row(row, argv[3], strtol(argv[4], NULL, 10), argc > 5 ? argv[5] : "");
  } else {
    die("%s", usage);
  }
  return 0;
}
