#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/shared_mutex.hpp"
#include "objects/shared_messages.hpp"
#include "pentad/options.hpp"
#include "pentad/reference.hpp"
#include "structures/global_heap.hpp"
#include "transaction/transaction.hpp"

namespace pentad {

class StoredObject;

/// The objects that the next commit has to write. Thread-safe.
class ChangedObjects {
 public:
  void add(StoredObject& object);
  void remove(StoredObject& object);
  std::vector<std::shared_ptr<StoredObject>> snapshot();

 private:
  std::mutex mutex_;
  std::vector<StoredObject*> objects_;
};

/// What the objects of one open file share. Locks are taken in this order: `gate`, an object's, and those inside the
/// other members.
struct FileState {
  template <class... Args>
  explicit FileState(Args&&... arguments) : transaction(std::forward<Args>(arguments)...) {}

  /// Throws if the reference means something only in another file.
  void require_own(const Reference& reference) const;

  Transaction transaction;
  GlobalHeap global_heap{transaction};
  SharedMessages shared_messages{transaction};
  ChangedObjects changed;
  /// Every change holds it shared, and a commit holds it alone. Readers do not take it.
  SharedMutex gate;
  /// Held while dimension scales are attached or detached, which takes several calls. It comes before the gate.
  std::mutex scales_mutex;
  /// See `Reference::origin`. A file on disk has the same in every open.
  std::uint64_t identity = 0;
  Format format = Format::v1_8;
  /// Whether a link that holds a path, and so raises no link count, has changed groups since the last commit.
  bool has_moved_paths = false;
};

}  // namespace pentad
