#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "escape.hpp"

namespace pentad::cli {

/// Appends a JSON object, member by member. Values go straight to the output, since a tree of them could hold neither
/// our numbers nor strings that are not UTF-8.
class JsonObject {
 public:
  explicit JsonObject(std::string& out) : out_(out += '{') {}

  /// Starts a member, and returns where to append its value. The key needs no escapes.
  std::string& key(std::string_view name) {
    return out_.append(std::exchange(is_empty_, false) ? "\"" : ", \"").append(name).append("\": ");
  }

  void add(std::string_view name, std::string_view text) { append_json(key(name), text); }
  void add(std::string_view name, std::uint64_t number) { key(name) += fmt::format_int(number).c_str(); }

  /// `append(out, item)` appends each item.
  void add_list(std::string_view name, const auto& items, const auto& append) {
    key(name) += '[';
    const char* separator = "";
    for (const auto& item : items) append(out_ += std::exchange(separator, ", "), item);
    out_ += ']';
  }

  /// `fill(object, item)` adds the members for each item.
  void add_objects(std::string_view name, const auto& items, const auto& fill) {
    add_list(name, items, [&](std::string& out, const auto& item) {
      JsonObject object(out);
      fill(object, item);
      object.close();
    });
  }

  void close() { out_ += '}'; }

 private:
  std::string& out_;
  bool is_empty_ = true;
};

}  // namespace pentad::cli
