#pragma once

#include "dataset/caller_memory.hpp"
#include "dataset/chunked_array.hpp"

namespace pentad {

/// Writes a selection that has been checked and is not empty. The caller has the dataset to itself. `has_gaps` says
/// whether stored elements have bytes that the conversion leaves unset.
void write_chunks(ChunkedArray& array, const Selection& selection, const PlainInput& in, bool has_gaps);

}  // namespace pentad
