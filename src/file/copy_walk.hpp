#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "file/paths.hpp"
#include "pentad/copy.hpp"

namespace pentad {

/// One step of a walk over what a copy takes: its start, or a link below that.
struct CopyStep {
  /// Zero at the start, which has no group and no link.
  std::size_t depth = 0;
  StoredGroup* group = nullptr;
  const Link* link = nullptr;
  /// Unset for a link that is to stay a link.
  std::optional<Location> target;
  /// Empty if the start has no path.
  std::string_view path;
};

/// Walks depth first, in the order of creation where that is known. It enters a group if `visit` returns true, which
/// must happen once at most. No link is expanded into the file `barred`. Errors name the place.
void walk_for_copy(const Location& start, std::string path, const CopyOptions& options, const FileState* barred,
                   FunctionRef<bool(const CopyStep&)> visit);

/// How errors name an object of the source.
std::string name_in_errors(const Location& object, std::string_view path);

}  // namespace pentad
