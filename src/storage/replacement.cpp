#include "storage/replacement.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <tuple>

#include "base/fail.hpp"
#include "storage/file_storage.hpp"

namespace pentad {
namespace {

[[noreturn]] void fail_replacing(const std::filesystem::path& original) {
  fail(Errc::io, "cannot replace {} with a new file: {}", original.native(), std::generic_category().message(errno));
}

}  // namespace

Replacement::Replacement(std::filesystem::path original)
    : original_(std::move(original)), name_(original_.parent_path() / ".pentad-new-XXXXXX") {
  struct stat status{};
  if (stat(original_.c_str(), &status) != 0) fail_replacing(original_);
  const int descriptor = mkostemp(name_.data(), O_CLOEXEC);
  if (descriptor < 0) fail_replacing(original_);
  // Only root may give a file away, and some file systems have no owners or modes.
  std::ignore = fchown(descriptor, static_cast<uid_t>(-1), status.st_gid);
  std::ignore = fchown(descriptor, status.st_uid, static_cast<gid_t>(-1));
  std::ignore = fchmod(descriptor, status.st_mode & ACCESSPERMS);
  close(descriptor);
}

Replacement::~Replacement() {
  if (!name_.empty()) unlink(name_.c_str());
}

std::unique_ptr<Storage> Replacement::open() const {
  return std::make_unique<FileStorage>(name_, FileStorage::Access::write);
}

void Replacement::publish(Durability durability) {
  if (std::rename(name_.c_str(), original_.c_str()) != 0) fail_replacing(original_);
  name_.clear();
  if (durability == Durability::power) sync_name(original_);
}

}  // namespace pentad
