#include "residents.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "api/handles.hpp"
#include "base/process.hpp"
#include "lists.hpp"

namespace pentad::hdf5 {
namespace {

using Lists = std::map<const OpenFile*, std::weak_ptr<ResidentList>>;

std::mutex& lists_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::atomic<bool> closes_at_exit = true;

void close_at_exit() {
  if (!closes_at_exit) return;
  // A driver may belong to an interpreter that is gone by now.
  api([] { close_all_files(true); });
}

Lists& lists() {
  static Lists& all = *[] {
    hold_across_fork<lists_mutex>();
    std::atexit(close_at_exit);
    return new Lists;
  }();
  return all;
}

unsigned kind_of(hid_t id) {
  switch (type_of_id(id)) {
    case H5I_FILE: return H5F_OBJ_FILE;
    case H5I_GROUP: return H5F_OBJ_GROUP;
    case H5I_DATASET: return H5F_OBJ_DATASET;
    case H5I_DATATYPE: return H5F_OBJ_DATATYPE;
    default: return H5F_OBJ_ATTR;
  }
}

}  // namespace

/// The IDs of one file, oldest first.
struct ResidentList {
  ResidentList(const OpenFile* its_file, unsigned long its_number) : file(its_file), number(its_number) {}
  ResidentList(const ResidentList&) = delete;
  ResidentList& operator=(const ResidentList&) = delete;
  ~ResidentList() {
    const std::lock_guard lock(lists_mutex());
    const auto found = lists().find(file);
    if (found != lists().end() && found->second.expired()) lists().erase(found);
  }

  static std::shared_ptr<ResidentList> of(const OpenFile& file) {
    static unsigned long files_seen = 0;
    Lists& all = lists();
    const std::lock_guard lock(lists_mutex());
    std::weak_ptr<ResidentList>& entry = all[&file];
    std::shared_ptr<ResidentList> list = entry.lock();
    if (!list) entry = list = std::make_shared<ResidentList>(&file, ++files_seen);
    return list;
  }

  void add(Resident& resident) {
    const std::lock_guard lock(mutex);
    resident.previous_ = last;
    (last != nullptr ? last->next_ : first) = &resident;
    last = &resident;
    ++resident.opening_->id_count;
    if (type_of_id(resident.id_) == H5I_FILE) resident.opening_->file_id = resident.id_;
  }

  /// Returns whether it was the last of its opening.
  bool remove(Resident& resident) {
    const std::lock_guard lock(mutex);
    (resident.previous_ != nullptr ? resident.previous_->next_ : first) = resident.next_;
    (resident.next_ != nullptr ? resident.next_->previous_ : last) = resident.previous_;
    return --resident.opening_->id_count == 0;
  }

  void collect(const Opening* only, unsigned kinds, std::vector<hid_t>& ids) {
    const std::lock_guard lock(mutex);
    for (const Resident* resident = first; resident != nullptr; resident = resident->next_) {
      if ((kind_of(resident->id_) & kinds) != 0 && (only == nullptr || resident->opening_.get() == only)) {
        ids.push_back(resident->id_);
      }
    }
  }

  const OpenFile* const file;
  const unsigned long number;
  const std::uint32_t generation = fork_generation();
  std::mutex mutex;
  Resident* first = nullptr;
  Resident* last = nullptr;
};

Opening::Opening(std::shared_ptr<FileAccess> its_access, unsigned its_flags,
                 std::shared_ptr<const FileAccessList> its_settings)
    : access(std::move(its_access)),
      root(Handles::make({access, access->file().root()}, "/")),
      flags(its_flags),
      settings(std::move(its_settings)),
      residents(ResidentList::of(access->file())) {}

unsigned long Opening::file_number() const noexcept { return residents->number; }

void Resident::settle(hid_t id, std::shared_ptr<Opening> opening) {
  id_ = id;
  opening_ = std::move(opening);
  opening_->residents->add(*this);
}

void Resident::close() {
  if (!opening_) return;
  if (opening_->residents->remove(*this)) {
    opening_->access->close();
  } else if (type_of_id(id_) == H5I_FILE) {
    // An ID that was forgotten keeps the file open, and must not keep its data from being safe.
    Handles::call(opening_->root, [&] { opening_->access->flush(false); });
  }
}

void FileHandle::close() {
  Opening& file = *opening();
  if (file.settings->close_degree == H5F_CLOSE_STRONG) {
    for (const hid_t id : open_ids(&file, H5F_OBJ_LOCAL | (H5F_OBJ_ALL & ~H5F_OBJ_FILE))) remove_id(id);
  }
  Resident::close();
}

hid_t add_resident(H5I_type_t type, std::shared_ptr<Resident> handle, std::shared_ptr<Opening> opening) {
  Resident& resident = *handle;
  const hid_t id = add_id(type, std::move(handle));
  resident.settle(id, std::move(opening));
  return id;
}

hid_t file_id_of(const std::shared_ptr<Opening>& opening) {
  std::unique_lock lock(opening->residents->mutex);
  const hid_t id = opening->file_id;
  lock.unlock();
  if (!find_id(id)) return add_resident(H5I_FILE, std::make_shared<FileHandle>(), opening);
  add_references(id, 1);
  return id;
}

bool locks_like_earlier_opens(const Opening& opening) {
  const std::lock_guard lock(opening.residents->mutex);
  const Resident* earlier = opening.residents->first;
  return earlier == nullptr || earlier->opening()->settings->locking == opening.settings->locking;
}

std::vector<hid_t> open_ids(const Opening* opening, unsigned kinds) {
  std::vector<hid_t> ids;
  if (opening != nullptr) {
    opening->residents->collect((kinds & H5F_OBJ_LOCAL) != 0 ? opening : nullptr, kinds, ids);
  } else {
    std::vector<std::shared_ptr<ResidentList>> all;
    const Lists& known = lists();
    std::unique_lock lock(lists_mutex());
    for (const auto& [file, list] : known) all.push_back(list.lock());
    lock.unlock();
    for (const auto& list : all) {
      if (list) list->collect(nullptr, kinds, ids);
    }
  }
  if (ids.size() > 1) std::ranges::stable_sort(ids, {}, kind_of);
  return ids;
}

void keep_files_open_at_exit() noexcept { closes_at_exit = false; }

void close_all_files(bool spares_drivers) {
  std::exception_ptr failure;
  for (const hid_t id : open_ids(nullptr, H5F_OBJ_ALL)) {
    const auto resident = std::static_pointer_cast<Resident>(find_id(id));
    if (!resident) continue;
    const Opening& opening = *resident->opening();
    // What a forked child inherited is its parent's to close.
    if (opening.residents->generation != fork_generation()) continue;
    if (spares_drivers && opening.settings->own_driver) continue;
    try {
      remove_id(id);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pentad::hdf5
