#include "storage/scratch_storage.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/fail.hpp"
#include "storage/file_storage.hpp"

namespace pentad {

std::unique_ptr<Storage> open_scratch_storage(const std::filesystem::path& folder) {
  // Network file systems have no O_TMPFILE.
  std::string name = folder / ".pentad-scratch-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) {
    fail(Errc::io, "cannot make a temporary file in {}: {}", folder.native(), std::generic_category().message(errno));
  }
  close(descriptor);
  const std::unique_ptr<const char, int (*)(const char*)> remove_name(name.c_str(), unlink);
  return std::make_unique<FileStorage>(name, FileStorage::Access::write);
}

}  // namespace pentad
