#include "drivers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>

#include "base/bytes.hpp"

// clang-format off
#define BUILT_IN_DRIVERS(X) X(SEC2) X(CORE) X(STDIO) X(DIRECT) X(LOG) X(FAMILY) X(MULTI) X(ROS3)
// clang-format on

namespace pentad::hdf5 {
namespace {

#define X(name) name##_index,
enum DriverIndex : std::uint8_t { BUILT_IN_DRIVERS(X) built_in_count };
#undef X

struct DriverHandle final : Handle {
  static constexpr H5I_type_t id_type = H5I_VFL;
  /// Null if the driver is built in.
  std::shared_ptr<const H5FD_class_t> driver;
};

/// Most drivers are not safe for threads, so it makes one call at a time.
class OwnDriverStorage final : public DriverStorage {
 public:
  OwnDriverStorage(const char* name, unsigned flags, const FileAccessList& access)
      : driver_(access.own_driver->driver()) {
    file_ = driver_->open(name, flags, LentId(add_list(access)), driver_->maxaddr);
    if (file_ == nullptr) fail(Errc::io, "{}: the file driver could not open it", name);
    *file_ = {.driver_id = access.driver,
              .cls = driver_.get(),
              .access_flags = flags,
              .maxaddr = driver_->maxaddr,
              .threshold = 1,
              .alignment = 1};
  }
  OwnDriverStorage(const OwnDriverStorage&) = delete;
  OwnDriverStorage& operator=(const OwnDriverStorage&) = delete;
  ~OwnDriverStorage() override {
    if (file_ != nullptr) driver_->close(file_);
  }

  void measure() {
    const haddr_t end = driver_->get_eof(file_, H5FD_MEM_DEFAULT);
    check(end == HADDR_UNDEF ? -1 : 0, "find the size of");
    set_end(end);
  }

  std::uint64_t size() const override { return size_; }
  bool runs_on_any_thread() const noexcept override { return false; }

  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override {
    const std::lock_guard lock(one_call_);
    for (const MutableBytes part : parts) {
      require_inside(offset, part.size(), size_);
      if (!part.empty())
        check(driver_->read(file_, H5FD_MEM_DEFAULT, H5P_DATASET_XFER_DEFAULT, offset, part.size(), part.data()),
              "read");
      offset += part.size();
    }
  }

  void write(std::uint64_t offset, std::span<const Bytes> parts) override {
    const std::lock_guard lock(one_call_);
    for (const Bytes part : parts) {
      if (part.empty()) continue;
      if (offset + part.size() > size_) set_end(offset + part.size());
      check(driver_->write(file_, H5FD_MEM_DEFAULT, H5P_DATASET_XFER_DEFAULT, offset, part.size(), part.data()),
            "write");
      offset += part.size();
      has_written_ = true;
    }
  }

  void resize(std::uint64_t size) override {
    // Python's `BytesIO.truncate` does not lengthen.
    if (size > size_) return write_one(size - 1, std::array<std::byte, 1>{});
    const std::lock_guard lock(one_call_);
    set_end(size);
    if (driver_->truncate != nullptr) check(driver_->truncate(file_, H5P_DATASET_XFER_DEFAULT, false), "truncate");
  }

  void barrier() override {
    const std::lock_guard lock(one_call_);
    if (std::exchange(has_written_, false) && driver_->flush != nullptr)
      check(driver_->flush(file_, H5P_DATASET_XFER_DEFAULT, false), "flush");
  }

  void close() override {
    barrier();
    check(driver_->close(std::exchange(file_, nullptr)), "close");
  }

  void* handle() override {
    void* found = nullptr;
    check(driver_->get_handle != nullptr ? driver_->get_handle(file_, H5P_DEFAULT, &found) : -1, "give a handle to");
    return found;
  }

 private:
  static void check(herr_t status, const char* action) {
    if (status != 0) fail(Errc::io, "the file driver could not {} the file", action);
  }

  void set_end(std::uint64_t end) {
    check(driver_->set_eoa(file_, H5FD_MEM_DEFAULT, end), "set the end of");
    size_ = end;
  }

