#pragma once

#include <sys/single_threaded.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fork_guard.hpp"
#include "file/file_registry.hpp"

namespace pentad {

/// One open of a file: what its handles share, and what `close` ends. Thread-safe.
class FileAccess {
 public:
  static std::shared_ptr<FileAccess> open(const std::filesystem::path& path, Mode mode, const FileOptions& options);
  static std::shared_ptr<FileAccess> open(std::unique_ptr<Storage> storage, std::string name,
                                          const FileOptions& options, bool writable = false);

  FileAccess(std::shared_ptr<SharedFile> shared, std::string name, std::string working_folder, bool writable,
             FileOptions options);
  FileAccess(const FileAccess&) = delete;
  FileAccess& operator=(const FileAccess&) = delete;
  /// Closes the file, and gives a failure that nobody has seen to the handler.
  ~FileAccess();

  OpenFile& file() const noexcept { return file_; }
  const std::string& name() const noexcept { return name_; }
  const FileOptions& options() const noexcept { return options_; }
  bool is_writable() const noexcept { return writable_; }
  /// The absolute path of the file's folder. Empty if it is not on disk.
  std::filesystem::path folder() const;

  /// Opens a file that this one names, looking where libhdf5 looks: `prefix_variable` is the environment variable that
  /// lists further folders. It is opened for writing if this one is and `may_write`, and if that is allowed.
  std::shared_ptr<FileAccess> open_other(std::string_view name, const char* prefix_variable, bool may_write);

  /// The caller is inside a `Call`.
  void flush(bool sync);
  /// Waits for calls under way. Does nothing the second time.
  void close();

  /// Notes that a call has thrown while the file was in a failed state, so the failure is known.
  void note_reported() noexcept;

  /// Keeps the file open for the length of one call.
  class Call {
   public:
    explicit Call(FileAccess& access) : guard_(access.is_awaited_by_forks_), access_(access) {
      if ((add(1, std::memory_order_acquire) & closed_bit) != 0) refuse();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { leave(); }

   private:
    /// As `shared_ptr` does, it spares a process with one thread the atomic instruction.
    std::uint32_t add(std::uint32_t amount, std::memory_order order) noexcept {
      if (__libc_single_threaded == 0) return access_.state_.fetch_add(amount, order);
      const std::uint32_t before = access_.state_.load(std::memory_order_relaxed);
      access_.state_.store(before + amount, std::memory_order_relaxed);
      return before;
    }
    void leave() noexcept {
      if (add(~0U, std::memory_order_release) == (closed_bit | 1)) access_.state_.notify_all();
    }
    [[noreturn]] void refuse();

    ForkGuard guard_;
    FileAccess& access_;
  };

  /// Takes the gate for a change, or throws if the file cannot be changed.
  std::shared_lock<SharedMutex> begin_change() const;

 private:
  static constexpr std::uint32_t closed_bit = 1U << 31;

  std::vector<std::filesystem::path> places_of(std::string_view name, const char* prefix_variable) const;
  std::shared_ptr<FileAccess> open_at(const std::filesystem::path& path, bool may_write) const;
  std::vector<std::shared_ptr<FileAccess>> writable_others();
  void drop_idle_others();

  std::shared_ptr<SharedFile> shared_;
  OpenFile& file_;
  std::string name_;
  /// What a relative name is relative to. Empty if the name is absolute.
  std::string working_folder_;
  bool is_on_disk_ = true;
  bool writable_;
  FileOptions options_;
  /// The calls under way, and `closed_bit`.
  std::atomic<std::uint32_t> state_ = 0;
  std::atomic<bool> is_failure_reported_ = false;
  /// A caller's storage may need a lock that the forking thread holds, such as Python's.
  bool is_awaited_by_forks_;
  int exceptions_at_open_;

  /// Files that this one names, by that name: all that may have been written, and the latest few others.
  std::mutex others_mutex_;
  std::vector<std::pair<std::string, std::shared_ptr<FileAccess>>> others_;
};

void set_unreported_failure_handler(std::function<void(const Error&)> handler);

}  // namespace pentad
