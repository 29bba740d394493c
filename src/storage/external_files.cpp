#include "storage/external_files.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "pentad/small_vector.hpp"
#include "storage/file_storage.hpp"

namespace pentad {
namespace {

using Access = FileStorage::Access;

template <class Action>
void with_file(const std::filesystem::path& path, Access access, const Action& action) {
  with_context([&] { return "external file " + path.native(); },
               [&] {
                 FileStorage file(path, access);
                 action(file);
                 file.close();
               });
}

}  // namespace

std::optional<std::filesystem::path> true_place(const std::filesystem::path& path) {
  std::error_code problem;
  if (std::filesystem::path real = std::filesystem::canonical(path, problem); !problem) return real;
  if (std::filesystem::symlink_status(path, problem).type() != std::filesystem::file_type::not_found) {
    return std::nullopt;
  }
  const std::filesystem::path folder = std::filesystem::canonical(path.parent_path(), problem);
  if (problem || !std::filesystem::is_directory(folder, problem)) return std::nullopt;
  return folder / path.filename();
}

bool file_exists(const std::filesystem::path& path) {
  std::error_code problem;
  return std::filesystem::exists(path, problem);
}

void ExternalFiles::trust(const std::string& name) {
  const std::lock_guard lock(mutex_);
  trusted_.insert(name);
}

bool ExternalFiles::is_trusted(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return trusted_.contains(name);
}

void ExternalFiles::read(const std::filesystem::path& path, std::uint64_t offset, std::span<const MutableBytes> parts) {
  with_file(path, Access::read, [&](const FileStorage& file) {
    std::uint64_t left = file.size() - std::min(offset, file.size());
    SmallVector<MutableBytes, 4> present;
    for (const MutableBytes part : parts) {
      present.push_back(part.first(std::min(left, part.size())));
      zero_bytes(part.subspan(present.back().size()));
      left -= present.back().size();
    }
    file.read(offset, present);
  });
}

void ExternalFiles::prepare(const std::filesystem::path& path) {
  if (file_exists(path)) return with_file(path, Access::write, [](FileStorage&) {});
  with_file(path, Access::write_or_create, [&](FileStorage&) { note_unsynced(path); });
}

void ExternalFiles::write(const std::filesystem::path& path, std::uint64_t offset, std::span<const Bytes> parts) {
  with_file(path, Access::write, [&](FileStorage& file) { file.write(offset, parts); });
  note_unsynced(path);
}

void ExternalFiles::note_unsynced(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  unsynced_.insert(path);
}

void ExternalFiles::barrier() {
  std::unique_lock lock(mutex_);
  const std::set<std::filesystem::path> paths = std::exchange(unsynced_, {});
  lock.unlock();
  for (const std::filesystem::path& path : paths) {
    // Opened as if it could be new, the file has its name synced too.
    if (file_exists(path)) with_file(path, Access::write_or_create, [](FileStorage& file) { file.barrier(); });
  }
}

}  // namespace pentad
