#include "file/file_access.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <ranges>

#include "base/process.hpp"
#include "file/close_failure.hpp"

namespace pentad {
namespace {

/// The files that others name are kept open for the next call, within a share of the process's descriptors.
constexpr std::size_t least_kept_by_each = 2;
constexpr std::uint64_t most_kept_by_all = 256;
constexpr std::uint64_t descriptors_per_kept = 4;
std::atomic<std::size_t> kept_others = 0;

using Handler = std::function<void(const Error&)>;

std::atomic<std::shared_ptr<const Handler>>& failure_handler() {
  // Never destroyed, since files in static storage may close after it would be.
  static auto& handler = *new std::atomic<std::shared_ptr<const Handler>>;
  return handler;
}

}  // namespace

void report_close_failure(const Error& error, bool is_unwinding) noexcept {
  if (const std::shared_ptr<const Handler> handler = failure_handler().load(); handler && *handler)
    return (*handler)(error);
  std::fputs(fmt::format("pentad: data was lost while closing {}\n", error.what()).c_str(), stderr);
  if (!is_unwinding) std::terminate();
}

void set_unreported_failure_handler(Handler handler) {
  failure_handler() = std::make_shared<const Handler>(std::move(handler));
}

std::shared_ptr<FileAccess> FileAccess::open(const std::filesystem::path& path, Mode mode, const FileOptions& options) {
  const ForkGuard guard;
  return with_context([&] { return path.native(); },
                      [&] {
                        std::string from = path.is_absolute() ? std::string() : working_folder();
                        return std::make_shared<FileAccess>(SharedFile::open(path, mode, options), path.native(),
                                                            std::move(from), mode != Mode::read, options);
                      });
}

std::shared_ptr<FileAccess> FileAccess::open(std::unique_ptr<Storage> storage, std::string name,
                                             const FileOptions& options, bool writable) {
  auto shared =
      with_context([&] { return name; }, [&] { return SharedFile::open(std::move(storage), options, writable); });
  auto access = std::make_shared<FileAccess>(std::move(shared), std::move(name), std::string(), writable, options);
  access->is_on_disk_ = false;
  return access;
}

FileAccess::FileAccess(std::shared_ptr<SharedFile> shared, std::string name, std::string working_folder, bool writable,
                       FileOptions options)
    : shared_(std::move(shared)),
      file_(shared_->file()),
      name_(std::move(name)),
      working_folder_(std::move(working_folder)),
      writable_(writable),
      options_(std::move(options)),
      is_awaited_by_forks_(file_.state().transaction.storage().runs_on_any_thread()),
      exceptions_at_open_(writable ? std::uncaught_exceptions() : 0) {}

FileAccess::~FileAccess() {
  const auto report = [&](const Error& error) {
    if (!is_failure_reported_) report_close_failure(error, std::uncaught_exceptions() > exceptions_at_open_);
  };
  try {
    close();
  } catch (const Error& error) {
    report(error);
  } catch (const std::exception& error) {
    report(Error(Errc::io, name_ + ": " + error.what()));
  }
}

void FileAccess::Call::refuse() {
  leave();
  fail(Errc::closed, "the file is closed");
}

void FileAccess::note_reported() noexcept {
  if (file_.state().transaction.has_failed()) is_failure_reported_ = true;
}

std::shared_lock<SharedMutex> FileAccess::begin_change() const {
  if (!writable_) fail(Errc::read_only, "the file is open for reading only");
  // In a forked child the gate may be held by a thread that no longer exists.
  file_.state().transaction.require_writable();
  return std::shared_lock(file_.state().gate);
}

void FileAccess::flush(bool sync) {
  if (!writable_) return;
  for (const auto& other : writable_others()) {
    const Call call(*other);
    with_context([&] { return other->name(); }, [&] { other->flush(sync); });
  }
  file_.state().transaction.require_writable();
  file_.commit(sync);
}

void FileAccess::close() {
  const ForkGuard guard(is_awaited_by_forks_);
  std::uint32_t state = state_.fetch_or(closed_bit, std::memory_order_acq_rel);
  if ((state & closed_bit) != 0) return;
  // Calls that other threads had under way at a fork never end in the child.
  const bool may_wait = file_.state().transaction.is_own();
  for (state |= closed_bit; may_wait && state != closed_bit; state = state_.load(std::memory_order_acquire)) {
    state_.wait(state);
  }

  std::exception_ptr failure;
  for (const auto& other : writable_others()) {
    try {
      other->close();
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  // Even subtracting nothing would pass the counter's cache line from thread to thread.
  if (!others_.empty()) kept_others -= others_.size();
  others_.clear();
  with_context([&] { return name_; }, [&] { shared_->leave(writable_); });
  if (failure) std::rethrow_exception(failure);
}

std::vector<std::shared_ptr<FileAccess>> FileAccess::writable_others() {
  std::vector<std::shared_ptr<FileAccess>> writable;
  if (!writable_) return writable;
  const std::lock_guard lock(others_mutex_);
  for (const auto& [name, other] : others_) {
    if (other->writable_) writable.push_back(other);
  }
  return writable;
}

std::filesystem::path FileAccess::folder() const {
  return is_on_disk_ ? (std::filesystem::path(working_folder_) / name_).parent_path() : std::filesystem::path();
}

std::vector<std::filesystem::path> FileAccess::places_of(std::string_view name, const char* prefix_variable) const {
  constexpr std::string_view origin = "${ORIGIN}";
  std::vector<std::filesystem::path> places;
  std::filesystem::path sought(name);
  if (sought.is_absolute()) places.push_back(std::exchange(sought, sought.filename()));
  for (const auto piece : environment(prefix_variable) | std::views::split(':')) {
    std::string prefix(piece.begin(), piece.end());
    if (prefix.starts_with(origin)) prefix.replace(0, origin.size(), folder().native());
    places.push_back(prefix / sought);
  }
  if (is_on_disk_) places.push_back(folder() / sought);
  places.push_back(sought);
  return places;
}

std::shared_ptr<FileAccess> FileAccess::open_at(const std::filesystem::path& path, bool may_write) const {
  FileOptions options = options_;
  options.format.reset();
  if (may_write && writable_) {
    try {
      return open(path, Mode::edit, options);
    } catch (const Error& error) {
      // Reading through a link must not need the right to write.
      if (error.code() != Errc::permission && error.code() != Errc::locked) throw;
    }
  }
  return open(path, Mode::read, options);
}

void FileAccess::drop_idle_others() {
  if (others_.size() < least_kept_by_each) return;
  const std::uint64_t most = std::min(descriptor_limit() / descriptors_per_kept, most_kept_by_all);
  while (others_.size() >= least_kept_by_each && kept_others >= most) {
    // One that may have been written stays until it has no handles, and is closed here so that a failure is heard.
    const auto idle = std::ranges::find_if(
        others_, [](const auto& entry) { return !entry.second->writable_ || entry.second.use_count() == 1; });
    if (idle == others_.end()) return;
    const std::shared_ptr<FileAccess> other = std::move(idle->second);
    others_.erase(idle);
    --kept_others;
    if (other->writable_) other->close();
  }
}

std::shared_ptr<FileAccess> FileAccess::open_other(std::string_view name, const char* prefix_variable, bool may_write) {
  const std::string key = fmt::format("{} {}", prefix_variable, name);
  const std::lock_guard lock(others_mutex_);
  if (const auto found = std::ranges::find(others_, key, [](const auto& entry) { return entry.first; });
      found != others_.end()) {
    std::rotate(found, found + 1, others_.end());
    return others_.back().second;
  }
  drop_idle_others();
  const auto open_from = [&](const std::filesystem::path& place) {
    try {
      others_.emplace_back(key, open_at(place, may_write));
    } catch (const Error& error) {
      if (error.code() != Errc::not_found) throw;
      return false;
    }
    ++kept_others;
    return true;
  };
  const std::vector<std::filesystem::path> places = places_of(name, prefix_variable);
  if (std::ranges::any_of(places, open_from)) return others_.back().second;
  // The last place, beside the file that a symbolic link led to, takes several system calls to work out.
  if (is_on_disk_ &&
      open_from(real_path(std::filesystem::path(working_folder_) / name_).parent_path() / places.back())) {
    return others_.back().second;
  }
  fail(Errc::not_found, "it needs the file {}, which is missing", name);
}

}  // namespace pentad
