#include "output.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include "failure.hpp"

namespace pentad::cli {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 2> remove_when_interrupted;

void remove_and_stop(int signal) {
  for (const char* path : remove_when_interrupted) {
    if (path != nullptr) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::atomic<const char*>& watch_for_interrupts(const char* temporary) {
  std::atomic<const char*>& watch = remove_when_interrupted[remove_when_interrupted[0] == nullptr ? 0 : 1];
  watch = temporary;
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    // Under nohup, a signal that was ignored has to stay so.
    if (std::signal(signal, remove_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return watch;
}

[[noreturn]] void refuse_write(std::string_view name, int code = errno) {
  fail(Errc::io, "{}: cannot write: {}", name, std::generic_category().message(code));
}

}  // namespace

PendingFile::PendingFile(const fs::path& path, std::span<const fs::path> inputs, bool replace)
    : name_(path.string()), replace_(replace) {
  std::error_code error;
  // Writing to a symbolic link replaces its target, not the link.
  destination_ = fs::weakly_canonical(path, error);
  if (error) refuse_write(name_, error.value());
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, destination_, error)) {
      fail(Errc::invalid_argument, "{}: the output would replace the input file", name_);
    }
  }
  check_destination();

  temporary_ = destination_.parent_path() / fmt::format(".pentad-{}-{:08x}", ::getpid(), std::random_device()());
  // A private file stays private when it is replaced.
  struct stat old{};
  const bool exists = ::stat(destination_.c_str(), &old) == 0;
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  watch_ = &watch_for_interrupts(temporary_.c_str());
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) {
    *watch_ = nullptr;
    refuse_write(name_);
  }
  if (!exists) return;
  // The umask must not narrow it either. Only some users and file systems allow these.
  std::ignore = ::fchown(descriptor_, ::geteuid() == 0 ? old.st_uid : ::geteuid(), old.st_gid);
  std::ignore = ::fchmod(descriptor_, mode);
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (*watch_ != nullptr) ::unlink(temporary_.c_str());
  *watch_ = nullptr;
}

void PendingFile::check_destination() const {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(destination_, ignored);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) fail(Errc::invalid_argument, "{}: the output is not a regular file", name_);
  if (!replace_) fail(Errc::already_exists, "{}: the file exists; pass --force to replace it", name_);
}

void PendingFile::naming(const std::function<void()>& write) const {
  try {
    write();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with(temporary_.native())) throw;
    fail(error.code(), "{}{}", name_, message.substr(temporary_.native().size()));
  }
}

void PendingFile::sync() {
  if (::fsync(descriptor_) != 0) refuse_write(name_);
  is_synced_ = true;
}

void PendingFile::commit() {
  // A network file system may report a full disk no sooner than this.
  if (::close(std::exchange(descriptor_, -1)) != 0) refuse_write(name_);
  check_destination();
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) refuse_write(name_);
  *watch_ = nullptr;
  if (!is_synced_) return;
  // The file is in place whether or not its folder can be synced.
  const fs::path folder = destination_.parent_path() / ".";
  descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  ::fsync(descriptor_);
}

OldOutput::OldOutput(std::string name)
    : name_(std::move(name)), descriptor_(::open(name_.c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0 && errno != ENOENT) {
    fail(Errc::permission, "{}: cannot write: {}", name_, std::generic_category().message(errno));
  }
}

OldOutput::~OldOutput() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OldOutput::share() const { take_lock(LOCK_SH); }
void OldOutput::lock() const { take_lock(LOCK_EX); }

void OldOutput::take_lock(int kind) const {
  if (::flock(descriptor_, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail(Errc::locked, "{}: the file is locked: another program has it open", name_);
  }
}

Output::Output() : Output(STDOUT_FILENO, "standard output") {}
Output::Output(const PendingFile& file) : Output(file.descriptor(), file.name()) {}

Output::Output(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  // Both conditions then come back from `write`.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void Output::flush() {
  send(text_);
  text_.clear();
}

void Output::write(std::string_view bytes) {
  flush();
  send(bytes);
}

void Output::rewrite_start(std::string_view bytes) {
  flush();
  if (::lseek(descriptor_, 0, SEEK_SET) != 0) refuse_write(name_);
  send(bytes);
}

void Output::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EPIPE) throw ClosedPipe();
    if (written < 0 && errno != EINTR) refuse_write(name_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace pentad::cli
