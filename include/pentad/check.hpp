#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pentad/options.hpp"

namespace pentad {

class File;

/// One thing that `check` has to say. Its text holds names as they are in the file, control characters included.
struct Finding {
  enum class Kind : std::uint8_t {
    /// Some data cannot be read, or an edit could destroy some.
    damage,
    /// Pentad cannot tell, as when a filter is missing.
    unverified,
    /// Harmless, such as what a crash or a deletion may leave.
    remark,
  };

  Kind kind = Kind::damage;
  /// The object that it concerns. Empty for the file as a whole.
  std::string path;
  std::string structure;
  /// The structure's, or that of the header that holds it, counted like `Object::address`.
  std::optional<std::uint64_t> address;
  std::string message;
};

/// One line, such as `damage: /scan/frames: chunk [64, 0] at 0x4a10: deflate: stream ends early`.
std::string to_string(const Finding& finding);

struct CheckReport {
  std::vector<Finding> findings;
  std::uint64_t objects = 0;
  std::uint64_t chunks = 0;
  /// Space that nothing which could be read uses, padding included.
  std::uint64_t leaked_bytes = 0;

  bool is_sound() const noexcept { return std::ranges::count(findings, Finding::Kind::damage, &Finding::kind) == 0; }
};

/// Verifies all that can be reached in a file, and decodes every filtered chunk. Plain elements without a filter have
/// nothing to be verified against, so they are not read. Other files that this one names are not opened.
/// Damage is reported, not thrown. It throws if the file cannot be opened for another reason, or is not HDF5.
CheckReport check(const std::filesystem::path& path, const FileOptions& options = {});

/// Flushes the file and checks what is stored. Writers to the file wait meanwhile.
CheckReport check(const File& file);

}  // namespace pentad
