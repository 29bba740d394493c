#pragma once

#include <tsl/robin_map.h>

#include <memory>

#include "convert/conversion.hpp"
#include "objects/file_state.hpp"

namespace pentad {

/// One call's access to a file's variable-length data and references.
class FileHeap final : public HeapAccess {
 public:
  explicit FileHeap(FileState& file) : file_(file) {}

  Bytes load_sequence(Bytes stored, std::size_t element_size) override;
  void store_sequence(Bytes elements, std::size_t count, MutableBytes stored) override;
  Reference load_reference(Bytes stored, ReferenceType::Form form) override;
  void store_reference(const Reference& reference, ReferenceType::Form form, MutableBytes stored) override;
  /// The same for one that came from `load_reference`, whose region may be unlimited.
  void store_loaded_reference(const Reference& reference, ReferenceType::Form form, MutableBytes stored);

  /// Valid as long as this object.
  Bytes object(format::GlobalHeapId id);

 private:
  FileState& file_;
  tsl::robin_map<Address, std::shared_ptr<const HeapCollection>, AddressHash> collections_;
  const HeapCollection* latest_ = nullptr;
};

}  // namespace pentad
