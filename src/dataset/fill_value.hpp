#pragma once

#include "objects/file_state.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// What a dataset's unwritten elements hold. It refers to its arguments.
struct FillValue {
  /// Sets elements that are about to be stored. Each gets variable-length data of its own, because libhdf5 frees that
  /// data when it overwrites the element. Thread-safe; the caller holds the file's gate.
  void spread(MutableBytes elements) const;

  FileState& file;
  const Datatype& type;
  /// One stored element, or empty for zeros.
  Bytes element;
};

}  // namespace pentad
