#include "call.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/shared_mutex.hpp"

namespace pentad::netcdf::c {
namespace {

struct Stop : std::exception {
  explicit Stop(int its_status) : status(its_status) {}
  int status;
};

/// An ID is a slot of this table in its upper half, and a group in its lower.
struct Table {
  static constexpr std::size_t most_slots = 1 << 15;

  SharedMutex mutex;
  /// The first is never used.
  std::vector<std::shared_ptr<Opening>> slots{1};
  std::vector<std::size_t> free;

  std::shared_ptr<Opening>& at(int ncid) {
    const auto slot = static_cast<std::size_t>(ncid >> 16);
    require(slot < slots.size() && slots[slot], NC_EBADID);
    return slots[slot];
  }
};

Table& table() {
  static Table& instance = *new Table;
  return instance;
}

int status_of(Errc code) {
  switch (code) {
    case Errc::not_found: return NC_ENOTFOUND;
    case Errc::already_exists: return NC_ENAMEINUSE;
    case Errc::permission: return EACCES;
    case Errc::empty_file:
    case Errc::not_hdf5: return NC_ENOTNC;
    case Errc::truncated: return NC_ETRUNC;
    case Errc::missing_filter: return NC_ENOFILTER;
    case Errc::invalid_argument: return NC_EINVAL;
    case Errc::out_of_range: return NC_EEDGE;
    case Errc::type_mismatch: return NC_EBADTYPE;
    case Errc::value_overflow: return NC_ERANGE;
    case Errc::read_only: return NC_EPERM;
    case Errc::closed: return NC_EBADID;
    case Errc::io: return NC_EIO;
    case Errc::locked:
    case Errc::corrupt:
    case Errc::unsupported: break;
  }
  return NC_EHDFERR;
}

Group group_of(const Opening& opening, int ncid) {
  const int id = ncid & 0xffff;
  if (id == 0) return opening.file;
  try {
    return opening.file.group(id);
  } catch (const Error&) {
    stop(NC_EBADID);
  }
}

}  // namespace

void Opening::begin_definition() {
  require(file.is_writable(), NC_EPERM);
  if (is_defining) return;
  require(!is_strict(), NC_ENOTINDEFINE);
  is_defining = true;
}

void Opening::begin_data_access() {
  if (!is_defining) return;
  require(!is_strict(), NC_EINDEFINE);
  is_defining = is_new = false;
}

void Opening::begin_change(bool grows) {
  require(file.is_writable(), NC_EPERM);
  if (grows) begin_definition();
}

void Opening::end_change() const {
  if ((mode & NC_SHARE) != 0 && !is_defining && !is_hdf5(file.format())) file.flush();
}

int add_opening(std::shared_ptr<Opening> opening) {
  // Programs that end without closing their files expect them to be whole.
  [[maybe_unused]] static const int registered = std::atexit([] { close_all(); });
  Table& all = table();
  const std::lock_guard lock(all.mutex);
  if (all.free.empty()) {
    require(all.slots.size() < Table::most_slots, NC_ENFILE);
    all.free.push_back(all.slots.size());
    all.slots.emplace_back();
  }
  const std::size_t slot = all.free.back();
  all.free.pop_back();
  all.slots[slot] = std::move(opening);
  return static_cast<int>(slot << 16);
}

std::shared_ptr<Opening> find_opening(int ncid) {
  const std::shared_lock lock(table().mutex);
  return table().at(ncid);
}

std::shared_ptr<Opening> take_opening(int ncid) {
  const std::lock_guard lock(table().mutex);
  std::shared_ptr<Opening>& slot = table().at(ncid);
  table().free.push_back(static_cast<std::size_t>(ncid >> 16));
  return std::move(slot);
}

int close_all() noexcept {
  std::shared_lock lock(table().mutex);
  const std::size_t slots = table().slots.size();
  lock.unlock();
  int first_failure = NC_NOERR;
  for (std::size_t slot = 1; slot < slots; ++slot) {
    const int status = nc_close(static_cast<int>(slot << 16));
    if (first_failure == NC_NOERR && status != NC_EBADID) first_failure = status;
  }
  return first_failure;
}

Place::Place(int its_ncid) : ncid(its_ncid), opening(find_opening(ncid)), group(group_of(*opening, ncid)) {}

void stop(int status) { throw Stop(status); }

int run(FunctionRef<int()> body) noexcept {
  try {
    return body();
  } catch (const Stop& stopped) {
    return stopped.status;
  } catch (const Error& error) {
    return static_cast<int>(error.rule());
  } catch (const pentad::Error& error) {
    // A code is all that the caller gets, and one stands for many causes.
    if (std::getenv("PENTAD_NETCDF_ERRORS") != nullptr) dprintf(2, "pentad: %s\n", error.what());
    return status_of(error.code());
  } catch (const std::bad_alloc&) {
    return NC_ENOMEM;
  } catch (const std::exception&) {
    return NC_EINTERNAL;
  }
}

void give_text(char* out, std::string_view text) {
  if (out != nullptr) *std::ranges::copy(text, out).out = '\0';
}

std::string_view given(const char* text) {
  require(text != nullptr);
  return text;
}

}  // namespace pentad::netcdf::c
