#include "objects/shared_messages.hpp"

#include "format/datatype_message.hpp"

namespace pentad {
namespace {

constexpr const char* what = "shared message";
constexpr std::uint8_t shared_message_tree = 7;

}  // namespace

void SharedMessages::set_table(Cursor message) {
  table_ = format::decode_shared_table_info(message);
  indexes_ = format::decode_shared_table({file_.read_block(table_.table), file_.widths(), "shared message table"},
                                         table_.indexes);
  heaps_.resize(indexes_.size());
}

FractalHeap& SharedMessages::heap_of(std::size_t index) {
  if (!heaps_[index]) heaps_[index] = std::make_unique<FractalHeap>(file_, indexes_[index].heap);
  return *heaps_[index];
}

Buffer SharedMessages::from_heap(MessageType type, Bytes heap_id) {
  const std::lock_guard lock(mutex_);
  for (std::size_t index = 0; index < indexes_.size(); ++index) {
    if (indexes_[index].holds(type)) return Buffer::copy_of(heap_of(index).read(heap_id));
  }
  fail(Errc::corrupt, "damaged {}: the file has no heap for it", what);
}

Buffer SharedMessages::fetch(MessageType type, Bytes location) {
  const format::SharedLocation place = format::decode_shared_location({location, file_.widths(), what});
  if (place.header == no_address) return from_heap(type, place.heap_id);

  const ObjectHeader owner(file_, place.header);
  const std::optional<Message> message = owner.find(type);
  if (!message || (message->flags & format::MessageFlags::shared) != 0) {
    fail(Errc::corrupt, "damaged {}: the object at {:#x} does not hold it", what, place.header);
  }
  return Buffer::copy_of(message->body);
}

Address SharedMessages::named_type_of(const Message& message) const {
  if ((message.flags & format::MessageFlags::shared) == 0) return no_address;
  return format::decode_shared_location({message.body, file_.widths(), what}).header;
}

Datatype SharedMessages::datatype(const Message& message) {
  const Address named = named_type_of(message);
  if (named != no_address) {
    const std::lock_guard lock(mutex_);
    if (const auto found = named_types_.find(named); found != named_types_.end()) return found->second;
  }
  Buffer room;
  Datatype type = format::decode_datatype({body_of(message, room), file_.widths(), "datatype"});
  if (named != no_address) remember(named, type);
  return type;
}

format::Dataspace SharedMessages::dataspace(const Message& message) {
  Buffer room;
  return format::decode_dataspace({body_of(message, room), file_.widths(), "dataspace"});
}

void SharedMessages::remember(Address header, const Datatype& type) {
  const std::lock_guard lock(mutex_);
  named_types_.insert_or_assign(header, type);
}

void SharedMessages::forget(Address header) {
  const std::lock_guard lock(mutex_);
  named_types_.erase(header);
}

void SharedMessages::for_each_block(BlockVisitor visit) {
  if (!has_table()) return;
  const std::lock_guard lock(mutex_);
  visit(table_.table, "shared message table");
  for (std::size_t index = 0; index < indexes_.size(); ++index) {
    const format::SharedIndex& entry = indexes_[index];
    if (entry.heap != no_address) heap_of(index).for_each_block(visit);
    if (entry.index == no_address) continue;
    if (entry.list_size > 0) {
      const Extent list{entry.index, entry.list_size};
      format::verify_shared_list({file_.read_block(list), file_.widths(), "shared message list"}, entry);
      visit(list, "shared message list");
    } else {
      BTree2(file_, entry.index, shared_message_tree).for_each_block(visit);
    }
  }
}

}  // namespace pentad
