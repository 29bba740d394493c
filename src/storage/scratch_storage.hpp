#pragma once

#include <filesystem>
#include <memory>

#include "storage/storage.hpp"

namespace pentad {

/// An empty file in `folder` that has no name, and so is gone once it is closed or the process dies.
std::unique_ptr<Storage> open_scratch_storage(const std::filesystem::path& folder);

}  // namespace pentad
