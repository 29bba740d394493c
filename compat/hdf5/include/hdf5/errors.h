/* H5E: each thread's record of why its last call failed. */
#ifndef PENTAD_HDF5_ERRORS_H
#define PENTAD_HDF5_ERRORS_H

#include "base.h"

#define H5E_DEFAULT 0

typedef enum H5E_type_t { H5E_MAJOR, H5E_MINOR } H5E_type_t;
/* Upward starts at the cause, and downward at the call. */
typedef enum H5E_direction_t { H5E_WALK_UPWARD, H5E_WALK_DOWNWARD } H5E_direction_t;
typedef hid_t H5E_major_t;
typedef hid_t H5E_minor_t;

typedef struct H5E_error2_t {
  hid_t cls_id, maj_num, min_num;
  unsigned line;
  const char *func_name, *file_name, *desc;
} H5E_error2_t;

typedef herr_t (*H5E_walk2_t)(unsigned position, const H5E_error2_t* error, void* context);
typedef herr_t (*H5E_auto1_t)(void* context);
typedef herr_t (*H5E_auto2_t)(hid_t stack, void* context);

/* Failures between these two are not printed. */
#define H5E_BEGIN_TRY                                            \
  {                                                              \
    H5E_auto2_t pentad_printer;                                  \
    void* pentad_context;                                        \
    H5Eget_auto2(H5E_DEFAULT, &pentad_printer, &pentad_context); \
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
#define H5E_END_TRY                                          \
  H5Eset_auto2(H5E_DEFAULT, pentad_printer, pentad_context); \
  }

PENTAD_BEGIN_C

hid_t H5Eregister_class(const char* name, const char* library, const char* version);
herr_t H5Eunregister_class(hid_t error_class);
hid_t H5Ecreate_msg(hid_t error_class, H5E_type_t level, const char* text);
herr_t H5Eclose_msg(hid_t message);
ssize_t H5Eget_msg(hid_t message, H5E_type_t* level, char* text, size_t room);
hid_t H5Ecreate_stack(void);
hid_t H5Eget_current_stack(void);
herr_t H5Eset_current_stack(hid_t stack);
herr_t H5Eclose_stack(hid_t stack);
ssize_t H5Eget_num(hid_t stack);
herr_t H5Eclear2(hid_t stack);
herr_t H5Eclear1(void);
herr_t H5Epush2(hid_t stack, const char* file, const char* function, unsigned line, hid_t error_class, hid_t major,
                hid_t minor, const char* format, ...);
herr_t H5Epush1(const char* file, const char* function, unsigned line, H5E_major_t major, H5E_minor_t minor,
                const char* text);
herr_t H5Epop(hid_t stack, size_t count);
herr_t H5Eprint2(hid_t stack, FILE* stream);
herr_t H5Eprint1(FILE* stream);
herr_t H5Ewalk2(hid_t stack, H5E_direction_t direction, H5E_walk2_t visit, void* context);
herr_t H5Eset_auto2(hid_t stack, H5E_auto2_t printer, void* context);
herr_t H5Eget_auto2(hid_t stack, H5E_auto2_t* printer, void** context);
herr_t H5Eset_auto1(H5E_auto1_t printer, void* context);
herr_t H5Eget_auto1(H5E_auto1_t* printer, void** context);
herr_t H5Eauto_is_v2(hid_t stack, unsigned* is_version_2);

PENTAD_END_C

#endif
