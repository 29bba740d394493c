#include "file/open_file.hpp"

#include <algorithm>
#include <utility>

#include "file/check.hpp"
#include "file/commit.hpp"
#include "format/cache_image.hpp"
#include "objects/stored_group.hpp"

namespace pentad {
namespace {

/// A new object is written out once this many newer ones exist. By then it is most likely complete, and its memory can
/// be reused while the processor still has it cached.
constexpr std::size_t most_unwritten_new = 32;

format::Superblock new_superblock(const FileOptions& options) {
  return {.version = static_cast<std::uint8_t>(options.format == Format::v1_10 ? 3 : 2), .base = options.user_block};
}

/// While a file has the image, nobody reads its structures in their own places. So a writer can put them there at
/// leisure, and then publish the file without the image.
void take_cache_image(Transaction& file, ObjectHeader& extension, const Message& message) {
  const Extent image = format::decode_cache_image_message(extension.cursor(message.body, "cache image message"));
  std::map<Address, Buffer> blocks =
      format::decode_cache_image(extension.cursor(file.read_block(image), "cache image"));
  if (!file.is_writable()) return file.set_overlay(std::move(blocks));

  std::vector<Extent> in_use{{0, file.superblock().size}, image};
  extension.for_each_block([&](Extent block, const char*) { in_use.push_back(block); });
  for (const auto& [address, bytes] : blocks) {
    const Extent place{address, bytes.size()};
    file.require_inside(place);
    if (std::ranges::any_of(in_use, [&](Extent block) { return block.overlaps(place); })) {
      fail(Errc::corrupt, "damaged cache image: it puts a structure at {:#x}, which is in use", address);
    }
  }
  for (const auto& [address, bytes] : blocks) file.write(address, bytes);
  extension.remove_all(MessageType::cache_image);
  extension.write_out();
  file.space().release(image);
  file.publish_round();
}

}  // namespace

format::FileSpaceInfo file_space_info(const ObjectHeader& extension) {
  const std::optional<Message> message = extension.find(MessageType::file_space_info);
  // A writer that did not know the message has not kept it true.
  if (!message || (message->flags & format::MessageFlags::was_unknown) != 0) return {};
  return format::decode_file_space_info(extension.cursor(message->body, "file space info"));
}

void read_extension(FileState& file) {
  Transaction& transaction = file.transaction;
  if (transaction.superblock().extension == no_address) return;
  ObjectHeader extension(transaction, transaction.superblock().extension);
  if (extension.find(MessageType::driver_info)) {
    fail(Errc::unsupported, "it is one part of a file that the family or multi driver has split");
  }
  if (transaction.is_writable()) extension.require_editable();
  transaction.set_page_size(std::max<std::uint64_t>(file_space_info(extension).page_size, 1));
  if (const std::optional<Message> message = extension.find(MessageType::cache_image)) {
    take_cache_image(transaction, extension, *message);
  }
  if (const std::optional<Message> ranks = extension.find(MessageType::btree_ranks)) {
    transaction.set_ranks(format::decode_btree_ranks(extension.cursor(ranks->body, "superblock extension")));
  }
  if (const std::optional<Message> table = extension.find(MessageType::shared_message_table)) {
    file.shared_messages.set_table(extension.cursor(table->body, "superblock extension"));
  }
}

OpenFile::OpenFile(Existing existing, std::unique_ptr<Storage> storage, const FileOptions& options)
    : state_(std::move(storage), existing.writable, options.durability) {
  const format::Superblock& superblock = state_.transaction.superblock();
  if (superblock.driver_info != no_address) {
    fail(Errc::unsupported, "it is one part of a file that the family or multi driver has split");
  }
  state_.format = options.format.value_or(superblock.version >= 3 ? Format::v1_10 : Format::v1_8);
  // It is dropped at the first round of publications, which may be the next line's.
  if (existing.writable) {
    const Storage& stored = state_.transaction.storage();
    state_.transaction.space().set_hole_finder([&stored](std::uint64_t budget) { return find_holes(stored, budget); });
  }
  read_extension(state_);
  root_ = objects_.open(superblock.root);
  if (root_->kind() != ObjectKind::group) fail(Errc::corrupt, "the file is damaged: its root is not a group");
}

OpenFile::OpenFile(New /*tag*/, std::unique_ptr<Storage> storage, const FileOptions& options)
    : state_(std::move(storage), new_superblock(options), options.durability) {
  state_.format = options.format.value_or(Format::v1_8);
  replace_root(StoredGroup::new_header(state_, state_.transaction.root_slot(), options.root));
}

void OpenFile::replace_root(ObjectHeader&& header) {
  if (root_) state_.changed.remove(*root_);
  root_ = make_object(state_, std::move(header));
  objects_.add(root_);
  root_->add_link();
}

bool OpenFile::was_deleted(Address address) {
  const std::lock_guard lock(mutex_);
  return deleted_.contains(address);
}

std::shared_ptr<StoredObject> OpenFile::open_referenced(Address address) {
  const std::lock_guard lock(mutex_);
  if (deleted_.contains(address)) fail(Errc::not_found, "the object has been deleted");
  return open(address);
}

std::shared_ptr<StoredObject> OpenFile::create(ObjectHeader&& header) {
  std::shared_ptr<StoredObject> object = make_object(state_, std::move(header));
  object->begin_change();
  objects_.add(object);

  std::unique_lock lock(mutex_);
  new_objects_.resize(most_unwritten_new);
  const std::shared_ptr<StoredObject> oldest =
      std::exchange(new_objects_[next_new_++ % most_unwritten_new], object).lock();
  lock.unlock();
  if (oldest && oldest->link_count() > 0 && !oldest->is_half_written()) oldest->write_out(false);
  return object;
}

void OpenFile::drop_link(std::shared_ptr<StoredObject> object) {
  object->drop_link();
  abandon(std::move(object));
}

void OpenFile::abandon(std::shared_ptr<StoredObject> object) {
  std::vector<std::shared_ptr<StoredObject>> candidates;
  candidates.push_back(std::move(object));
  delete_orphans(std::move(candidates), false);
}

void OpenFile::delete_orphans(std::vector<std::shared_ptr<StoredObject>> candidates, bool regardless) {
  while (!candidates.empty()) {
    const std::shared_ptr<StoredObject> object = std::move(candidates.back());
    candidates.pop_back();
    if (object->link_count() > 0 || object == root_ || object->is_deleted()) continue;
    if (was_deleted(object->address())) continue;
    std::unique_lock lock(mutex_);
    if (!objects_.take_out(object, regardless)) {
      orphans_.push_back(object);
      continue;
    }
    object->set_deleted();
    if (state_.transaction.space().is_published(object->address())) {
      deleted_.insert(object->address());
    } else {
      spoil_header(state_.transaction, object->address());
    }
    lock.unlock();
    state_.transaction.or_fail([&] { delete_object(*object, candidates); });
  }
}

void OpenFile::delete_object(StoredObject& object, std::vector<std::shared_ptr<StoredObject>>& orphans) {
  object.abandon();
  state_.changed.remove(object);
  state_.shared_messages.forget(object.address());
  std::vector<Extent> blocks;
  try {
    for (const Link& link : object.kind() == ObjectKind::group ? static_cast<StoredGroup&>(object).links(Order::name)
                                                               : std::vector<Link>()) {
      // If a link count was too low, a link may lead to an object that is gone.
      if (link.kind != Link::Kind::hard || was_deleted(link.address)) continue;
      std::shared_ptr<StoredObject> child = open(link.address);
      if (child->drop_link() == 0) orphans.push_back(std::move(child));
    }
    object.for_each_block([&](Extent block, const char*) { blocks.push_back(block); });
  } catch (const Error& error) {
    // Deleting a damaged object is how a user repairs a file. Its space leaks, since it cannot be told from others'.
    if (error.code() != Errc::corrupt && error.code() != Errc::unsupported) throw;
    return;
  }
  // The table of shared messages may point into any header that another writer made.
  if (state_.shared_messages.has_table() && state_.transaction.space().is_published(object.address())) return;
  for (const Extent block : blocks) state_.transaction.space().release(block);
}

void OpenFile::commit(bool sync, bool last) {
  const std::lock_guard gate(state_.gate);
  state_.transaction.require_writable();
  std::unique_lock lock(mutex_);
  std::vector<std::shared_ptr<StoredObject>> orphans = std::exchange(orphans_, {});
  new_objects_.clear();
  lock.unlock();
  std::ranges::sort(orphans);
  orphans.erase(std::unique(orphans.begin(), orphans.end()), orphans.end());
  delete_orphans(std::move(orphans), last);
  if (last) state_.transaction.space().release_spare_slots();

  commit_changes(state_, std::vector(deleted_.begin(), deleted_.end()), sync);
  // Otherwise each open that appends a little would leave a chunk's worth of hole.
  if (last && objects_.move_chunks_back()) commit_changes(state_, {}, sync);
  lock.lock();
  deleted_.clear();
}

void OpenFile::go_live() {
  commit(false);
  const std::lock_guard gate(state_.gate);
  state_.transaction.go_live();
}

void OpenFile::refresh() {
  if (!state_.transaction.is_followed()) return;
  state_.transaction.storage().refresh_size();
  state_.global_heap.forget();
  objects_.forget();
}

void OpenFile::close() {
  const std::unique_lock gate = is_writable() ? std::unique_lock(state_.gate) : std::unique_lock<SharedMutex>();
  orphans_.clear();
  objects_.clear();
  state_.global_heap.forget();
  state_.transaction.close();
}

}  // namespace pentad
