#include "file/object_table.hpp"

#include <algorithm>
#include <utility>

#include "dataset/stored_dataset.hpp"
#include "objects/stored_group.hpp"

namespace pentad {
namespace {

/// Few enough that a scan over many objects keeps reusing memory that the processor has cached.
constexpr std::size_t least_kept = 64;
constexpr unsigned most_credit = 64;

}  // namespace

std::shared_ptr<StoredObject> make_object(FileState& file, ObjectHeader&& header) {
  switch (kind_of(header)) {
    case ObjectKind::group: return std::make_shared<StoredGroup>(file, std::move(header));
    case ObjectKind::dataset: return std::make_shared<StoredDataset>(file, std::move(header));
    case ObjectKind::datatype: break;
  }
  return std::make_shared<StoredObject>(file, std::move(header), ObjectKind::datatype);
}

std::shared_ptr<StoredObject> ObjectTable::open(Address address) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(address); found != entries_.end()) {
    found.value().credit = std::min(found->second.credit + 4, most_credit);
    return found->second.object;
  }
  std::shared_ptr<StoredObject> object = make_object(file_, ObjectHeader(file_.transaction, address));
  insert(object);
  return object;
}

void ObjectTable::add(const std::shared_ptr<StoredObject>& object) {
  const std::lock_guard lock(mutex_);
  insert(object);
}

void ObjectTable::insert(const std::shared_ptr<StoredObject>& object) {
  if (entries_.empty()) {
    entries_.reserve(4);
    queue_.reserve(4);
  }
  entries_.insert_or_assign(object->address(), Entry{object});
  queue_.push_back(object->address());
  // Two steps for each one added let the table shrink again after many handles have gone.
  for (int step = 0; step < 2 && queue_.size() - front_ > least_kept; ++step) sweep();
}

void ObjectTable::sweep() {
  const Address address = queue_[front_++];
  if (2 * front_ > queue_.size()) {
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(front_, 0)));
  }
  const auto found = entries_.find(address);
  if (found == entries_.end()) return;
  Entry& entry = found.value();
  // New pointers come only from this table, so an object that has no other stays without one.
  if (entry.credit == 0 && entry.object.use_count() == 1 && !entry.object->has_changed() &&
      !entry.object->is_worth_keeping()) {
    entries_.erase(address);
    return;
  }
  entry.credit -= std::min(entry.credit, 1U);
  queue_.push_back(address);
}

bool ObjectTable::take_out(const std::shared_ptr<StoredObject>& object, bool regardless) {
  const std::lock_guard lock(mutex_);
  if (!regardless && object.use_count() > 2) return false;
  entries_.erase(object->address());
  return true;
}

bool ObjectTable::move_chunks_back() {
  const std::lock_guard lock(mutex_);
  bool has_moved = false;
  for (const auto& [address, entry] : entries_) {
    StoredObject& object = *entry.object;
    has_moved |= object.kind() == ObjectKind::dataset && static_cast<StoredDataset&>(object).move_chunks_back();
  }
  return has_moved;
}

void ObjectTable::forget() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
  queue_.clear();
  front_ = 0;
}

void ObjectTable::clear() {
  const std::lock_guard lock(mutex_);
  for (const auto& [address, entry] : entries_) {
    entry.object->abandon();
    if (entry.object->has_changed()) file_.changed.remove(*entry.object);
  }
  entries_.clear();
  queue_.clear();
  front_ = 0;
}

}  // namespace pentad
