#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/cursor.hpp"
#include "pentad/check.hpp"
#include "storage/storage.hpp"

// The two uses of a walk over all that a file's superblock leads to. Both see the file as it is stored, and share no
// state with any open of it. Nothing may be published meanwhile.
namespace pentad {

CheckReport check_stored(const Storage& storage);

/// A `HoleFinder`. It finds no holes in a file about which there is any doubt. It stays on the calling thread.
std::optional<std::vector<Extent>> find_holes(const Storage& storage, std::uint64_t budget);

}  // namespace pentad
