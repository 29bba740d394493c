// H5LT: a whole dataset or attribute in one call. Each step is a call of the API, which leaves its own error.

#include <hdf5_hl.h>

#include "types.hpp"

namespace pentad::hdf5 {
namespace {

/// A null-terminated string that holds just `text`.
hid_t type_for_text(const char* text) {
  return api([&] {
    return add_type(
        {std::string_view(&given(text)).size() + 1, StringType{StringPadding::null_terminated, Charset::ascii}});
  });
}

herr_t set_attribute(hid_t location, const char* path, const char* name, hid_t type, int rank, hsize_t count,
                     const void* data) {
  const htri_t exists = H5Aexists_by_name(location, path, name, H5P_DEFAULT);
  if (exists < 0 || (exists > 0 && H5Adelete_by_name(location, path, name, H5P_DEFAULT) < 0)) return -1;
  const LentId space(H5Screate_simple(rank, &count, nullptr));
  const LentId attribute(H5Acreate_by_name(location, path, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  return attribute < 0 ? -1 : H5Awrite(attribute, type, data);
}

hid_t open_attribute_at(hid_t location, const char* path, const char* name) {
  return H5Aopen_by_name(location, path, name, H5P_DEFAULT, H5P_DEFAULT);
}

/// Takes over the two IDs.
herr_t report_layout(hid_t type_id, hid_t space_id, int* rank, hsize_t* shape, H5T_class_t* type_class, size_t* size) {
  const LentId type(type_id);
  const LentId space(space_id);
  if (type < 0 || space < 0) return -1;
  set_if_wanted(rank, H5Sget_simple_extent_dims(space, shape, nullptr));
  set_if_wanted(type_class, H5Tget_class(type));
  set_if_wanted(size, H5Tget_size(type));
  return 0;
}

herr_t describe_dataset(hid_t location, const char* path, int* rank, hsize_t* shape, H5T_class_t* type_class,
                        size_t* size) {
  const LentId dataset(H5Dopen2(location, path, H5P_DEFAULT));
  return dataset < 0 ? -1 : report_layout(H5Dget_type(dataset), H5Dget_space(dataset), rank, shape, type_class, size);
}

herr_t describe_attribute(hid_t location, const char* path, const char* name, int* rank, hsize_t* shape,
                          H5T_class_t* type_class, size_t* size) {
  const LentId attribute(open_attribute_at(location, path, name));
  return attribute < 0 ? -1
                       : report_layout(H5Aget_type(attribute), H5Aget_space(attribute), rank, shape, type_class, size);
}

}  // namespace

extern "C" {

herr_t H5LTmake_dataset(hid_t location, const char* path, int rank, const hsize_t* shape, hid_t type,
                        const void* data) {
  const LentId space(H5Screate_simple(rank, shape, nullptr));
  if (space < 0) return -1;
  const LentId dataset(H5Dcreate2(location, path, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (dataset < 0) return -1;
  return data != nullptr ? H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) : 0;
}

herr_t H5LTmake_dataset_string(hid_t location, const char* path, const char* text) {
  const LentId type(type_for_text(text));
  return type < 0 ? -1 : H5LTmake_dataset(location, path, 0, nullptr, type, text);
}

herr_t H5LTread_dataset(hid_t location, const char* path, hid_t type, void* data) {
  const LentId dataset(H5Dopen2(location, path, H5P_DEFAULT));
  return dataset < 0 ? -1 : H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
}

herr_t H5LTread_dataset_string(hid_t location, const char* path, char* text) {
  const LentId dataset(H5Dopen2(location, path, H5P_DEFAULT));
  return dataset < 0 ? -1 : H5Dread(dataset, LentId(H5Dget_type(dataset)), H5S_ALL, H5S_ALL, H5P_DEFAULT, text);
}

herr_t H5LTget_dataset_ndims(hid_t location, const char* path, int* rank) {
  return describe_dataset(location, path, rank, nullptr, nullptr, nullptr);
}

herr_t H5LTget_dataset_info(hid_t location, const char* path, hsize_t* shape, H5T_class_t* type_class, size_t* size) {
  return describe_dataset(location, path, nullptr, shape, type_class, size);
}

herr_t H5LTfind_dataset(hid_t location, const char* name) { return H5Lexists(location, name, H5P_DEFAULT); }

htri_t H5LTpath_valid(hid_t location, const char* path, bool needs_object) {
  return needs_object || (path != nullptr && std::string_view(path) == ".")
             ? H5Oexists_by_name(location, path, H5P_DEFAULT)
             : H5Lexists(location, path, H5P_DEFAULT);
}

herr_t H5LTset_attribute_string(hid_t location, const char* path, const char* name, const char* text) {
  const LentId type(type_for_text(text));
  return type < 0 ? -1 : set_attribute(location, path, name, type, 0, 1, text);
}

herr_t H5LTget_attribute(hid_t location, const char* path, const char* name, hid_t type, void* data) {
  const LentId attribute(open_attribute_at(location, path, name));
  return attribute < 0 ? -1 : H5Aread(attribute, type, data);
}

herr_t H5LTget_attribute_string(hid_t location, const char* path, const char* name, char* text) {
  const LentId attribute(open_attribute_at(location, path, name));
  return attribute < 0 ? -1 : H5Aread(attribute, LentId(H5Aget_type(attribute)), text);
}

herr_t H5LTget_attribute_ndims(hid_t location, const char* path, const char* name, int* rank) {
  return describe_attribute(location, path, name, rank, nullptr, nullptr, nullptr);
}

herr_t H5LTget_attribute_info(hid_t location, const char* path, const char* name, hsize_t* shape,
                              H5T_class_t* type_class, size_t* size) {
  return describe_attribute(location, path, name, nullptr, shape, type_class, size);
}

herr_t H5LTfind_attribute(hid_t owner, const char* name) { return H5Aexists(owner, name); }

#define DATASET_CALLS(suffix, Type, native)                                                           \
  herr_t H5LTmake_dataset_##suffix(hid_t location, const char* path, int rank, const hsize_t* shape,  \
                                   const Type* data) {                                                \
    return H5LTmake_dataset(location, path, rank, shape, native, data);                               \
  }                                                                                                   \
  herr_t H5LTread_dataset_##suffix(hid_t location, const char* path, std::add_pointer_t<Type> data) { \
    return H5LTread_dataset(location, path, native, data);                                            \
  }
#define ATTRIBUTE_CALLS(suffix, Type, native)                                                             \
  herr_t H5LTset_attribute_##suffix(hid_t location, const char* path, const char* name, const Type* data, \
                                    size_t count) {                                                       \
    return set_attribute(location, path, name, native, 1, count, data);                                   \
  }                                                                                                       \
  herr_t H5LTget_attribute_##suffix(hid_t location, const char* path, const char* name,                   \
                                    std::add_pointer_t<Type> data) {                                      \
    return H5LTget_attribute(location, path, name, native, data);                                         \
  }

DATASET_CALLS(char, char, H5T_NATIVE_CHAR)
DATASET_CALLS(short, short, H5T_NATIVE_SHORT)
DATASET_CALLS(int, int, H5T_NATIVE_INT)
DATASET_CALLS(long, long, H5T_NATIVE_LONG)
DATASET_CALLS(float, float, H5T_NATIVE_FLOAT)
DATASET_CALLS(double, double, H5T_NATIVE_DOUBLE)

ATTRIBUTE_CALLS(char, char, H5T_NATIVE_CHAR)
ATTRIBUTE_CALLS(short, short, H5T_NATIVE_SHORT)
ATTRIBUTE_CALLS(int, int, H5T_NATIVE_INT)
ATTRIBUTE_CALLS(long, long, H5T_NATIVE_LONG)
ATTRIBUTE_CALLS(float, float, H5T_NATIVE_FLOAT)
ATTRIBUTE_CALLS(double, double, H5T_NATIVE_DOUBLE)
ATTRIBUTE_CALLS(uchar, unsigned char, H5T_NATIVE_UCHAR)
ATTRIBUTE_CALLS(ushort, unsigned short, H5T_NATIVE_USHORT)
ATTRIBUTE_CALLS(uint, unsigned, H5T_NATIVE_UINT)
ATTRIBUTE_CALLS(ulong, unsigned long, H5T_NATIVE_ULONG)
ATTRIBUTE_CALLS(long_long, long long, H5T_NATIVE_LLONG)
ATTRIBUTE_CALLS(ullong, unsigned long long, H5T_NATIVE_ULLONG)

#undef ATTRIBUTE_CALLS
#undef DATASET_CALLS

}  // extern "C"
}  // namespace pentad::hdf5
