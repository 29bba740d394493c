#include "storage/file_storage.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "base/process.hpp"
#include "pentad/small_vector.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t smallest_steady_write = 32 * kib;
constexpr std::uint64_t smallest_reservation = 1 * mib;
constexpr std::uint64_t largest_reservation = 64 * mib;

[[noreturn]] void fail_system(const char* action, int code = errno) {
  fail(Errc::io, "cannot {}: {}", action, std::generic_category().message(code));
}

[[noreturn]] void fail_open(int code, bool creating) {
  if (code == ENOENT || code == ENOTDIR) fail(Errc::not_found, "no such {}", creating ? "folder" : "file");
  if (code == EEXIST) fail(Errc::already_exists, "the file already exists");
  if (code == EISDIR) fail(Errc::not_hdf5, "this is a folder, not a file");
  const bool refused = code == EACCES || code == EPERM || code == EROFS;
  fail(refused ? Errc::permission : Errc::io, "cannot open the file: {}", std::generic_category().message(code));
}

int open_flags(FileStorage::Access access) {
  switch (access) {
    case FileStorage::Access::read: return O_RDONLY;
    case FileStorage::Access::write: return O_RDWR;
    case FileStorage::Access::write_or_create: return O_RDWR | O_CREAT;
    case FileStorage::Access::create_new: break;
  }
  return O_RDWR | O_CREAT | O_EXCL;
}

/// Repeats `call(vectors, count, offset)` until it has moved every part or reports the end of the file. Returns the
/// offset reached.
template <class Part, class Call>
std::uint64_t transfer(std::uint64_t offset, std::span<const Part> parts, const char* action, const Call& call) {
  SmallVector<iovec, 8> vectors;
  for (const Part part : parts) {
    if (!part.empty()) vectors.push_back({const_cast<std::byte*>(part.data()), part.size()});
  }
  for (iovec* next = vectors.begin(); next != vectors.end();) {
    const auto count = static_cast<int>(std::min<std::ptrdiff_t>(vectors.end() - next, IOV_MAX));
    const ssize_t result = call(next, count, static_cast<off_t>(offset));
    if (result < 0 && errno == EINTR) continue;
    if (result < 0) fail_system(action);
    if (result == 0) fail(Errc::truncated, "the file was cut short at {} bytes or fewer while it was open", offset);
    auto moved = static_cast<std::size_t>(result);
    offset += moved;
    for (; next != vectors.end() && moved >= next->iov_len; ++next) moved -= next->iov_len;
    if (moved > 0) *next = {static_cast<std::byte*>(next->iov_base) + moved, next->iov_len - moved};
  }
  return offset;
}

}  // namespace

std::string working_folder() {
  std::array<char, PATH_MAX> room;
  return getcwd(room.data(), room.size()) != nullptr ? room.data() : "";
}

std::uint64_t descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code problem;
  std::filesystem::path real = std::filesystem::weakly_canonical(path, problem);
  return problem ? path : real;
}

