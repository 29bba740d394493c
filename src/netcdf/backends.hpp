#pragma once

#include <filesystem>
#include <memory>

#include "netcdf/nodes.hpp"
#include "storage/storage.hpp"

// Each of these reads the definitions of an existing file into `file`, or starts a new one in `file.format`.
namespace pentad::netcdf {

/// Empty storage means a new file. `path` is empty unless the storage is a file on disk.
std::unique_ptr<Backend> open_classic(FileNode& file, std::unique_ptr<Storage> storage, std::filesystem::path path);

std::unique_ptr<Backend> open_hdf5(FileNode& file, const std::filesystem::path& path, Mode mode);
/// Empty storage means a new file.
std::unique_ptr<Backend> open_hdf5(FileNode& file, std::unique_ptr<Storage> storage);

}  // namespace pentad::netcdf
