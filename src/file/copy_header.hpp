#pragma once

#include <optional>

#include "dataset/stored_dataset.hpp"
#include "pentad/copy.hpp"

namespace pentad {

/// Whether the elements are in the file that describes them.
bool holds_its_elements(const StoredDataset& dataset);

struct HeaderCopy {
  StoredObject& source;
  FileState& destination;
  Extent slot;
  /// Of a dataset or a named datatype, in the destination's form.
  ElementType element;
  /// Set if it differs from the source's.
  std::optional<Chunking> chunking;
};

/// About what the finished copy's header takes, if that is less than a usual slot.
std::uint64_t slot_size_for(const HeaderCopy& copy);

/// The header of an object's copy, which has no links, attributes or elements yet. A fill value that is not plain is
/// left as zeros. The caller holds the gate.
ObjectHeader copy_header(const HeaderCopy& copy);

/// Completes such a fill value. The caller holds the gate.
void set_fill_value(StoredDataset& copy, Bytes value);

}  // namespace pentad
