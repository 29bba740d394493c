#include "objects/object_header.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "format/dense_storage.hpp"
#include "structures/block_loader.hpp"

namespace pentad {
namespace {

constexpr const char* what = "object header";
/// Enough for the whole first chunk of most headers.
constexpr std::size_t usual_size = 304;
constexpr std::size_t most_anchors = 2;

}  // namespace

ObjectHeader::ObjectHeader(Transaction& file, Address address) : file_(file) {
  file.read_start({address, usual_size}, bodies_);
  const format::FirstChunk first = format::decode_header_prefix(cursor(bodies_, what));
  prefix_ = first.prefix;
  first_chunk_ = {address, first.size};

  BlockLoader loader(file);
  loader.count(first_chunk_);
  if (const std::size_t have = bodies_.size(); first.size > have) {
    file.read_start({address + have, first.size - have}, bodies_);
  }
  bodies_.resize(first.size);
  bool only_points_on = take_messages(0, first.start) == 0 && !continuations_.empty() && prefix_.version == 2 &&
                        first.size == smallest_first_chunk(prefix_, file.widths());
  // Each chunk may add to the list.
  for (std::size_t next = 0; next < continuations_.size();) {
    const Extent chunk = continuations_[next++];
    only_points_on = only_points_on && continuations_.size() == next && next <= most_anchors &&
                     chunk.size >= first.size && is_in_one_sector(chunk);
    if (only_points_on) ++anchors_;
    loader.count(chunk);
    const std::size_t offset = bodies_.size();
    file.read_start(chunk, bodies_);
    only_points_on &= take_messages(offset, 0) == 0;
  }
}

ObjectHeader::ObjectHeader(Transaction& file, Extent slot, bool tracks_attribute_order)
    : ObjectHeader(
          file, slot,
          {.tracks_attribute_order = tracks_attribute_order, .indexes_attribute_order = tracks_attribute_order}) {}

ObjectHeader::ObjectHeader(Transaction& file, Extent slot, const format::HeaderPrefix& like)
    : file_(file), prefix_(like), first_chunk_(slot), changed_(true) {
  prefix_.version = 2;
  prefix_.link_count = 0;
}

std::size_t ObjectHeader::take_messages(std::size_t chunk_offset, std::size_t start) {
  std::size_t count = 0;
  Cursor in = format::decode_header_chunk(Bytes(bodies_).subspan(chunk_offset), start, prefix_, file_.widths());
  while (const std::optional<Message> message = decode_message(in, prefix_)) {
    count += message->type == MessageType::continuation || message->type == MessageType::nil ? 0 : 1;
    if (message->type == MessageType::continuation) {
      continuations_.push_back(format::decode_continuation(cursor(message->body, what)));
    } else if (message->type == MessageType::reference_count) {
      prefix_.link_count = format::decode_reference_count(cursor(message->body, what));
    } else if (!is_known(message->type) && (message->flags & format::MessageFlags::needed_to_read) != 0) {
      fail(Errc::unsupported, "it needs a message of the unknown type {}", static_cast<unsigned>(message->type));
    } else if (message->type != MessageType::nil) {
      messages_.push_back({message->type, message->flags, message->creation_order,
                           static_cast<std::size_t>(message->body.data() - bodies_.data()), message->body.size()});
    }
  }
  return count;
}

std::size_t ObjectHeader::position_of(MessageType type) const noexcept {
  std::size_t position = 0;
  while (position < size() && messages_[position].type != type) ++position;
  return position;
}

Message ObjectHeader::require(MessageType type, const char* name) const {
  const std::size_t position = position_of(type);
  if (position == size()) fail(Errc::corrupt, "damaged {} at {:#x}: it has no {} message", what, address(), name);
  return (*this)[position];
}

bool ObjectHeader::has_unknown_messages() const noexcept {
  return !std::ranges::all_of(messages_, format::is_known, &Stored::type);
}

const char* ObjectHeader::obstacle_to_editing() const noexcept {
  for (const Stored& message : messages_) {
    const bool fits_version_2 = static_cast<unsigned>(message.type) <= 0xff;
    if (!is_known(message.type) && ((message.flags & format::MessageFlags::needed_to_write) != 0 || !fits_version_2)) {
      return "has a message that Pentad does not know, and that a writer must";
    }
  }
  return first_chunk_.size < format::smallest_first_chunk(prefix_, file_.widths()) ? "has no room to grow" : nullptr;
}

void ObjectHeader::require_editable() const {
  if (const char* obstacle = obstacle_to_editing()) {
    fail(Errc::unsupported, "it cannot be changed, because its header {}", obstacle);
  }
}

void ObjectHeader::add(const Message& message) {
  if (message.body.size() > format::largest_message) {
    fail(Errc::out_of_range, "its description takes {} bytes, and the format allows 64 KiB", message.body.size());
  }
  if (dead_bytes_ > std::max<std::size_t>(bodies_.size() / 2, 256)) drop_dead_bodies();
  messages_.push_back({message.type, message.flags, message.creation_order, bodies_.size(), message.body.size()});
  bodies_.append(message.body);
  ++revision_;
  changed_ = true;
}

void ObjectHeader::drop_dead_bodies() {
  const Blob old = std::exchange(bodies_, {});
  for (Stored& message : messages_) {
    bodies_.append(Bytes(old).subspan(std::exchange(message.offset, bodies_.size()), message.size));
  }
  dead_bytes_ = 0;
}

void ObjectHeader::set(const Message& message) {
  const std::size_t position = position_of(message.type);
  if (position < size() && messages_[position].size == message.body.size() &&
      messages_[position].flags == message.flags) {
    if (as_text((*this)[position].body) == as_text(message.body)) return;
    copy_bytes(message.body, bodies_.data() + messages_[position].offset);
    changed_ = true;
    return;
  }
  add(message);
  if (position + 1 == size()) return;
  is_immortal_ |= (messages_[position].flags & format::MessageFlags::shareable) != 0;
  std::swap(messages_[position], messages_.back());
  remove_at(size() - 1);
}

void ObjectHeader::remove_at(std::size_t position) {
  dead_bytes_ += messages_[position].size;
  std::shift_left(messages_.begin() + position, messages_.end(), 1);
  messages_.pop_back();
  ++revision_;
  changed_ = true;
}

void ObjectHeader::remove_all(MessageType type) {
  for (std::size_t position = size(); position-- > 0;) {
    if (messages_[position].type == type) remove_at(position);
  }
}

void ObjectHeader::set_link_count(std::uint32_t count) {
  changed_ |= std::exchange(prefix_.link_count, count) != count;
}

void ObjectHeader::record_times() { prefix_.times.emplace().fill(static_cast<std::uint32_t>(std::time(nullptr))); }

void ObjectHeader::touch() {
  constexpr std::size_t change_time = 2;
  // A new object keeps the times that it was given, which for a copy are those of the original.
  if (!prefix_.times || !file_.space().is_published(address())) return;
  (*prefix_.times)[change_time] = static_cast<std::uint32_t>(std::time(nullptr));
}

void ObjectHeader::for_each_block(BlockVisitor visit) const {
  visit(first_chunk_, what);
  for (const Extent chunk : continuations_) visit(chunk, what);
}

/// In version 2, libhdf5 sees attributes only if an Attribute Info message is there too.
void ObjectHeader::upgrade() {
  prefix_.version = 2;
  if (!find(MessageType::attribute) || find(MessageType::attribute_info)) return;
  Encoder info(file_.widths());
  encode(info, format::CollectionInfo(), format::attribute_collection);
  add({.type = MessageType::attribute_info, .flags = format::MessageFlags::unshareable, .body = info.view()});
}

void ObjectHeader::cut_first_chunk(std::uint64_t size) {
  file_.space().release({address() + size, first_chunk_.size - size});
  first_chunk_.size = size;
}

void ObjectHeader::publish_home(Extent home, Bytes messages) {
  Encoder chunk(file_.widths());
  (home == first_chunk_ ? format::encode_first_chunk : format::encode_continuation_chunk)(chunk, prefix_, messages,
                                                                                          home.size);
  file_.publish(Step::object, home.address, chunk.view());
}

/// Another writer's header may begin so close to a sector's end that even the smallest chunk crosses it, or that no
/// annex fits. That chunk is written once, to point to an anchor: a continuation chunk inside one sector, which is
/// published in its stead. Any times in the prefix then stay as they are. An anchor cannot shrink, so an annex takes a
/// second one.
void ObjectHeader::make_home(std::uint64_t spare) {
  if (prefix_.version == 1) upgrade();
  if (spare > 0) anchors_ = std::min(anchors_, most_anchors - 1);
  for (; continuations_.size() > anchors_; continuations_.pop_back()) file_.space().release(continuations_.back());
  if (anchors_ > 0 && spare == 0) return;

  // A first chunk of the smallest size may pass for one with an anchor, so one with an annex is larger.
  const std::uint64_t smallest = smallest_first_chunk(prefix_, file_.widths());
  const std::uint64_t needed = smallest + spare + (spare > 0 ? 1 : 0);
  if (anchors_ == 0) {
    const std::uint64_t in_sector = std::min(first_chunk_.size, sector_size - address() % sector_size);
    cut_first_chunk(in_sector >= needed ? in_sector : smallest);
    if (in_sector >= needed) {
      first_chunk_.size -= spare;
      return;
    }
  }
  const Extent anchor = file_.space().allocate_header(std::max(Allocator::slot_size, needed));
  Encoder message(file_.widths());
  continue_in({anchor.address, anchor.size - spare}, message);
  publish_home(home(), message.view());
  ++anchors_;
}

Extent ObjectHeader::annex(Extent block) {
  if (block.address == home().end() && is_in_one_sector({home().address, home().size + block.size})) return block;
  changed_ = true;
  make_home(block.size);
  return {home().end(), block.size};
}

void ObjectHeader::continue_in(Extent chunk, Encoder& messages) {
  continuations_.push_back(chunk);
  Encoder body(file_.widths());
  format::encode_continuation(body, chunk);
  encode(messages, {.type = MessageType::continuation, .body = body.view()}, prefix_);
}

void ObjectHeader::write_out() {
  if (!changed_) return;
  make_home(0);
  const Widths widths = file_.widths();
  const std::size_t room =
      home().size - (anchors_ > 0 ? format::continuation_chunk_overhead : first_chunk_overhead(prefix_, home().size));
  Encoder messages(widths);
  // The bytes of the messages that leave room for a continuation after them.
  std::size_t staying = 0;
  for (std::size_t position = 0; position < size(); ++position) {
    Message message = (*this)[position];
    if (!is_known(message.type) && (message.flags & format::MessageFlags::mark_if_unknown) != 0) {
      message.flags |= format::MessageFlags::was_unknown;
    }
    encode(messages, message, prefix_);
    if (messages.size() + prefix_.message_overhead() + widths.offset + widths.length <= room) staying = messages.size();
  }
  Encoder scratch(widths);
  if (const std::uint32_t count = prefix_.link_count + (is_immortal_ ? 1 : 0); count != 1) {
    format::encode_reference_count(scratch, count);
    encode(messages, {MessageType::reference_count, format::MessageFlags::unshareable, 0, scratch.view()}, prefix_);
  }

  if (messages.size() <= room) {
    publish_home(home(), messages.view());
  } else {
    const Bytes rest = messages.view().subspan(staying);
    Extent chunk;
    scratch.clear();
    encode_continuation_chunk(scratch, prefix_, rest, rest.size() + format::continuation_chunk_overhead);
    file_.replace(chunk, scratch.view());
    scratch.clear();
    scratch.bytes(messages.view().first(staying));
    continue_in(chunk, scratch);
    publish_home(home(), scratch.view());
  }
  changed_ = false;
}

void ObjectHeader::publish_link_count(std::uint32_t count) {
  ObjectHeader stored(file_, address());
  stored.set_link_count(count + (is_immortal_ ? 1 : 0));
  stored.write_out();
  first_chunk_ = stored.first_chunk_;
  continuations_ = stored.continuations_;
  anchors_ = stored.anchors_;
  prefix_.link_count = count;
}

}  // namespace pentad
