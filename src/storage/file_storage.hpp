#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "storage/storage.hpp"

namespace pentad {

/// The same for every name of one file.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  auto operator<=>(const FileIdentity&) const = default;
};

/// The process's working folder, or nothing if it has been removed.
std::string working_folder();
/// How many files the process may have open.
std::uint64_t descriptor_limit();
/// The path with its symbolic links followed, or unchanged if it leads nowhere.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Returns once a file's entry in its folder would survive a power cut.
void sync_name(const std::filesystem::path& path);

/// A file on disk, reached by `pread` and `pwrite`.
class FileStorage final : public Storage {
 public:
  enum class Access : std::uint8_t { read, write, write_or_create, create_new };

  /// Opens the file without locking or changing it. Errors say why it cannot be opened.
  FileStorage(const std::filesystem::path& path, Access access);
  FileStorage(const FileStorage&) = delete;
  FileStorage& operator=(const FileStorage&) = delete;
  ~FileStorage() override;

  FileIdentity identity() const noexcept { return identity_; }
  int descriptor() const noexcept { return descriptor_; }

  /// Takes libhdf5's lock: shared for reading and exclusive for writing. Throws `Errc::locked` if someone holds it, and
  /// carries on where the file system has no locks. `HDF5_USE_FILE_LOCKING` overrides `wanted`.
  void lock(bool wanted);

  std::uint64_t size() const override { return size_.load(std::memory_order_acquire); }
  std::uint64_t refresh_size() override;
  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override;
  bool would_wait(std::uint64_t offset) const noexcept override;
  void prefetch(std::uint64_t offset, std::uint64_t size) const noexcept override;
  std::shared_ptr<const std::byte> map(std::uint64_t offset, std::size_t size) override;
  void write(std::uint64_t offset, std::span<const Bytes> parts) override;
  void resize(std::uint64_t size) override;
  void admit_readers() override;
  bool may_be_open_elsewhere() override;
  void barrier() override;
  void close() override;

 private:
  void reserve_for(std::uint64_t offset, std::uint64_t size);
  void grow_to(std::uint64_t end);
  int release() noexcept;

  int descriptor_ = -1;
  bool writable_;
  bool locked_ = false;
  std::uint32_t generation_;
  FileIdentity identity_;
  std::atomic<std::uint64_t> size_ = 0;
  std::atomic<bool> was_mapped_ = false;
  /// Set until the name of a file that may be new has been made durable.
  std::filesystem::path unsynced_name_;

  std::mutex reserve_mutex_;
  std::optional<bool> is_on_ext4_;
  /// By large writes.
  std::uint64_t grown_ = 0;
  std::uint64_t reserved_end_ = 0;
};

}  // namespace pentad
