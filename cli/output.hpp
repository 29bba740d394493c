#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace pentad::cli {

/// A new file under a temporary name, which takes its real name only once it is complete. It is removed if this is
/// destroyed first, or if the process is interrupted. At most two may exist at a time.
class PendingFile {
 public:
  /// Throws if `path` is one of `inputs` or is not a regular file, or if it exists and `replace` is not set.
  PendingFile(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs, bool replace);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  /// The real name, as it was given.
  const std::string& name() const noexcept { return name_; }
  int descriptor() const noexcept { return descriptor_; }
  const std::filesystem::path& temporary() const noexcept { return temporary_; }

  /// Runs `write`, whose errors then give the real name in place of the temporary one.
  void naming(const std::function<void()>& write) const;

  /// Makes the contents survive a power cut, and the new name too once `commit` has returned.
  void sync();
  void commit();

 private:
  void check_destination() const;

  std::string name_;
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
  bool replace_;
  bool is_synced_ = false;
  int descriptor_ = -1;
  /// Holds the temporary name for as long as an interruption should remove it.
  std::atomic<const char*>* watch_ = nullptr;
};

/// Keeps other programs away from a file that is about to be replaced, with the lock that HDF5 libraries use.
class OldOutput {
 public:
  explicit OldOutput(std::string name);
  OldOutput(const OldOutput&) = delete;
  OldOutput& operator=(const OldOutput&) = delete;
  ~OldOutput();

  /// Throws if another program has the file open. Carries on if there is no such file, or its file system has no locks.
  void lock() const;
  /// Lets readers in, until the next `lock`.
  void share() const;

 private:
  void take_lock(int kind) const;

  std::string name_;
  int descriptor_;
};

/// Buffered writing. Throws `Errc::io` if a write fails, and `ClosedPipe` if nobody is left to read it.
class Output {
 public:
  /// To standard output.
  Output();
  explicit Output(const PendingFile& file);

  /// What is not yet written. Append to it, and call `drain` every so often.
  std::string& text() noexcept { return text_; }

  /// Writes the text if there is enough of it.
  void drain() {
    if (text_.size() >= batch_size) flush();
  }
  /// Writes the text, which the destructor does not.
  void flush();
  /// Writes the text, and then `bytes` without copying them.
  void write(std::string_view bytes);
  /// Writes the text, and then `bytes` over the start of the file. Nothing may be written afterwards.
  void rewrite_start(std::string_view bytes);

 private:
  static constexpr std::size_t batch_size = 64 * 1024;

  Output(int descriptor, std::string name);
  void send(std::string_view bytes) const;

  int descriptor_;
  std::string name_;
  std::string text_;
};

}  // namespace pentad::cli
