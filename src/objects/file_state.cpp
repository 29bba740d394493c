#include "objects/file_state.hpp"

#include "objects/stored_object.hpp"

namespace pentad {

void FileState::require_own(const Reference& reference) const {
  if (reference && reference.file.empty() && reference.origin != 0 && reference.origin != identity) {
    fail(Errc::invalid_argument, "the reference is to an object of another file, which Reference::in_file can name");
  }
}

void ChangedObjects::add(StoredObject& object) {
  const std::lock_guard lock(mutex_);
  if (object.has_changed()) return;
  objects_.push_back(&object);
  object.place_among_changed_ = objects_.size();
}

void ChangedObjects::remove(StoredObject& object) {
  const std::lock_guard lock(mutex_);
  const std::size_t place = object.place_among_changed_;
  if (place == 0) return;
  objects_[place - 1] = objects_.back();
  objects_.back()->place_among_changed_ = place;
  objects_.pop_back();
  object.place_among_changed_ = 0;
}

std::vector<std::shared_ptr<StoredObject>> ChangedObjects::snapshot() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<StoredObject>> objects;
  objects.reserve(objects_.size());
  for (StoredObject* object : objects_) objects.push_back(object->shared_from_this());
  return objects;
}

}  // namespace pentad
