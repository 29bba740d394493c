#include "file/file_registry.hpp"

#include <tsl/robin_map.h>

#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "base/process.hpp"
#include "storage/memory_storage.hpp"

namespace pentad {
namespace {

struct KeyHash {
  std::size_t operator()(const SharedFile::Key& key) const noexcept {
    return AddressHash()(key.identity.inode ^ std::rotl(key.identity.device, 32));
  }
};

/// Some of the open files. There are many of these, so that threads which open different files seldom meet.
struct alignas(64) Shelf {
  /// Held only to look a file up, never during I/O.
  std::mutex mutex;
  tsl::robin_map<SharedFile::Key, std::pair<SharedFile*, std::weak_ptr<SharedFile>>, KeyHash> files;
};

using Registry = std::array<Shelf, 32>;

Shelf& shelf_of(const SharedFile::Key& key) {
  // Never destroyed, since files in static storage may close after it would be.
  static Registry* registry = nullptr;
  [[maybe_unused]] static const int created = [] {
    registry = new Registry;
    constexpr auto lock_all = [] {
      pause_pool_for_fork();
      for (Shelf& shelf : *registry) shelf.mutex.lock();
    };
    constexpr auto unlock_all = [] {
      for (Shelf& shelf : *registry) shelf.mutex.unlock();
    };
    return pthread_atfork(lock_all, unlock_all, unlock_all);
  }();
  // Files that were made in a row tend to have inodes in a row, and to be read in a row by one thread.
  constexpr std::uint64_t neighbours = 32;
  return (*registry)[AddressHash()(key.identity.inode / neighbours) % registry->size()];
}

FileStorage::Access access_for(Mode mode) {
  switch (mode) {
    case Mode::read: return FileStorage::Access::read;
    case Mode::edit: return FileStorage::Access::write;
    case Mode::create: return FileStorage::Access::create_new;
    case Mode::overwrite:
    case Mode::edit_or_create: break;
  }
  return FileStorage::Access::write_or_create;
}

void check_options(Mode mode, const FileOptions& options) {
  if (options.mapped && mode != Mode::read)
    fail(Errc::invalid_argument, "only a file opened for reading can be mapped");
  if (options.user_block != 0 && (options.user_block < sector_size || !std::has_single_bit(options.user_block))) {
    fail(Errc::invalid_argument, "a user block must be a power of two from 512, and {} is not", options.user_block);
  }
  // A bad setting must be found before a file is truncated.
  if (mode != Mode::read) durability_from_environment();
}

}  // namespace

std::shared_ptr<SharedFile> SharedFile::enrol(const Key& key) {
  Shelf& shelf = shelf_of(key);
  const std::lock_guard lock(shelf.mutex);
  auto& [pointer, weak] = shelf.files[key];
  std::shared_ptr<SharedFile> shared = weak.lock();
  if (!shared) {
    weak = shared = std::make_shared<SharedFile>(key);
    pointer = shared.get();
  }
  return shared;
}

void SharedFile::withdraw() noexcept {
  if (!key_) return;
  const Key key = *std::exchange(key_, std::nullopt);
  Shelf& shelf = shelf_of(key);
  const std::lock_guard lock(shelf.mutex);
  const auto found = shelf.files.find(key);
  if (found != shelf.files.end() && found->second.first == this) shelf.files.erase(found);
}

SharedFile::~SharedFile() { withdraw(); }

std::shared_ptr<SharedFile> SharedFile::open(const std::filesystem::path& path, Mode mode, const FileOptions& options) {
  check_options(mode, options);
  auto storage = std::make_unique<FileStorage>(path, access_for(mode));
  for (;;) {
    std::shared_ptr<SharedFile> shared = enrol({storage->identity(), fork_generation()});
    const std::lock_guard lock(shared->mutex_);
    if (!shared->file_) {
      storage->lock(options.locking);
      shared->start(std::move(storage), mode, options);
    } else if (shared->opens_ > 0) {
      shared->require_joinable(mode);
      shared->file_->refresh();
    } else {
      continue;  // It closed while this thread waited.
    }
    ++shared->opens_;
    return shared;
  }
}

std::shared_ptr<SharedFile> SharedFile::open(std::unique_ptr<Storage> storage, const FileOptions& options,
                                             bool writable) {
  auto shared = std::make_shared<SharedFile>(std::nullopt);
  const Mode mode = writable ? Mode::edit_or_create : Mode::read;
  if (writable) check_options(mode, options);
  shared->start(std::move(storage), mode, options);
  shared->opens_ = 1;
  return shared;
}

void SharedFile::start(std::unique_ptr<Storage> storage, Mode mode, const FileOptions& options) {
  const bool is_new = mode == Mode::overwrite || (storage->size() == 0 && mode != Mode::read && mode != Mode::edit);
  if (is_new) {
    if (storage->size() > 0) storage->resize(0);
    file_ = std::make_unique<OpenFile>(OpenFile::New{}, std::move(storage), options);
  } else {
    if (mode == Mode::create) fail(Errc::already_exists, "the file already exists");
    if (options.mapped && key_) storage = MemoryStorage::mapping(std::move(storage));
    file_ = std::make_unique<OpenFile>(OpenFile::Existing{mode != Mode::read}, std::move(storage), options);
  }
  static std::atomic<std::uint64_t> not_on_disk = 0;
  file_->state().identity = key_ ? KeyHash()(*key_) : ++not_on_disk;
}

void SharedFile::require_joinable(Mode mode) {
  if (mode == Mode::overwrite || mode == Mode::create) {
    fail(Errc::locked, "the file is locked: this process has it open, so it cannot be replaced");
  }
  if (mode != Mode::read && !file_->is_writable()) {
    fail(Errc::locked, "the file is locked: this process has it open for reading, and must close it to write it");
  }
}

void SharedFile::leave(bool could_write) {
  const std::lock_guard lock(mutex_);
  const bool is_last = --opens_ == 0;
  const Transaction& transaction = file_->state().transaction;
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  if (file_->is_writable() && transaction.is_own() && (could_write || (is_last && !transaction.has_failed()))) {
    attempt([&] { file_->commit(false, is_last); });
  }
  if (is_last) {
    attempt([&] { file_->close(); });
    withdraw();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pentad
