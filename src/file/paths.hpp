#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "file/file_access.hpp"
#include "objects/stored_group.hpp"
#include "pentad/location.hpp"

namespace pentad {

/// The object must be a group.
inline StoredGroup& group_at(const Location& location) { return static_cast<StoredGroup&>(*location.object); }

/// Takes the first name off `path`, skipping slashes and `.`. Empty when none is left.
std::string_view take_name(std::string_view& path);

/// A path's last name, and what leads to its group. The name is empty if the path has none.
struct SplitPath {
  explicit SplitPath(std::string_view path);

  std::string_view parent;
  std::string_view name;
};

/// Follows a path from a group, through soft and external links. Throws `Errc::not_found` if it leads nowhere, with the
/// name that is missing.
Location resolve(const Location& start, std::string_view path);
/// The same, but absence is no error.
std::optional<Location> try_resolve(const Location& start, std::string_view path);

/// Throws `Errc::type_mismatch` unless the object is of that kind.
void require_kind(const StoredObject& object, ObjectKind kind);

}  // namespace pentad
