#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "format/global_heap.hpp"
#include "transaction/transaction.hpp"

namespace pentad {

/// One collection of the global heap, as it was when it was read.
struct HeapCollection {
  /// Throws `Errc::corrupt` if there is no such object.
  Bytes object(std::uint32_t index) const;

  Extent block;
  Buffer bytes;
  std::vector<Bytes> objects;
};

/// A file's variable-length data. Elements point into collections, so those never move and their objects never change.
/// Thread-safe.
class GlobalHeap {
 public:
  explicit GlobalHeap(Transaction& file) : file_(file) {}

  std::shared_ptr<const HeapCollection> load(Address address);
  /// Drops the collections that are cached.
  void forget();

  /// The file does not list its collections, so the first objects that an open adds go to the roomiest that it has
  /// loaded. Until it has one, this loads that of a stored variable-length element, if `sequence` returns one.
  void offer(FunctionRef<Buffer()> sequence);

  format::GlobalHeapId add(Bytes object);
  /// Must be followed by a round of publications before the next `add`.
  void write_out();

 private:
  /// The collection that objects are being added to.
  struct Open {
    Extent block;
    Buffer image;
    std::size_t used = 0;
    std::uint32_t objects = 0;
    /// Where the published collection's free space begins, or zero. Readers stop at the header there, so objects can
    /// be written behind it, and then be published all at once by replacing it.
    std::size_t published = 0;
    bool changed = false;
  };

  struct Roomiest {
    std::shared_ptr<const HeapCollection> collection;
    std::size_t room = 0;
  };

  Open new_collection(std::uint64_t size) const;
  void reopen_roomiest();
  format::GlobalHeapId add_to(Open& collection, Bytes object) const;
  void mark_free_space();
  void store_open();
  void remember(std::shared_ptr<const HeapCollection> collection);

  Transaction& file_;
  std::mutex mutex_;
  Open open_;
  Roomiest roomiest_;
  std::uint64_t added_ = 0;
  /// The last published collection to have filled up. Its latest objects may still await publication.
  std::shared_ptr<const HeapCollection> last_filled_;
  tsl::robin_map<Address, std::shared_ptr<const HeapCollection>, AddressHash> cache_;
  std::vector<Address> cached_;
  std::uint64_t cached_bytes_ = 0;
  std::shared_ptr<const HeapCollection> open_snapshot_;
};

}  // namespace pentad
