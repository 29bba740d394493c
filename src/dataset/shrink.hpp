#pragma once

#include "dataset/chunked_array.hpp"
#include "dataset/indexed_store.hpp"

namespace pentad {

/// Removes the elements that lie outside `kept`, so that they read as the fill value if the dataset grows again.
/// Nothing may be cached, and the caller has the dataset to itself.
void cut_down(ChunkedArray& array, IndexedStore& store, const Shape& kept);

}  // namespace pentad
