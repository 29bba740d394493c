#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "objects/stored_object.hpp"

namespace pentad {

/// Makes the state for an object of whichever kind the header describes.
std::shared_ptr<StoredObject> make_object(FileState& file, ObjectHeader&& header);

/// A file's objects by address, so that all handles to one share its state. It also keeps some that have no handles,
/// since programs open the same groups and datasets again and again. Thread-safe.
class ObjectTable {
 public:
  explicit ObjectTable(FileState& file) : file_(file) {}

  std::shared_ptr<StoredObject> open(Address address);
  void add(const std::shared_ptr<StoredObject>& object);
  /// Removes an object if `object` is the only pointer to it outside the table, or if `regardless`.
  bool take_out(const std::shared_ptr<StoredObject>& object, bool regardless);

  /// Has each dataset do that, and returns whether any has changed.
  bool move_chunks_back();

  /// Makes later opens read the file again. Handles keep the state that they have. For read-only files.
  void forget();
  /// Drops every object's caches, and the objects that have no handles.
  void clear();

 private:
  struct Entry {
    std::shared_ptr<StoredObject> object;
    /// How many more sweeps it survives without being used.
    unsigned credit = 0;
  };

  void insert(const std::shared_ptr<StoredObject>& object);
  void sweep();

  FileState& file_;
  std::mutex mutex_;
  tsl::robin_map<Address, Entry, AddressHash> entries_;
  /// The order in which entries are considered for dropping. It may name some that are gone.
  std::vector<Address> queue_;
  std::size_t front_ = 0;
};

}  // namespace pentad
