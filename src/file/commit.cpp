#include "file/commit.hpp"

#include <array>
#include <utility>
#include <vector>

#include "objects/stored_group.hpp"

namespace pentad {
namespace {

StoredGroup* as_group(StoredObject& object) {
  return object.kind() == ObjectKind::group ? static_cast<StoredGroup*>(&object) : nullptr;
}

/// Returns whether any published object has gained a link.
bool raise_link_counts(Transaction& file, std::span<const std::shared_ptr<StoredObject>> objects) {
  bool has_raised = false;
  for (const auto& object : objects) has_raised |= object->raise_link_count();
  if (!has_raised) return false;
  // After a round, new objects count as published, and their headers would go out beside the links to them.
  for (const auto& object : objects) {
    if (!file.space().is_published(object->address())) object->write_out(false);
  }
  file.publish_round();
  return true;
}

void write_changed(FileState& file, bool once_unlinked) {
  const std::vector<std::shared_ptr<StoredObject>> objects = file.changed.snapshot();
  if (objects.empty()) return;
  for (const auto& object : objects) object->write_out(once_unlinked);
  file.transaction.publish_round();
}

}  // namespace

void spoil_header(Transaction& file, Address header) { file.publish(Step::mend, header, std::array<std::byte, 1>{}); }

void commit_changes(FileState& file, std::span<const Address> deleted, bool sync) {
  Transaction& transaction = file.transaction;
  transaction.require_writable();
  transaction.or_fail([&] {
    const std::vector<std::shared_ptr<StoredObject>> objects = file.changed.snapshot();
    file.global_heap.write_out();

    const bool has_moved_paths = std::exchange(file.has_moved_paths, false);
    const bool has_new_names = raise_link_counts(transaction, objects) || has_moved_paths;

    // An object's new name may be in any group, so the groups that lose a name wait for all others. Two of those may
    // have traded objects, so they first publish their gains alone.
    std::vector<StoredGroup*> losers;
    for (const auto& object : objects) {
      StoredGroup* group = as_group(*object);
      if (has_new_names && group != nullptr && group->has_departures()) {
        losers.push_back(group);
      } else {
        object->write_out(false);
      }
    }
    for (StoredGroup* group : losers) {
      if (losers.size() > 1) group->write_out_with_departures();
    }
    transaction.publish_round();
    if (!losers.empty()) write_changed(file, false);
    for (const auto& object : objects) {
      if (StoredGroup* group = as_group(*object)) group->forget_departures();
    }

    write_changed(file, true);
    // libhdf5 goes on reading a deleted header if the table of shared messages points to it.
    if (!deleted.empty() && !transaction.space().is_pinned() && !file.shared_messages.has_table()) {
      for (const Address header : deleted) spoil_header(transaction, header);
      transaction.publish_round();
    }
    transaction.finish_commit(sync);
  });
}

}  // namespace pentad
