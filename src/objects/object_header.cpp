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
  take_messages(0, first.start);
  // Each chunk may add to the list.
  for (std::size_t next = 0; next < continuations_.size();) {
    const Extent chunk = continuations_[next++];
    loader.count(chunk);
    const std::size_t offset = bodies_.size();
    file.read_start(chunk, bodies_);
    take_messages(offset, 0);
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

void ObjectHeader::take_messages(std::size_t chunk_offset, std::size_t start) {
  Cursor in = format::decode_header_chunk(Bytes(bodies_).subspan(chunk_offset), start, prefix_, file_.widths());
  while (const std::optional<Message> message = decode_message(in, prefix_)) {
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

/// Another writer's header may begin so close to a sector's end that even the smallest chunk crosses it. That chunk is
/// written once, to point to an anchor: a continuation chunk inside one sector, which is published in its stead.
/// Any times in the prefix then stay as they are.
bool ObjectHeader::is_anchored() const {
  return !is_in_one_sector(first_chunk_) && first_chunk_.size == smallest_first_chunk(prefix_, file_.widths()) &&
         !continuations_.empty() && continuations_[0].size >= first_chunk_.size && is_in_one_sector(continuations_[0]);
}

void ObjectHeader::fit_in_sector() {
  const std::uint64_t size = std::max(std::min(first_chunk_.size, sector_size - address() % sector_size),
                                      smallest_first_chunk(prefix_, file_.widths()));
  file_.space().release({address() + size, first_chunk_.size - size});
  first_chunk_.size = size;
  if (is_in_one_sector(first_chunk_)) return;
  Encoder message(file_.widths());
  continue_in(file_.space().allocate_header(Allocator::slot_size), message);
  Encoder chunk(file_.widths());
  encode_first_chunk(chunk, prefix_, message.view(), size);
  file_.publish(Step::object, address(), chunk.view());
}

void ObjectHeader::continue_in(Extent chunk, Encoder& messages) {
  continuations_.push_back(chunk);
  Encoder body(file_.widths());
  format::encode_continuation(body, chunk);
  encode(messages, {.type = MessageType::continuation, .body = body.view()}, prefix_);
}

void ObjectHeader::write_out() {
  if (!changed_) return;
  if (prefix_.version == 1) upgrade();
  Encoder messages(file_.widths());
  for (std::size_t position = 0; position < size(); ++position) {
    Message message = (*this)[position];
    if (!is_known(message.type) && (message.flags & format::MessageFlags::mark_if_unknown) != 0) {
      message.flags |= format::MessageFlags::was_unknown;
    }
    encode(messages, message, prefix_);
  }
  Encoder scratch(file_.widths());
  if (const std::uint32_t count = prefix_.link_count + (is_immortal_ ? 1 : 0); count != 1) {
    format::encode_reference_count(scratch, count);
    encode(messages, {MessageType::reference_count, format::MessageFlags::unshareable, 0, scratch.view()}, prefix_);
  }

  const bool was_anchored = is_anchored();
  while (continuations_.size() > (was_anchored ? 1 : 0)) {
    file_.space().release(continuations_.back());
    continuations_.pop_back();
  }
  if (!was_anchored) fit_in_sector();
  const bool has_anchor = is_anchored();
  const Extent home = has_anchor ? continuations_[0] : first_chunk_;
  const std::size_t overhead =
      has_anchor ? format::continuation_chunk_overhead : first_chunk_overhead(prefix_, home.size);
  if (messages.size() > home.size - overhead) {
    Extent chunk;
    scratch.clear();
    encode_continuation_chunk(scratch, prefix_, messages.view(), messages.size() + format::continuation_chunk_overhead);
    file_.replace(chunk, scratch.view());
    messages.clear();
    continue_in(chunk, messages);
  }
  scratch.clear();
  (has_anchor ? format::encode_continuation_chunk : format::encode_first_chunk)(scratch, prefix_, messages.view(),
                                                                                home.size);
  file_.publish(Step::object, home.address, scratch.view());
  changed_ = false;
}

void ObjectHeader::publish_link_count(std::uint32_t count) {
  ObjectHeader stored(file_, address());
  stored.set_link_count(count + (is_immortal_ ? 1 : 0));
  stored.write_out();
  first_chunk_ = stored.first_chunk_;
  continuations_ = stored.continuations_;
  prefix_.link_count = count;
}

}  // namespace pentad
