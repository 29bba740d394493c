#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <mutex>
#include <vector>

#include "format/dataspace_message.hpp"
#include "format/shared_message.hpp"
#include "objects/object_header.hpp"
#include "pentad/datatype.hpp"
#include "structures/fractal_heap.hpp"

namespace pentad {

/// Finds the messages that objects share: named datatypes, and those in the file's heaps of shared messages. Pentad
/// adds nothing to those heaps. Thread-safe.
class SharedMessages {
 public:
  explicit SharedMessages(Transaction& file) : file_(file) {}

  /// Takes the Shared Message Table message, while the file is being opened.
  void set_table(Cursor message);
  bool has_table() const noexcept { return table_.table.exists(); }

  /// The message's real body, which is put in `room` if it is shared.
  Bytes body_of(const Message& message, Buffer& room) {
    if ((message.flags & format::MessageFlags::shared) == 0) return message.body;
    return room = fetch(message.type, message.body);
  }
  Buffer from_heap(MessageType type, Bytes heap_id);

  Datatype datatype(const Message& message);
  /// The named datatype that a Datatype message stands for, if it does.
  Address named_type_of(const Message& message) const;
  format::Dataspace dataspace(const Message& message);

  /// Tells of a named datatype that is open, so that its header is never read while it is being rewritten.
  void remember(Address header, const Datatype& type);
  void forget(Address header);

  void for_each_block(BlockVisitor visit);

 private:
  Buffer fetch(MessageType type, Bytes location);
  FractalHeap& heap_of(std::size_t index);

  Transaction& file_;
  format::SharedTableInfo table_;
  std::vector<format::SharedIndex> indexes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<FractalHeap>> heaps_;
  tsl::robin_map<Address, Datatype, AddressHash> named_types_;
};

}  // namespace pentad