  std::shared_ptr<const H5FD_class_t> driver_;
  H5FD_t* file_ = nullptr;
  std::atomic<std::uint64_t> size_ = 0;
  bool has_written_ = false;
  mutable std::mutex one_call_;
};

std::shared_ptr<FileAccessList> choose_driver(hid_t list, hid_t driver) {
  auto access = list_of<FileAccessList>(list);
  access->driver = driver;
  access->own_driver.reset();
  return access;
}

std::shared_ptr<const FileAccessList> settings_of(hid_t list, hid_t driver) {
  auto access = list_or_default<FileAccessList>(list);
  require(access->driver == driver, "the list has another file driver");
  return access;
}

}  // namespace

Handle* predefined_driver(unsigned index) {
  static auto* const built_in = new DriverHandle;
  return index < built_in_count ? built_in : nullptr;
}

DriverInfo::DriverInfo(std::shared_ptr<const H5FD_class_t> driver, const void* settings) : driver_(std::move(driver)) {
  if (settings == nullptr) return;
  settings_ = driver_->fapl_copy != nullptr ? driver_->fapl_copy(settings) : std::malloc(driver_->fapl_size);
  if (settings_ == nullptr) fail(Errc::io, "the file driver's settings could not be copied");
  if (driver_->fapl_copy == nullptr) std::memcpy(settings_, settings, driver_->fapl_size);
}

DriverInfo::~DriverInfo() {
  if (settings_ != nullptr && driver_->fapl_free != nullptr) {
    driver_->fapl_free(settings_);
  } else {
    std::free(settings_);
  }
}

std::unique_ptr<Storage> open_with_own_driver(const char* name, unsigned flags, const FileAccessList& access) {
  auto storage = std::make_unique<OwnDriverStorage>(name, flags, access);
  storage->measure();
  return storage;
}

extern "C" {

#define X(name) hid_t H5FD_##name##_id_g = predefined_id(H5I_VFL, name##_index);
BUILT_IN_DRIVERS(X)
#undef X

hid_t H5FDregister(const H5FD_class_t* driver) {
  return api([&] {
    require(given(driver).version == H5FD_CLASS_VERSION, "the driver's version is unknown");
    require(driver->open != nullptr && driver->close != nullptr && driver->get_eof != nullptr &&
                driver->set_eoa != nullptr && driver->read != nullptr && driver->write != nullptr,
            "the driver lacks a function that it must have");
    auto handle = std::make_shared<DriverHandle>();
    handle->driver = std::make_shared<H5FD_class_t>(*driver);
    return add_id(H5I_VFL, std::move(handle));
  });
}

herr_t H5FDunregister(hid_t driver) {
  return api([&] { close_id(driver, H5I_VFL); });
}

herr_t H5Pset_driver(hid_t list, hid_t driver, const void* settings) {
  return api([&] {
    const std::shared_ptr<const H5FD_class_t> own = handle_of<DriverHandle>(driver)->driver;
    if (!own && (settings != nullptr || driver >= H5FD_LOG_id_g))
      fail(Errc::unsupported, "choose a built-in driver with its own H5Pset_fapl function");
    choose_driver(list, driver)->own_driver = own ? std::make_shared<DriverInfo>(own, settings) : nullptr;
  });
}

hid_t H5Pget_driver(hid_t list) {
  return api([&] { return list_or_default<FileAccessList>(list)->driver; });
}

const void* H5Pget_driver_info(hid_t list) {
  return api([&] {
    const auto access = list_or_default<FileAccessList>(list);
    return access->own_driver ? access->own_driver->settings() : nullptr;
  });
}

herr_t H5Pset_fapl_sec2(hid_t list) {
  return api([&] { choose_driver(list, H5FD_SEC2_id_g); });
}

herr_t H5Pset_fapl_stdio(hid_t list) {
  return api([&] { choose_driver(list, H5FD_STDIO_id_g); });
}

herr_t H5Pset_fapl_direct(hid_t list, size_t alignment, size_t block_size, size_t buffer_size) {
  return api([&] { choose_driver(list, H5FD_DIRECT_id_g)->direct = {alignment, block_size, buffer_size}; });
}

herr_t H5Pget_fapl_direct(hid_t list, size_t* alignment, size_t* block_size, size_t* buffer_size) {
  return api([&] {
    const std::array sizes = settings_of(list, H5FD_DIRECT_id_g)->direct;
    set_if_wanted(alignment, sizes[0]);
    set_if_wanted(block_size, sizes[1]);
    set_if_wanted(buffer_size, sizes[2]);
  });
}

herr_t H5Pset_fapl_core(hid_t list, size_t increment, bool has_backing) {
  return api([&] {
    const auto access = choose_driver(list, H5FD_CORE_id_g);
    access->core_increment = increment;
    access->core_has_backing = has_backing;
  });
}

herr_t H5Pget_fapl_core(hid_t list, size_t* increment, bool* has_backing) {
  return api([&] {
    const auto access = settings_of(list, H5FD_CORE_id_g);
    set_if_wanted(increment, access->core_increment);
    set_if_wanted(has_backing, access->core_has_backing);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
