#pragma once

#include <hdf5.h>

#include "pentad/datatype.hpp"

// Conversion from memory to memory, by the program's registered functions where they apply and else by the engine.
namespace pentad::hdf5 {

/// Whether a registered function would convert some part of the types.
bool needs_registered_conversion(const Datatype& from, const Datatype& to);

/// Room for `count` of the larger type.
Buffer room_for(std::size_t count, const Datatype& a, const Datatype& b);

/// `elements` has room for `count` of the larger type. `background` is null, or has the results' earlier values, from
/// which members that the source lacks are taken. Variable-length data is copied, not moved.
void convert_in_place(const Datatype& from, const Datatype& to, std::size_t count, std::byte* elements,
                      std::byte* background, hid_t transfer = H5P_DEFAULT);

/// One element, with its own copy of any variable-length data.
class OwnedElement {
 public:
  /// All zeros.
  explicit OwnedElement(Datatype type) : type_(std::move(type)), bytes_(Buffer::zeroed(type_.size())) {}
  OwnedElement(const Datatype& type, const void* value);
  OwnedElement(const OwnedElement&) = delete;
  OwnedElement& operator=(const OwnedElement&) = delete;
  ~OwnedElement();

  const Datatype& type() const noexcept { return type_; }
  MutableBytes bytes() noexcept { return bytes_; }
  Bytes bytes() const noexcept { return bytes_; }
  /// Any variable-length data in the result is the caller's to free.
  void convert_to(const Datatype& type, std::byte* out) const;

 private:
  Datatype type_;
  Buffer bytes_;
};

}  // namespace pentad::hdf5
