#include "file/commit.hpp"

#include <array>
#include <vector>

#include "objects/stored_group.hpp"

namespace pentad {
namespace {

StoredGroup* as_group(StoredObject& object) {
  return object.kind() == ObjectKind::group ? static_cast<StoredGroup*>(&object) : nullptr;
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

    bool has_new_names = false;
    for (const auto& object : objects) has_new_names |= object->raise_link_count();
    if (has_new_names) transaction.publish_round();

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
    if (!deleted.empty() && !transaction.space().is_pinned()) {
      for (const Address header : deleted) spoil_header(transaction, header);
      transaction.publish_round();
    }
    transaction.finish_commit(sync);
  });
}

}  // namespace pentad
