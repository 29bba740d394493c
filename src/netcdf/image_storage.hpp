#pragma once

#include <memory>

#include "storage/storage.hpp"

namespace pentad::netcdf {

/// A file that is read and written in `image`, which nothing else may touch until the storage is closed.
std::unique_ptr<Storage> open_image_storage(std::shared_ptr<Buffer> image);

}  // namespace pentad::netcdf
