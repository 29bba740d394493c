#pragma once

#include <cstddef>

#include "dataset/stored_dataset.hpp"
#include "file/copy_elements.hpp"

namespace pentad {

/// The bytes of a dataset that its copy will be made from. Stores pending writes first. The caller holds no lock.
std::uint64_t settled_size(StoredDataset& dataset);

struct DataCopy {
  StoredDataset& from;
  /// Has the same shape, and no elements yet.
  StoredDataset& to;
  const FileAccess& destination;
  ElementCopier& elements;
  std::size_t memory;
  /// Hears what share is done, with no lock held.
  FunctionRef<void(double)> report;
};

/// Copies the elements that have been written, of a dataset whose `settled_size` is not zero. Chunks that can stay as
/// they are pass through undecoded. The caller holds no lock.
void copy_data(const DataCopy& copy);

}  // namespace pentad
