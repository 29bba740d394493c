#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "pentad/buffer.hpp"

namespace pentad {

/// The absolute path, free of symbolic links and `..`, of a file that exists or could be created. Nothing if its folder
/// is missing or it is a link that leads nowhere.
std::optional<std::filesystem::path> true_place(const std::filesystem::path& path);
bool file_exists(const std::filesystem::path& path);

/// The files of raw data that go with one HDF5 file. None stays open between calls, so their number costs no
/// descriptors. Thread-safe.
class ExternalFiles {
 public:
  /// Records a name that came from the program, and so can be trusted where one from a file cannot.
  void trust(const std::string& name);
  bool is_trusted(const std::string& name);

  /// Bytes past the end of the file read as zeros.
  static void read(const std::filesystem::path& path, std::uint64_t offset, std::span<const MutableBytes> parts);
  /// Creates the file if it is missing, and throws if it cannot be written.
  void prepare(const std::filesystem::path& path);
  void write(const std::filesystem::path& path, std::uint64_t offset, std::span<const Bytes> parts);
  /// Returns once all earlier writes, and the files' names, would survive a power cut.
  void barrier();

 private:
  void note_unsynced(const std::filesystem::path& path);

  std::mutex mutex_;
  std::set<std::string> trusted_;
  std::set<std::filesystem::path> unsynced_;
};

}  // namespace pentad
