#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pentad/selection.hpp"

namespace pentad {

/// An element that points to an object, to part of a dataset or to an attribute. Follow it with `Object::follow`.
struct Reference {
  /// The target's `Object::address`. Zero in a null reference.
  std::uint64_t address = 0;
  /// Set when the target is in another file.
  std::string file;
  /// Set when the target is an attribute of the object.
  std::string attribute;
  /// Set when the target is part of a dataset.
  std::shared_ptr<const Selection> region;

  explicit operator bool() const noexcept { return address != 0; }
};

}  // namespace pentad
