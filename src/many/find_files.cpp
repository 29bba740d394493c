#include <glob.h>
#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "many/extension.hpp"
#include "pentad/file.hpp"
#include "pentad/many.hpp"
#include "pentad/netcdf.hpp"

namespace pentad {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A text that sorts as the name should. Each number loses its padding and gains its length in front, so that longer is
/// larger. Zeros after a decimal point are no padding: 1.05 is less than 1.1.
std::string natural_key(std::string_view name) {
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    if (!is_digit(name[at])) {
      key += name[at++];
      continue;
    }
    std::string_view number = name.substr(at, name.find_first_not_of(digits, at) - at);
    const bool is_fraction = number[0] == '0' && at >= 2 && name[at - 1] == '.' && is_digit(name[at - 2]);
    at += number.size();
    if (!is_fraction) number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
    key += {'0', static_cast<char>(is_fraction ? 0 : number.size())};
    key += number;
    key += '\0';
  }
  return key;
}

void sort_naturally(std::vector<std::string>& names) {
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(names.size());
  for (std::string& name : names) {
    std::string key = natural_key(name);
    keyed.emplace_back(std::move(key), std::move(name));
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, names.begin(), [](auto& entry) { return std::move(entry.second); });
}

/// By its name, so that a damaged file is not passed over in silence, or else by its contents.
bool is_data_file(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (entry.path().filename().native().starts_with('.') || entry.is_directory(ignored)) return false;
  if (has_extension(entry.path(), {".h5", ".hdf5", ".hdf", ".he5", ".jld", ".jld2", ".nc", ".nc4", ".cdf"}))
    return true;
  try {
    const File file(entry.path());
    return true;
  } catch (const Error& error) {
    if (error.code() == Errc::not_hdf5) return entry.is_regular_file(ignored) && netcdf::is_classic_file(entry.path());
    return error.code() != Errc::empty_file && error.code() != Errc::not_found;
  }
}

void add_folder(const std::string& folder, std::vector<std::string>& names) {
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator(); entry.increment(problem)) {
    if (is_data_file(*entry)) names.push_back(entry->path().native());
  }
  if (problem) fail(Errc::io, "{}: cannot list the folder: {}", folder, problem.message());
}

/// Folders end in one slash.
std::vector<std::string> glob(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&found, ::globfree);
  const auto gives_up = [](const char* /*folder*/, int code) { return code == ENOENT || code == ENOTDIR ? 0 : 1; };
  const int status = ::glob(pattern.c_str(), GLOB_NOSORT | GLOB_MARK | GLOB_TILDE | GLOB_BRACE, gives_up, &found);
  if (status != 0 && status != GLOB_NOMATCH) fail(Errc::io, "{}: a folder on the way cannot be listed", pattern);
  std::vector<std::string> names(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  for (std::string& name : names) {
    if (name.ends_with("//")) name.pop_back();
  }
  return names;
}

/// The pattern that matches only `name`.
std::string escaped(std::string_view name) {
  std::string pattern;
  for (const char letter : name) {
    if (std::strchr("\\*?[{~", letter) != nullptr) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

/// As in Bash, `**` stands for any number of folders that are neither hidden nor links.
void add_matches(const std::string& pattern, std::vector<std::string>& names) {
  const std::size_t stars = ('/' + pattern + '/').find("/**/");
  if (stars == std::string::npos) {
    for (const std::string& name : glob(pattern)) name.ends_with('/') ? add_folder(name, names) : names.push_back(name);
    return;
  }
  const std::string rest = pattern.substr(std::min(stars + 3, pattern.size()));
  for (std::vector<std::string> starts{pattern.substr(0, stars)}; !starts.empty();) {
    const std::string start = std::move(starts.back());
    starts.pop_back();
    add_matches(start.empty() && rest.empty() ? "./" : start + rest, names);
    for (const std::string& folder : glob(start + "*/")) {
      std::error_code ignored;
      if (folder.ends_with('/') && !fs::is_symlink(fs::path(folder).parent_path(), ignored))
        starts.push_back(escaped(folder));
    }
  }
}

}  // namespace

bool has_extension(const fs::path& path, std::initializer_list<const char*> extensions) {
  const fs::path own = path.extension();
  return std::ranges::any_of(extensions, [&](const char* each) { return ::strcasecmp(own.c_str(), each) == 0; });
}

Paths find_files(const fs::path& place) {
  std::error_code ignored;
  const fs::file_status status = fs::status(place, ignored);
  std::vector<std::string> names;
  if (fs::is_directory(status)) {
    add_folder(place, names);
    if (names.empty()) fail(Errc::not_found, "{}: the folder has no HDF5, JLD or netCDF files", place.native());
  } else if (fs::exists(status)) {
    names.push_back(place.native());
  } else {
    add_matches(place, names);
    if (names.empty()) fail(Errc::not_found, "{}: no file matches", place.native());
  }
  sort_naturally(names);
  // A pattern may match both a file and its folder.
  names.erase(std::ranges::unique(names).begin(), names.end());
  Paths paths;
  for (const std::string& name : names) paths.push_back(name);
  return paths;
}

}  // namespace pentad
