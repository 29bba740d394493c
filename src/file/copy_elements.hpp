#pragma once

#include <cstdint>
#include <optional>

#include "file/file_access.hpp"
#include "objects/file_heap.hpp"

namespace pentad {

bool has_references(const Datatype& type);

/// Carries stored elements to their copies, with new heap objects for variable-length data and new targets for
/// references. The caller holds no lock.
class ElementCopier {
 public:
  /// Gives the address that a reference is to have in the copy, or zero for null. It is called with no lock held.
  using Retarget = FunctionRef<Address(Address)>;

  ElementCopier(FileState& source, const FileAccess& destination, Retarget retarget)
      : source_(source), destination_(destination), retarget_(retarget), to_heap_(destination.file().state()) {}

  /// The types differ at most in the width of their addresses. Plain elements come back as they are, and others last
  /// until the next call.
  Bytes copy(const Datatype& from, const Datatype& to, Bytes elements);

 private:
  void copy_run(const Datatype& from, const Datatype& to, Bytes in, std::byte* out);
  void copy_one(const Datatype& from, const Datatype& to, Bytes in, MutableBytes out);
  void copy_sequence(const Datatype& from, const Datatype& to, Bytes in, MutableBytes out);
  void copy_reference(ReferenceType::Form form, Bytes in, MutableBytes out);

  FileState& source_;
  const FileAccess& destination_;
  Retarget retarget_;
  /// It keeps all that it has loaded, so it is renewed every so often.
  std::optional<FileHeap> from_heap_;
  std::uint64_t loaded_ = 0;
  FileHeap to_heap_;
  Buffer result_;
};

}  // namespace pentad
