/* H5FD: where a file's bytes are kept. */
#ifndef PENTAD_HDF5_DRIVERS_H
#define PENTAD_HDF5_DRIVERS_H

#include "files.h"

#define H5FD_CLASS_VERSION 1

typedef H5F_mem_t H5FD_mem_t;
typedef int H5FD_class_value_t;
typedef struct H5FD_t H5FD_t;

/* A program's own driver. Pentad calls the `fapl_` functions, open, close, set_eoa, get_eof, get_handle, read, write,
 * flush and truncate. */
typedef struct H5FD_class_t {
  unsigned version;
  H5FD_class_value_t value;
  const char* name;
  haddr_t maxaddr;
  H5F_close_degree_t fc_degree;
  herr_t (*terminate)(void);
  hsize_t (*sb_size)(H5FD_t*);
  herr_t (*sb_encode)(H5FD_t*, char* name, unsigned char* out);
  herr_t (*sb_decode)(H5FD_t*, const char* name, const unsigned char* in);
  size_t fapl_size;
  void* (*fapl_get)(H5FD_t*);
  void* (*fapl_copy)(const void*);
  herr_t (*fapl_free)(void*);
  size_t dxpl_size;
  void* (*dxpl_copy)(const void*);
  herr_t (*dxpl_free)(void*);
  H5FD_t* (*open)(const char* name, unsigned flags, hid_t access, haddr_t limit);
  herr_t (*close)(H5FD_t*);
  int (*cmp)(const H5FD_t*, const H5FD_t*);
  herr_t (*query)(const H5FD_t*, unsigned long* features);
  herr_t (*get_type_map)(const H5FD_t*, H5FD_mem_t* map);
  haddr_t (*alloc)(H5FD_t*, H5FD_mem_t, hid_t transfer, hsize_t size);
  herr_t (*free)(H5FD_t*, H5FD_mem_t, hid_t transfer, haddr_t, hsize_t size);
  haddr_t (*get_eoa)(const H5FD_t*, H5FD_mem_t);
  herr_t (*set_eoa)(H5FD_t*, H5FD_mem_t, haddr_t);
  haddr_t (*get_eof)(const H5FD_t*, H5FD_mem_t);
  herr_t (*get_handle)(H5FD_t*, hid_t access, void** handle);
  herr_t (*read)(H5FD_t*, H5FD_mem_t, hid_t transfer, haddr_t, size_t size, void* out);
  herr_t (*write)(H5FD_t*, H5FD_mem_t, hid_t transfer, haddr_t, size_t size, const void* in);
  herr_t (*read_vector)(H5FD_t*, hid_t, uint32_t, H5FD_mem_t*, haddr_t*, size_t*, void**);
  herr_t (*write_vector)(H5FD_t*, hid_t, uint32_t, H5FD_mem_t*, haddr_t*, size_t*, const void**);
  herr_t (*read_selection)(H5FD_t*, H5FD_mem_t, hid_t, size_t, hid_t*, hid_t*, haddr_t*, size_t*, void**);
  herr_t (*write_selection)(H5FD_t*, H5FD_mem_t, hid_t, size_t, hid_t*, hid_t*, haddr_t*, size_t*, const void**);
  herr_t (*flush)(H5FD_t*, hid_t transfer, bool closing);
  herr_t (*truncate)(H5FD_t*, hid_t transfer, bool closing);
  herr_t (*lock)(H5FD_t*, bool for_writing);
  herr_t (*unlock)(H5FD_t*);
  herr_t (*del)(const char* name, hid_t access);
  herr_t (*ctl)(H5FD_t*, uint64_t operation, uint64_t flags, const void* in, void** out);
  H5FD_mem_t fl_map[H5FD_MEM_NTYPES];
} H5FD_class_t;

/* The start of a driver's own state for one file. The library fills it in. */
struct H5FD_t {
  hid_t driver_id;
  const H5FD_class_t* cls;
  unsigned long fileno;
  unsigned access_flags;
  unsigned long feature_flags;
  haddr_t maxaddr, base_addr;
  hsize_t threshold, alignment;
  bool paged_aggr;
};

typedef hid_t (*H5FD_init_t)(void);

/* Why the memory of a file image is being managed. */
typedef enum H5FD_file_image_op_t {
  H5FD_FILE_IMAGE_OP_NO_OP,
  H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET,
  H5FD_FILE_IMAGE_OP_PROPERTY_LIST_COPY,
  H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET,
  H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE,
  H5FD_FILE_IMAGE_OP_FILE_OPEN,
  H5FD_FILE_IMAGE_OP_FILE_RESIZE,
  H5FD_FILE_IMAGE_OP_FILE_CLOSE
} H5FD_file_image_op_t;
typedef struct H5FD_file_image_callbacks_t {
  void* (*image_malloc)(size_t size, H5FD_file_image_op_t, void* udata);
  void* (*image_memcpy)(void* to, const void* from, size_t size, H5FD_file_image_op_t, void* udata);
  void* (*image_realloc)(void* image, size_t size, H5FD_file_image_op_t, void* udata);
  herr_t (*image_free)(void* image, H5FD_file_image_op_t, void* udata);
  void* (*udata_copy)(void* udata);
  herr_t (*udata_free)(void* udata);
  void* udata;
} H5FD_file_image_callbacks_t;

PENTAD_BEGIN_C

hid_t H5FDregister(const H5FD_class_t* driver);
herr_t H5FDunregister(hid_t driver);

PENTAD_END_C

#endif
