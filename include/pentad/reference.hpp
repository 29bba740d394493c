#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "pentad/selection.hpp"

namespace pentad {

/// An element that points to an object, to part of a dataset or to an attribute. Make one with the `reference` of its
/// target, and follow it with `Object::follow`. Unless `file` is set, storing or following it in any other file than
/// its target's is an error.
struct Reference {
  /// The target's `Object::address`. Zero in a null reference.
  std::uint64_t address = 0;
  /// Set when the target is in another file.
  std::string file;
  /// Set when the target is an attribute of the object.
  std::string attribute;
  /// Set when the target is part of a dataset. Slices cover every axis, and have stops.
  std::shared_ptr<const Selection> region;
  /// Tells the file that it came from, or is zero if that is not known. A copy of a file is another file.
  std::uint64_t origin = 0;

  /// The same target, for storing in another file. `name` is sought from there as an external link's file is.
  Reference in_file(std::string name) const { return {address, std::move(name), attribute, region}; }

  explicit operator bool() const noexcept { return address != 0; }
};

}  // namespace pentad
