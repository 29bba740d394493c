#include <glob.h>
#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>
#include <vector>

#include "base/fail.hpp"
#include "many/extension.hpp"
#include "pentad/file.hpp"
#include "pentad/many.hpp"
#include "pentad/netcdf.hpp"

namespace pentad {
namespace {

namespace fs = std::filesystem;

void sort_naturally(std::vector<std::string>& names) {
  std::ranges::sort(names, [](const auto& a, const auto& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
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

void add_folder(const std::string& folder, Paths& paths) {
  std::vector<std::string> names;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator(); entry.increment(problem)) {
    if (is_data_file(*entry)) names.push_back(entry->path().native());
  }
  if (problem) fail(Errc::io, "{}: cannot list the folder: {}", folder, problem.message());
  sort_naturally(names);
  for (const std::string& name : names) paths.push_back(name);
}

void add_matches(const std::string& pattern, Paths& paths) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&found, ::globfree);
  const auto gives_up = [](const char* /*folder*/, int code) { return code == ENOENT || code == ENOTDIR ? 0 : 1; };
  const int status = ::glob(pattern.c_str(), GLOB_NOSORT | GLOB_MARK | GLOB_TILDE | GLOB_BRACE, gives_up, &found);
  if (status != 0 && status != GLOB_NOMATCH) fail(Errc::io, "{}: a folder on the way cannot be listed", pattern);
  std::vector<std::string> names(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  sort_naturally(names);
  for (const std::string& name : names) name.ends_with('/') ? add_folder(name, paths) : paths.push_back(name);
}

}  // namespace

bool has_extension(const fs::path& path, std::initializer_list<const char*> extensions) {
  const fs::path own = path.extension();
  return std::ranges::any_of(extensions, [&](const char* each) { return ::strcasecmp(own.c_str(), each) == 0; });
}

Paths find_files(const fs::path& place) {
  std::error_code ignored;
  const fs::file_status status = fs::status(place, ignored);
  Paths paths;
  if (fs::is_directory(status)) {
    add_folder(place, paths);
    if (paths.size() == 0) fail(Errc::not_found, "{}: the folder has no HDF5, JLD or netCDF files", place.native());
  } else if (fs::exists(status)) {
    paths.push_back(place.native());
  } else {
    add_matches(place, paths);
    if (paths.size() == 0) fail(Errc::not_found, "{}: no file matches", place.native());
  }
  return paths;
}

}  // namespace pentad
