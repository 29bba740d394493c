#include "copy.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>

#include "chunking_rules.hpp"
#include "failure.hpp"
#include "netcdf_view.hpp"
#include "output.hpp"
#include "pentad/file.hpp"

namespace pentad::cli {
namespace {

/// Keeps other programs away from a file that is about to be replaced, with the lock that HDF5 libraries use.
class OldOutput {
 public:
  explicit OldOutput(const std::string& name) : name_(name), descriptor_(::open(name.c_str(), O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0 && errno != ENOENT) {
      fail(Errc::permission, "{}: cannot write: {}", name, std::generic_category().message(errno));
    }
  }
  OldOutput(const OldOutput&) = delete;
  OldOutput& operator=(const OldOutput&) = delete;
  ~OldOutput() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  /// Carries on if there is no such file, or its file system has no locks.
  void lock(int kind) const {
    if (::flock(descriptor_, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      fail(Errc::locked, "{}: the file is locked: another program has it open", name_);
    }
  }

 private:
  const std::string& name_;
  int descriptor_;
};

/// One line on a terminal, which is erased at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (next_ != Clock::time_point()) std::fputs("\r\x1b[K", stderr);
  }

  void show(const CopyProgress& progress) {
    const Clock::time_point now = Clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds(100);
    const auto work = [](std::uint64_t objects, std::uint64_t bytes) {
      constexpr double bytes_per_object = 4096;
      return static_cast<double>(objects) * bytes_per_object + static_cast<double>(bytes);
    };
    const double share = work(progress.objects, progress.bytes) / work(progress.total_objects, progress.total_bytes);
    const std::string line =
        fmt::format("\r{:3.0f}%  {} of {} objects\x1b[K", 100 * share, progress.objects, progress.total_objects);
    std::fputs(line.c_str(), stderr);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_;
};

void copy_to(const PendingFile& output, const CopyArguments& arguments, const CopyOptions& options,
             ChunkingRules& rules) {
  // A whole netCDF-4 file stays valid as HDF5 copies it, which need not decode its chunks.
  const bool is_whole = arguments.path.find_first_not_of('/') == std::string::npos;
  const bool as_hdf5 = arguments.hdf5 || (is_whole && !netcdf::is_classic_file(arguments.input));
  try {
    if (const auto view = open_as_netcdf(arguments.input, as_hdf5)) {
      return copy_netcdf(*view, arguments.path, output.temporary(), rules);
    }
    const File source(arguments.input);
    const Object part = source.object(arguments.path);
    if (part == source) return copy_file(source, output.temporary(), options, Mode::overwrite).close();
    const File file(output.temporary(), Mode::overwrite);
    file.copy(part, part.path(), options);
    file.close();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with(output.temporary().native())) throw;
    fail(error.code(), "{}{}", output.name(), message.substr(output.temporary().native().size()));
  }
}

}  // namespace

void copy(const CopyArguments& arguments) {
  ChunkingRules rules(arguments.chunks, arguments.filters);
  // A file can be replaced by all of itself, but not by a part.
  std::vector<std::filesystem::path> protected_files;
  if (arguments.path != "/") protected_files.emplace_back(arguments.input);
  PendingFile output(arguments.output, protected_files, arguments.force);
  const OldOutput old(arguments.output);
  old.lock(LOCK_EX);
  // It may be the input, which is read under a shared lock of its own.
  old.lock(LOCK_SH);

  ProgressLine line;
  CopyOptions options;
  if (arguments.null_outside_references) options.outside_references = OutsideReferences::null_between_files;
  options.null_broken_references = arguments.null_broken_references;
  options.choose_chunking = [&](const Dataset& dataset, Chunking& chunking) {
    rules.apply(dataset.path(), dataset.shape(), dataset.type().size(), chunking);
  };
  if (::isatty(STDERR_FILENO) != 0) options.progress = [&](const CopyProgress& progress) { line.show(progress); };
  copy_to(output, arguments, options, rules);
  rules.require_all_used();

  output.sync();
  old.lock(LOCK_EX);
  output.commit();
}

}  // namespace pentad::cli