void sync_name(const std::filesystem::path& path) {
  const int folder = ::open((path.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A folder that may be written but not listed cannot be opened, and some file systems cannot sync one.
  const int problem = folder < 0 || fsync(folder) != 0 ? errno : 0;
  if (folder >= 0) ::close(folder);
  if (problem != 0 && problem != EACCES && problem != EINVAL) fail_system("sync the file's folder", problem);
}

FileStorage::FileStorage(const std::filesystem::path& path, Access access)
    : writable_(access != Access::read), generation_(fork_generation()) {
  const int flags = open_flags(access);
  const bool creating = (flags & O_CREAT) != 0;
  if (path.empty()) fail(Errc::not_found, "the file's name is empty");
  if (path.native().find('\0') != std::string::npos) fail(Errc::invalid_argument, "a file's name cannot hold a NUL");
  if (creating) unsynced_name_ = path.is_absolute() ? path : working_folder() / path;
  // Without O_NONBLOCK, opening a named pipe would hang. It has no effect on regular files.
  descriptor_ = ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666);
  if (descriptor_ < 0) fail_open(errno, creating);

  struct stat status{};
  const int problem = fstat(descriptor_, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
  if (problem != 0 || !S_ISREG(status.st_mode)) {
    release();
    if (problem != 0) fail_open(problem, creating);
    fail(Errc::not_hdf5, "this is a pipe or a device, and HDF5 needs a regular file");
  }
  identity_ = {status.st_dev, status.st_ino};
  size_ = static_cast<std::uint64_t>(status.st_size);
}

FileStorage::~FileStorage() { release(); }

void FileStorage::lock(bool wanted) {
  const std::string_view setting = environment("HDF5_USE_FILE_LOCKING");
  const bool required = setting == "TRUE" || setting == "1";
  if (setting == "FALSE" || setting == "0" || !(wanted || required || setting == "BEST_EFFORT")) return;

  if (flock(descriptor_, (writable_ ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0) {
    locked_ = true;
    // Another writer may have finished since the open. A reader looks again only if the file seems cut short.
    if (writable_) refresh_size();
  } else if (errno == EWOULDBLOCK) {
    fail(Errc::locked, "the file is locked: {}",
         writable_ ? "another program, or a view of it, has it open" : "another program has it open for writing");
  } else if (required || (errno != ENOSYS && errno != ENOLCK && errno != EOPNOTSUPP)) {
    fail_system("lock the file");
  }
}

void FileStorage::admit_readers() {
  if (locked_ && flock(descriptor_, LOCK_SH | LOCK_NB) != 0) fail_system("share the file's lock");
}

bool FileStorage::may_be_open_elsewhere() {
  // Only a file's sole opener gets a write lease. An open during it raises a signal, so that is made a harmless one.
  if (fcntl(descriptor_, F_SETSIG, SIGURG) != 0 || fcntl(descriptor_, F_SETLEASE, F_WRLCK) != 0) return true;
  fcntl(descriptor_, F_SETLEASE, F_UNLCK);
  return false;
}

std::uint64_t FileStorage::refresh_size() {
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  if (end < 0) fail_system("find the file's size");
  return size_ = static_cast<std::uint64_t>(end);
}

void FileStorage::read(std::uint64_t offset, std::span<const MutableBytes> parts) const {
  transfer(offset, parts, "read the file", [this](const iovec* vectors, int count, off_t at) {
    return count == 1 ? pread(descriptor_, vectors->iov_base, vectors->iov_len, at)
                      : preadv(descriptor_, vectors, count, at);
  });
}

bool FileStorage::would_wait(std::uint64_t offset) const noexcept {
  std::byte probe{};
  const iovec vector{&probe, 1};
  return preadv2(descriptor_, &vector, 1, static_cast<off_t>(offset), RWF_NOWAIT) < 0 && errno == EAGAIN;
}

void FileStorage::prefetch(std::uint64_t offset, std::uint64_t size) const noexcept {
  posix_fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size), POSIX_FADV_WILLNEED);
}

std::shared_ptr<const std::byte> FileStorage::map(std::uint64_t offset, std::size_t size) {
  require_inside(offset, size, this->size());
  if (size == 0) return nullptr;
  const std::size_t lead = offset % static_cast<std::size_t>(getpagesize());
  void* pages = mmap(nullptr, lead + size, PROT_READ, MAP_SHARED, descriptor_, static_cast<off_t>(offset - lead));
  if (pages == MAP_FAILED) fail_system("map the file");
  was_mapped_ = true;
  return {static_cast<const std::byte*>(pages) + lead,
          [pages, mapped = lead + size](const std::byte*) { munmap(pages, mapped); }};
}

void FileStorage::write(std::uint64_t offset, std::span<const Bytes> parts) {
  std::uint64_t size = 0;
  for (const Bytes part : parts) size += part.size();
  if (size == 0) return;
  if (size >= smallest_steady_write && offset + size > this->size()) reserve_for(offset, size);
  grow_to(transfer(offset, parts, "write the file", [this](const iovec* vectors, int count, off_t at) {
    return pwritev(descriptor_, vectors, count, at);
  }));
}

void FileStorage::grow_to(std::uint64_t end) {
  std::uint64_t known = size_;
  while (known < end && !size_.compare_exchange_weak(known, end)) {
  }
}

void FileStorage::resize(std::uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_system("resize the file");
  size_ = size;
}

/// Allocating a range at once spares ext4 its bookkeeping per block; on tmpfs it would only cost time. A file that
/// grows steadily gets room ahead of its writes, which `release` gives back.
void FileStorage::reserve_for(std::uint64_t offset, std::uint64_t size) {
  const std::lock_guard lock(reserve_mutex_);
  const std::uint64_t grown = std::exchange(grown_, grown_ + size);
  if (grown_ < smallest_reservation || offset + size <= reserved_end_) return;
  if (!is_on_ext4_) {
    struct statfs system{};
    is_on_ext4_ = fstatfs(descriptor_, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
  }
  // A sparse file stays sparse.
  const bool is_steady = offset <= this->size() + smallest_reservation;
  const std::uint64_t ahead = is_steady ? std::min(3 * grown, largest_reservation) : 0;
  if (!*is_on_ext4_ || size + ahead < smallest_reservation) return;
  // If this fails, the write will say why.
  fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset), static_cast<off_t>(size + ahead));
  reserved_end_ = offset + size + ahead;
}

void FileStorage::barrier() {
  if (fdatasync(descriptor_) != 0) fail_system("sync the file");
  if (unsynced_name_.empty()) return;
  sync_name(unsynced_name_);
  unsynced_name_.clear();
}

void FileStorage::close() {
  if (const int problem = release(); problem != 0 && writable_) fail_system("close the file", problem);
}

int FileStorage::release() noexcept {
  if (descriptor_ < 0) return 0;
  const bool is_own = generation_ == fork_generation();
  if (is_own && reserved_end_ > size()) std::ignore = ftruncate(descriptor_, lseek(descriptor_, 0, SEEK_END));
  // Forked children and mappings share the lock, so closing alone would leave the file locked against readers. A
  // mapping keeps it shared, so that no writer cuts the file from under it.
  if (locked_ && writable_ && is_own) flock(descriptor_, was_mapped_ ? LOCK_SH : LOCK_UN);
  return ::close(std::exchange(descriptor_, -1)) == 0 || errno == EINTR ? 0 : errno;
}

}  // namespace pentad
