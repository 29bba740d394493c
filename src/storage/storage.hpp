#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "pentad/buffer.hpp"

namespace pentad {

/// The bytes of one file: the only door to the operating system. Thread-safe. Failures throw `Errc::io`. The defaults
/// are those of storage that cannot be written or mapped.
class Storage {
 public:
  virtual ~Storage() = default;

  /// As of the open, and this object's own changes since.
  virtual std::uint64_t size() const = 0;
  /// The size now, for following a file that another process writes.
  virtual std::uint64_t refresh_size() { return size(); }

  /// Fills `parts` in turn from consecutive bytes. Throws `Errc::truncated` if the file ends first.
  virtual void read(std::uint64_t offset, std::span<const MutableBytes> parts) const = 0;

  /// Whether reading that byte is known to need the disk.
  virtual bool would_wait(std::uint64_t /*offset*/) const noexcept { return false; }
  /// Starts to bring in bytes that will soon be read, without waiting for them.
  virtual void prefetch(std::uint64_t /*offset*/, std::uint64_t /*size*/) const noexcept {}

  /// The whole file, if it is all in memory.
  virtual Bytes resident() const noexcept { return {}; }
  /// Read-only access to a range, which outlives this object and `close`.
  virtual std::shared_ptr<const std::byte> map(std::uint64_t offset, std::size_t size);
  /// False if only a thread inside a call to Pentad may use it.
  virtual bool runs_on_any_thread() const noexcept { return true; }

  /// Writes `parts` in turn to consecutive bytes. Any gap after the old end reads as zeros.
  virtual void write(std::uint64_t offset, std::span<const Bytes> parts);
  virtual void resize(std::uint64_t size);
  /// Returns once all earlier writes, and the file's name, would survive a power cut.
  virtual void barrier() {}

  /// Lets other processes open the file for reading while this one still writes it.
  virtual void admit_readers() {}
  /// False only if it is certain that no other process has the file open, with a lock or without.
  virtual bool may_be_open_elsewhere() { return false; }

  /// Releases the file and reports any late failure. No other call may be under way, or follow.
  virtual void close() {}

  void read_one(std::uint64_t offset, MutableBytes out) const { read(offset, {&out, 1}); }
  void write_one(std::uint64_t offset, Bytes bytes) { write(offset, {&bytes, 1}); }
};

/// Throws `Errc::truncated` unless `size` bytes at `offset` lie inside a file of `file_size`.
void require_inside(std::uint64_t offset, std::uint64_t size, std::uint64_t file_size);

}  // namespace pentad
