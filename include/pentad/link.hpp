#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pentad {

enum class ObjectKind : std::uint8_t { group, dataset, datatype };

/// A named entry of a group.
struct Link {
  enum class Kind : std::uint8_t { hard, soft, external, user_defined };

  std::string name;
  Kind kind = Kind::hard;
  /// Of a hard link: the target's `Object::address`.
  std::uint64_t address = 0;
  /// Of a soft or external link: the target's path.
  std::string path;
  /// Of an external link: the target's file.
  std::string file;
  /// Set if the group tracks the order in which its links were made.
  std::optional<std::int64_t> creation_order;
};

enum class Order : std::uint8_t {
  /// By creation where the file tracks that, and else by name, as in h5py.
  natural,
  name,
};

}  // namespace pentad
