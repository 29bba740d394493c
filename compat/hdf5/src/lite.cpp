// H5DO, and opening an image in one call.

#include <hdf5_hl.h>

#include <cstdlib>

#include "datasets.hpp"
#include "drivers.hpp"
#include "transfer.hpp"
#include "types.hpp"

namespace pentad::hdf5 {

extern "C" {

hid_t H5LTopen_file_image(void* image, size_t size, unsigned flags) {
  return api({&H5E_FILE_g, &H5E_CANTOPENFILE_g, "unable to open file image"}, [&] {
    require(image != nullptr && size > 0 && (flags & ~unsigned{H5LT_FILE_IMAGE_ALL}) == 0,
            "there is no image, or the flags are unknown");
    const bool copies = (flags & H5LT_FILE_IMAGE_DONT_COPY) == 0;
    void* memory = copies ? std::malloc(size) : image;
    if (memory == nullptr) throw std::bad_alloc();
    if (copies) std::memcpy(memory, image, size);
    return open_image(open_in_place(memory, size, copies || (flags & H5LT_FILE_IMAGE_DONT_RELEASE) == 0),
                      (flags & H5LT_FILE_IMAGE_OPEN_RW) != 0);
  });
}

herr_t H5DOwrite_chunk(hid_t dataset, hid_t transfer, uint32_t filter_mask, const hsize_t* origin, size_t size,
                       const void* bytes) {
  return H5Dwrite_chunk(dataset, transfer, filter_mask, origin, size, bytes);
}

herr_t H5DOread_chunk(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes) {
  return H5Dread_chunk1(dataset, transfer, origin, filter_mask, bytes);
}

herr_t H5DOappend(hid_t id, hid_t /*transfer*/, unsigned axis, size_t length, hid_t type, const void* data) {
  return api(write_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(id);
    Shape shape = handle->dataset.shape();
    require(axis < shape.rank() && data != nullptr, "there is no such axis, or no buffer");
    shape[axis] = length;
    handle->dataset.append(Source{.type = datatype_of(type), .data = data, .shape = shape, .misfit = Misfit::clamp},
                           axis);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
