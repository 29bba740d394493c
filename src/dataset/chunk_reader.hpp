#pragma once

#include "dataset/caller_memory.hpp"
#include "dataset/chunked_array.hpp"

namespace pentad {

/// Reads a selection that has been checked and is not empty. Any number of reads may run at once, but no write.
void read_chunks(ChunkedArray& array, const Selection& selection, const PlainOutput& out);

}  // namespace pentad
