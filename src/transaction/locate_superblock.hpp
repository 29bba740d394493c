#pragma once

#include "format/superblock.hpp"
#include "transaction/buffered_storage.hpp"

namespace pentad {

/// Finds and decodes a file's superblock, with `base` set to where it really is. The error says whether the file is
/// empty, in another format, cut short or damaged.
format::Superblock locate_superblock(BufferedStorage& file);

}  // namespace pentad
