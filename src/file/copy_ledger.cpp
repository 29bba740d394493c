#include "file/copy_ledger.hpp"

#include <utility>

#include "base/process.hpp"

namespace pentad {

void CopyLedger::hold_file_of(const Location& original) {
  origins_.try_emplace(&original.object->file(), original.access);
}

std::optional<Address> CopyLedger::find(const FileState& file, Address original) const {
  const auto& entries = origins_.at(&file).entries;
  const auto found = entries.find(original);
  return found == entries.end() ? std::nullopt : std::optional(found->second.copy);
}

void CopyLedger::add(const StoredObject& original, Address copy) {
  origins_.at(&original.file()).entries.emplace(original.address(), Entry{copy});
}

Address CopyLedger::count_link(const StoredObject& original) {
  Entry& entry = origins_.at(&original.file()).entries.at(original.address());
  ++entry.links;
  return entry.copy;
}

void CopyLedger::retire(std::shared_ptr<StoredObject> copy) {
  retiring_.push_back(std::move(copy));
  if (retiring_.size() <= 2 * thread_count()) return;
  const std::shared_ptr<StoredObject> oldest = std::move(retiring_.front());
  retiring_.pop_front();
  const std::shared_lock gate = destination_.begin_change();
  // Another thread's flush may have published it, and then only a commit may write it.
  if (oldest->has_changed() && !oldest->file().transaction.space().is_published(oldest->address())) {
    oldest->write_out(false);
  }
}

void CopyLedger::for_each(FunctionRef<void(const Entry&)> visit) const {
  for (const auto& [file, origin] : origins_) {
    for (const auto& [original, entry] : origin.entries) visit(entry);
  }
}

void CopyLedger::settle_link_counts() {
  // In order of address, so that the file does not depend on where the sources are in memory.
  std::map<Address, std::uint32_t> shared;
  for_each([&](const Entry& entry) {
    if (entry.links > 1) shared.emplace(entry.copy, entry.links);
  });
  for (const auto& [address, links] : shared) {
    std::shared_ptr<StoredObject> copy = destination_.file().open(address);
    {
      const std::shared_lock gate = destination_.begin_change();
      for (std::uint32_t count = 1; count < links; ++count) copy->add_link();
    }
    retire(std::move(copy));
  }
}

void CopyLedger::discard() {
  retiring_.clear();
  OpenFile& file = destination_.file();
  const std::shared_lock gate = destination_.begin_change();
  for_each([&](const Entry& entry) {
    std::shared_ptr<StoredObject> copy = file.open(entry.copy);
    // Deleting a group would go on to its members, whose counts are not yet true, and which may be gone.
    if (copy->kind() == ObjectKind::group) {
      auto& group = static_cast<StoredGroup&>(*copy);
      for (const Link& link : group.links(Order::name)) group.remove(link);
    }
    while (copy->drop_link() > 0) {
    }
    file.abandon(std::move(copy));
  });
}

}  // namespace pentad
