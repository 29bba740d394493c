#pragma once

#include <memory>
#include <utility>

namespace pentad {

class FileAccess;
class StoredObject;

/// What a handle holds: an object, and the open file that it is reached through. The file outlives the object.
struct Location {
  Location(std::shared_ptr<FileAccess> its_access, std::shared_ptr<StoredObject> its_object) noexcept
      : access(std::move(its_access)), object(std::move(its_object)) {}
  Location(const Location&) = default;
  Location(Location&&) noexcept = default;
  Location& operator=(Location other) noexcept {
    access.swap(other.access);
    object.swap(other.object);
    return *this;
  }
  ~Location() = default;

  std::shared_ptr<FileAccess> access;
  std::shared_ptr<StoredObject> object;
};

}  // namespace pentad
