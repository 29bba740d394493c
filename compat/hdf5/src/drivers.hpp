#pragma once

#include <memory>

#include "lists.hpp"
#include "storage/storage.hpp"

// The drivers that do not keep a file on disk: memory, and those that a program registers.
namespace pentad::hdf5 {

/// Storage that `H5Fget_vfd_handle` can point into.
class DriverStorage : public Storage {
 public:
  virtual void* handle() = 0;
};

/// A registered driver, with its settings in one list.
class DriverInfo {
 public:
  DriverInfo(std::shared_ptr<const H5FD_class_t> driver, const void* settings);
  DriverInfo(const DriverInfo&) = delete;
  DriverInfo& operator=(const DriverInfo&) = delete;
  ~DriverInfo();

  const std::shared_ptr<const H5FD_class_t>& driver() const noexcept { return driver_; }
  const void* settings() const noexcept { return settings_; }

 private:
  std::shared_ptr<const H5FD_class_t> driver_;
  void* settings_ = nullptr;
};

/// `flags` are those of `H5Fopen` and `H5Fcreate`.
std::unique_ptr<Storage> open_with_own_driver(const char* name, unsigned flags, const FileAccessList& access);
/// Starts from the list's image if it has one, else from the file if `reads_file`, and else empty.
std::unique_ptr<Storage> open_in_memory(const char* name, const FileAccessList& access, bool reads_file);
/// Uses the caller's memory itself, and frees it at the end if `owns`. Only then can it grow.
std::unique_ptr<Storage> open_in_place(void* image, std::size_t size, bool owns);

/// Opens the file that the storage holds, and returns its ID.
hid_t open_image(std::unique_ptr<Storage> storage, bool writable);

}  // namespace pentad::hdf5
