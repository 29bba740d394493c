#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "pentad/object.hpp"

namespace pentad::cli {

/// Prints references by the paths of their targets. A file keeps no such paths, so the first use walks all of it.
class References {
 public:
  /// For the references that are read from the file of `owner`.
  explicit References(Object owner) : owner_(std::move(owner)) {}
  /// For a file that can hold none.
  References() = default;

  void append_text(std::string& out, const Reference& reference);
  void append_json(std::string& out, const Reference& reference);

 private:
  using Paths = std::unordered_map<std::uint64_t, std::string>;

  /// Null if no link leads to the target, or its file cannot be opened.
  const std::string* path_of(const Reference& reference);
  /// Unset if the target cannot be read.
  std::optional<std::uint64_t> count_selected(const Reference& reference) const;

  std::optional<Object> owner_;
  /// By `Reference::file`.
  std::unordered_map<std::string, Paths> paths_;
};

}  // namespace pentad::cli
