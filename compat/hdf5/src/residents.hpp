#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "ids.hpp"
#include "pentad/group.hpp"

// The IDs that belong to a file, and keep it open.
namespace pentad::hdf5 {

struct FileAccessList;
struct FileCreationList;
struct ResidentList;

/// One `H5Fopen` or `H5Fcreate`. The file closes with the last ID that came through it.
struct Opening {
  Opening(std::shared_ptr<FileAccess> its_access, unsigned its_flags,
          std::shared_ptr<const FileAccessList> its_settings);

  /// The same for all openings of one file, and never given to another.
  unsigned long file_number() const noexcept;

  const std::shared_ptr<FileAccess> access;
  const Object root;
  std::atomic<unsigned> flags;
  std::shared_ptr<const FileAccessList> settings;
  /// Null unless the file was created with one.
  std::shared_ptr<const FileCreationList> creation;
  /// Where `H5Fget_vfd_handle` points, for a file on disk.
  int descriptor = -1;

  /// Shared by all openings of the file. Its lock guards the next two.
  const std::shared_ptr<ResidentList> residents;
  std::size_t id_count = 0;
  hid_t file_id = H5I_INVALID_HID;
};

/// A file, group, dataset, attribute or datatype.
class Resident : public Handle {
 public:
  /// For a file its root, and for an attribute its owner. Null for a datatype that is in no file.
  virtual const Object* object() const noexcept = 0;
  /// Catches up with a writer in another process.
  virtual void refresh() {}
  void close() override;

  /// Lists the ID among those of the file.
  void settle(hid_t id, std::shared_ptr<Opening> opening);
  const std::shared_ptr<Opening>& opening() const noexcept { return opening_; }

 private:
  friend struct ResidentList;

  std::shared_ptr<Opening> opening_;
  hid_t id_ = H5I_INVALID_HID;
  Resident* previous_ = nullptr;
  Resident* next_ = nullptr;
};

struct FileHandle final : Resident {
  static constexpr H5I_type_t id_type = H5I_FILE;
  const Object* object() const noexcept override { return &opening()->root; }
  void close() override;
};

struct GroupHandle final : Resident {
  static constexpr H5I_type_t id_type = H5I_GROUP;
  explicit GroupHandle(Object its_group) : group(std::move(its_group)) {}
  const Object* object() const noexcept override { return &group; }
  void refresh() override { group.refresh(); }

  Object group;
};

hid_t add_resident(H5I_type_t type, std::shared_ptr<Resident> handle, std::shared_ptr<Opening> opening);
/// A new reference to the opening's file ID, which is made if it has none.
hid_t file_id_of(const std::shared_ptr<Opening>& opening);

bool locks_like_earlier_opens(const Opening& opening);

/// The open IDs of the `H5F_OBJ_` kinds in one file, or in all if `opening` is null.
std::vector<hid_t> open_ids(const Opening* opening, unsigned kinds);
/// Closes every file, except those behind a program's own driver if `spares_drivers`.
void close_all_files(bool spares_drivers);
/// Otherwise they are closed, and so flushed.
void keep_files_open_at_exit() noexcept;

}  // namespace pentad::hdf5
