/* The types that every interface uses. */
#ifndef PENTAD_HDF5_BASE_H
#define PENTAD_HDF5_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

#ifdef __cplusplus
#define PENTAD_BEGIN_C extern "C" {
#define PENTAD_END_C }
#else
#define PENTAD_BEGIN_C
#define PENTAD_END_C
#endif

/* A handle. It is negative after a failure, as the next two are. */
typedef int64_t hid_t;
typedef int herr_t;
/* Positive for yes, and zero for no. */
typedef int htri_t;
typedef bool hbool_t;
typedef uint64_t hsize_t;
typedef int64_t hssize_t;
typedef uint64_t haddr_t;
typedef off_t HDoff_t;

#define HSIZE_UNDEF UINT64_MAX
#define HADDR_UNDEF UINT64_MAX
#define HADDR_MAX (HADDR_UNDEF - 1)
#define H5I_INVALID_HID (-1)
#define H5P_DEFAULT 0

/* What a visitor returns. */
#define H5_ITER_ERROR (-1)
#define H5_ITER_CONT 0
#define H5_ITER_STOP 1

typedef enum H5_iter_order_t {
  H5_ITER_UNKNOWN = -1,
  H5_ITER_INC,
  H5_ITER_DEC,
  H5_ITER_NATIVE,
  H5_ITER_N
} H5_iter_order_t;
typedef enum H5_index_t { H5_INDEX_UNKNOWN = -1, H5_INDEX_NAME, H5_INDEX_CRT_ORDER, H5_INDEX_N } H5_index_t;
typedef enum H5T_cset_t { H5T_CSET_ERROR = -1, H5T_CSET_ASCII, H5T_CSET_UTF8 } H5T_cset_t;

typedef struct H5_ih_info_t {
  hsize_t index_size, heap_size;
} H5_ih_info_t;

/* Identifies an object within its file. */
#define H5O_MAX_TOKEN_SIZE 16
typedef struct H5O_token_t {
  uint8_t bytes[H5O_MAX_TOKEN_SIZE];
} H5O_token_t;

#endif
