#include "run.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "failure.hpp"

namespace pentad::cli {
namespace {

namespace fs = std::filesystem;

constexpr int cannot_execute_status = 126;
constexpr int not_found_status = 127;
constexpr const char* auditor_name = "libpentad_run.so";

// With an auditor, glibc sizes static thread-local storage before it loads the program's libraries, and those that need
// much of it (jemalloc takes 2.6 KiB) no longer fit. The room comes out of each thread's stack, so ask for little.
constexpr const char* static_tls_room = "glibc.rtld.optional_static_tls=8192";

// h5py's wheels warn about any version but the one that they were built for, although the soname settles the ABI.
constexpr const char* h5py_version_filter = "ignore:h5py is running against HDF5";

std::string find_auditor() {
  const fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = (bin / PENTAD_BIN_TO_LIB / "pentad" / auditor_name).lexically_normal();
  const fs::path built = bin.parent_path() / "lib/pentad" / auditor_name;
  if (fs::exists(installed)) return installed;
  if (fs::exists(built)) return built;
  fail(Errc::not_found, "{} is missing", installed.native());
}

/// The loader would skip such a path, and the command would quietly run on libhdf5.
void check_loadable(const std::string& auditor) {
  constexpr std::size_t longest = 254;
  if (auditor.find(':') != std::string::npos) {
    fail(Errc::unsupported, "{}: LD_AUDIT cannot hold a path with a colon; move Pentad to another folder", auditor);
  }
  if (auditor.size() > longest) {
    fail(Errc::unsupported, "{}: LD_AUDIT cannot hold a path of over {} bytes; move Pentad to another folder", auditor,
         longest);
  }
}

void set_variable(const char* variable, const std::string& value) {
  if (setenv(variable, value.c_str(), 1) != 0) throw std::bad_alloc();
}

/// Puts `entry` first in the list that `variable` holds, and drops the entries that it supersedes.
void prepend(const char* variable, std::string entry, const auto& is_superseded, char separator = ':') {
  const char* const old = std::getenv(variable);
  std::istringstream others(old != nullptr ? old : "");
  for (std::string other; std::getline(others, other, separator);) {
    if (!other.empty() && !is_superseded(other)) entry += separator + other;
  }
  set_variable(variable, entry);
}

/// A swap is not enough for HDF5.jl; the environment says why. In this list an empty entry stands for the default one.
void add_julia_environment(const std::string& environment) {
  const char* const old = std::getenv("JULIA_LOAD_PATH");
  if (old != nullptr && std::string_view(old).starts_with(environment + ':')) return;
  // Julia takes the first environment for the active project unless told otherwise, and would add packages to ours.
  if (std::getenv("JULIA_PROJECT") == nullptr) set_variable("JULIA_PROJECT", "@v#.#");
  set_variable("JULIA_LOAD_PATH", environment + ':' + (old != nullptr ? old : ""));
}

}  // namespace

void run_command(std::vector<std::string> command) {
  if (command.empty()) throw UsageError("COMMAND is required");
  const std::string auditor = find_auditor();
  check_loadable(auditor);
  prepend("LD_AUDIT", auditor, [](const fs::path& other) { return other.filename() == auditor_name; });
  // The last setting of a tunable wins, so the user's own still holds.
  prepend("GLIBC_TUNABLES", static_tls_room, [](const std::string& other) { return other == static_tls_room; });
  prepend(
      "PYTHONWARNINGS", h5py_version_filter, [](const std::string& other) { return other == h5py_version_filter; },
      ',');
  add_julia_environment(fs::path(auditor).parent_path() / "julia");

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  throw LaunchError(fmt::format("cannot run {}: {}", command[0], std::strerror(cause)),
                    cause == ENOENT ? not_found_status : cannot_execute_status);
}

}  // namespace pentad::cli
