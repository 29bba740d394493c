#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "file/object_table.hpp"
#include "objects/file_state.hpp"

namespace pentad {

format::FileSpaceInfo file_space_info(const ObjectHeader& extension);
/// Takes in the settings in the superblock extension, if there is one.
void read_extension(FileState& file);

/// One HDF5 file, however many times the process has opened it. Thread-safe.
class OpenFile {
 public:
  struct Existing {
    bool writable;
  };
  struct New {};

  OpenFile(Existing existing, std::unique_ptr<Storage> storage, const FileOptions& options);
  /// The storage is empty.
  OpenFile(New /*tag*/, std::unique_ptr<Storage> storage, const FileOptions& options);

  FileState& state() noexcept { return state_; }
  bool is_writable() const noexcept { return state_.transaction.is_writable(); }
  const std::shared_ptr<StoredObject>& root() const noexcept { return root_; }
  std::shared_ptr<StoredObject> open(Address address) { return objects_.open(address); }
  /// For an address that came from a reference and not from a link, and so may be that of a deleted object.
  std::shared_ptr<StoredObject> open_referenced(Address address);

  /// Held while links change. It comes after the gate and before any object's lock.
  std::mutex& names_mutex() noexcept { return names_mutex_; }

  // The callers of these three hold the gate.

  /// Makes a new object, which has no links yet. It is deleted if it is `abandon`ed without having gained one.
  std::shared_ptr<StoredObject> create(ObjectHeader&& header);
  /// Counts one link fewer. An object without links is deleted once it has no handles.
  void drop_link(std::shared_ptr<StoredObject> object);
  void abandon(std::shared_ptr<StoredObject> object);

  /// Gives a new file, which has no handles and nothing in it yet, another root. The header is in the root's slot.
  void replace_root(ObjectHeader&& header);

  /// Publishes all changes. With `last`, no handle will be used again.
  void commit(bool sync, bool last = false);
  /// Commits, and lets other processes read the file while it is written.
  void go_live();
  /// Catches up with the writer of a followed file: objects opened from now on are read afresh.
  void refresh();
  /// Releases the storage, and drops what was not committed. No call may be under way.
  void close();

 private:
  bool was_deleted(Address address);
  void delete_orphans(std::vector<std::shared_ptr<StoredObject>> candidates, bool regardless);
  void delete_object(StoredObject& object, std::vector<std::shared_ptr<StoredObject>>& orphans);

  FileState state_;
  ObjectTable objects_{state_};
  std::shared_ptr<StoredObject> root_;
  std::mutex names_mutex_;

  /// Guards the rest.
  std::mutex mutex_;
  /// The latest new objects, oldest first from `next_new_`.
  std::vector<std::weak_ptr<StoredObject>> new_objects_;
  std::size_t next_new_ = 0;
  /// Objects without links that still have handles.
  std::vector<std::shared_ptr<StoredObject>> orphans_;
  /// The headers of published objects deleted since the last commit.
  std::set<Address> deleted_;
};

}  // namespace pentad
