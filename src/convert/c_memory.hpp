#pragma once

#include <cstddef>
#include <cstdlib>

#include "pentad/datatype.hpp"

// Variable-length data as C programs hold it. What a read allocates is the caller's to free.
namespace pentad {

/// HDF5's `hvl_t` and netCDF's `nc_vlen_t`.
struct CSequence {
  std::size_t size;
  void* data;
};

/// For a `char*`. A null pointer is stored as such, and differs from empty text.
extern const SequenceAccess c_string_access;
/// For a `CSequence`.
extern const SequenceAccess c_sequence_access;

/// A program's own functions in place of `malloc` and `free`. Either may be null.
struct CAllocator {
  void* (*allocate)(std::size_t size, void* context) = nullptr;
  void* allocate_context = nullptr;
  void (*free)(void* memory, void* context) = nullptr;
  void* free_context = nullptr;
  bool operator==(const CAllocator&) const = default;
};

/// While it lives, this thread's variable-length data comes from `allocator` and goes back to it.
class CAllocatorScope {
 public:
  explicit CAllocatorScope(const CAllocator& allocator) noexcept;
  CAllocatorScope(const CAllocatorScope&) = delete;
  CAllocatorScope& operator=(const CAllocatorScope&) = delete;
  ~CAllocatorScope();

 private:
  const CAllocator* outer_;
};

/// Copies `count` elements of `type` with the strings and sequences in them, at any depth.
void copy_c_elements(const Datatype& type, const std::byte* in, std::byte* out, std::size_t count);

/// Frees the strings and sequences in `count` elements of `type`, at any depth, and leaves them null.
void free_c_elements(const Datatype& type, std::byte* elements, std::size_t count) noexcept;

}  // namespace pentad
