#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "file/paths.hpp"

namespace pentad {

/// The objects that one copy has made. Each is counted as having one link until `settle_link_counts`, so that it can
/// leave memory as soon as it is written. The caller holds no lock.
class CopyLedger {
 public:
  explicit CopyLedger(FileAccess& destination) : destination_(destination) {}

  /// Keeps the object's file open to the end, since only then is the object known when it is met again.
  void hold_file_of(const Location& original);

  // The files of the originals below are held.

  /// The address of an object's copy.
  std::optional<Address> find(const FileState& file, Address original) const;
  void add(const StoredObject& original, Address copy);
  /// Notes one more link to an object's copy, or one more user of a named datatype, and returns the copy's address.
  Address count_link(const StoredObject& original);

  /// Lets go of a copy that is not being worked on. It is written out a little later, once its chunks are encoded.
  void retire(std::shared_ptr<StoredObject> copy);

  void settle_link_counts();
  /// Deletes all the copies, to which nothing else may link.
  void discard();

 private:
  struct Entry {
    Address copy = no_address;
    std::uint32_t links = 0;
  };
  struct Origin {
    explicit Origin(const std::shared_ptr<FileAccess>& its_access) : access(its_access), call(*its_access) {}

    std::shared_ptr<FileAccess> access;
    FileAccess::Call call;
    tsl::robin_map<Address, Entry, AddressHash> entries;
  };

  void for_each(FunctionRef<void(const Entry&)> visit) const;

  FileAccess& destination_;
  std::map<const FileState*, Origin> origins_;
  std::deque<std::shared_ptr<StoredObject>> retiring_;
};

}  // namespace pentad
