#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "pentad/error.hpp"
#include "pentad/group.hpp"
#include "pentad/options.hpp"

namespace pentad {

/// An HDF5 file, which is also its root group. It stays open until `close`, or until its last handle is gone.
/// A file opened twice in a process is one file, but one that is open for reading cannot also be opened for writing.
class File : public Group {
 public:
  explicit File(const std::filesystem::path& path, Mode mode = Mode::read, const FileOptions& options = {});

  /// Reads a file held in memory. The bytes must stay unchanged while any handle or view lasts.
  static File from_memory(Bytes image, const FileOptions& options = {});
  static File from_callbacks(ReadCallbacks callbacks, const FileOptions& options = {});

  /// The number of bytes at the start of the file that belong to the user and not to HDF5.
  std::uint64_t user_block_size() const;

  /// Makes all earlier writes survive the death of this process. If it is interrupted, each object is left as of this
  /// flush or the one before, and libhdf5 can open the file. If storage fails it throws `Errc::io`, and the file then
  /// refuses further writes. Readers continue meanwhile; other writers to this file wait.
  void flush() const;
  /// A `flush` that also survives a power cut.
  void sync() const;

  /// Flushes, and from then on lets other processes read the file, with Pentad or in libhdf5's SWMR mode. They see each
  /// flush. The file must have been created in the 1.10 format, and reuses no space until it is closed.
  void go_live() const;
  /// Whether another process was writing the file in that way when it was opened. See `Object::refresh`.
  bool is_live() const;

  /// Flushes, waits for calls under way, and releases the file. Its handles then throw `Errc::closed`.
  void close() const;

 private:
  explicit File(Object&& root) noexcept : Group(std::move(root)) {}
};

/// A file that closes because its last handle is gone cannot throw, so a failure that no call has yet reported goes to
/// this handler. The default prints it and calls `std::terminate`. Call `File::close` to get an exception instead.
void set_close_failure_handler(std::function<void(const Error&)> handler);

/// Stores `data` as a new dataset, in a file that is created if need be.
void save(const std::filesystem::path& file, std::string_view dataset, const Input& data,
          const DatasetOptions& options = {});

template <Element T>
Array<T> load(const std::filesystem::path& file, std::string_view dataset, const Selection& selection = {}) {
  return File(file).read<T>(dataset, selection);
}

}  // namespace pentad
