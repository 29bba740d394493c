#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "pentad/group.hpp"

namespace pentad::cli {

/// A link met on a walk. It lasts until the visit returns.
struct Entry {
  const Link& link;
  std::string_view path;
  /// Zero for the object at which the walk starts.
  std::size_t depth = 0;
  /// Whether it is the last link of its group.
  bool is_last = true;
  /// Set for the first hard link to each object, unless the object cannot be opened.
  std::optional<Object> object;
  /// Of a group.
  std::size_t link_count = 0;
  /// For each later hard link: the path of the first.
  std::string same_as;
  /// Why the object, or a group's links, cannot be read.
  std::string error;
};

using NameTest = bool (*)(std::string_view name);

/// Visits `start`, under the name `path`, and then every link below it, depth first. Follows only hard links, and
/// leaves out those whose names are hidden.
void walk(const Object& start, std::string path, const std::function<void(const Entry&)>& visit,
          NameTest is_hidden = nullptr);

}  // namespace pentad::cli
