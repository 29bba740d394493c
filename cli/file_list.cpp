#include "file_list.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

#include "failure.hpp"
#include "many/extension.hpp"

namespace pentad::cli {
namespace {

namespace fs = std::filesystem;

std::string read_list(const std::string& name) {
  std::ifstream file;
  if (name != "-") file.open(name, std::ios::binary);
  if (!file) fail(Errc::not_found, "{}: cannot open the list: {}", name, std::generic_category().message(errno));
  std::ostringstream text;
  text << (name == "-" ? std::cin : file).rdbuf();
  return std::move(text).str();
}

/// Spaces around a name belong to it only if there is such a file.
std::string_view name_on(std::string_view line) {
  constexpr std::string_view spaces = " \t";
  std::string_view name = line.substr(std::min(line.find_first_not_of(spaces), line.size()));
  name = name.substr(0, name.find_last_not_of(spaces) + 1);
  std::error_code ignored;
  return name != line && fs::exists(line, ignored) ? line : name;
}

void add_list(const std::string& list, Paths& paths) {
  const std::string contents = read_list(list);
  std::string_view text = contents;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail(Errc::invalid_argument, "{}: the list is in UTF-16, and must be saved as UTF-8", list);
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  // As `find -print0` writes them, names may hold anything but NUL.
  const bool is_exact = text.find('\0') != std::string_view::npos;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, is_exact ? text.find('\0') : text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const std::string_view name = is_exact ? line : name_on(line); !name.empty()) paths.push_back(name);
  }
}

void add(const std::string& argument, Paths& paths) {
  std::error_code ignored;
  const fs::file_status status = fs::status(argument, ignored);
  const bool is_marked = !fs::exists(status) && argument.starts_with('@');
  const bool is_glob = !fs::exists(status) && !is_marked && argument.find_first_of("*?[{") != std::string::npos;
  if (fs::is_directory(status) || is_glob) {
    const Paths found = find_files(argument);
    for (std::size_t index = 0; index < found.size(); ++index) paths.push_back(found[index]);
  } else if (is_marked || argument == "-" || has_extension(argument, {".txt", ".lst", ".list"})) {
    const std::size_t before = paths.size();
    add_list(argument.substr(is_marked ? 1 : 0), paths);
    if (paths.size() == before) fail(Errc::not_found, "{}: the list names no files", argument);
  } else {
    paths.push_back(argument);
  }
}

}  // namespace

Paths list_files(std::span<const std::string> arguments) {
  Paths paths;
  for (const std::string& argument : arguments) add(argument, paths);
  return paths;
}

}  // namespace pentad::cli
