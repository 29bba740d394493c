#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "file/open_file.hpp"
#include "pentad/options.hpp"
#include "storage/file_storage.hpp"

namespace pentad {

/// An `OpenFile`, and how many opens share it.
class SharedFile {
 public:
  /// Opens a file on disk, or joins this process's earlier open of it.
  static std::shared_ptr<SharedFile> open(const std::filesystem::path& path, Mode mode, const FileOptions& options);
  /// Opens the file that some storage holds, or starts one if that is empty and `writable`. It is shared with nothing.
  static std::shared_ptr<SharedFile> open(std::unique_ptr<Storage> storage, const FileOptions& options, bool writable);

  struct Key {
    FileIdentity identity;
    /// A forked child must not take over what its parent has open.
    std::uint32_t generation = 0;
    auto operator<=>(const Key&) const = default;
  };

  explicit SharedFile(std::optional<Key> key) : key_(key) {}
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  /// It outlives the last `leave`, closed.
  OpenFile& file() noexcept { return *file_; }

  /// Ends one open, with a commit if that open could write. The last one closes the file, even if the commit fails.
  void leave(bool could_write);

 private:
  static std::shared_ptr<SharedFile> enrol(const Key& key);
  void withdraw() noexcept;
  void start(std::unique_ptr<Storage> storage, Mode mode, const FileOptions& options);
  void require_joinable(Mode mode);

  std::optional<Key> key_;
  std::mutex mutex_;
  std::unique_ptr<OpenFile> file_;
  std::size_t opens_ = 0;
};

}  // namespace pentad
