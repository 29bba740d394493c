#pragma once

#include <cstdint>
#include <optional>

#include "format/object_header.hpp"
#include "transaction/transaction.hpp"

namespace pentad {

using format::Message;
using format::MessageType;

/// An object's messages. Its address is the object's identity, so the first chunk is rewritten in place, inside one
/// sector. Messages that do not fit there go in a continuation chunk, which moves. Not thread-safe, and any change
/// invalidates the messages handed out.
class ObjectHeader {
 public:
  ObjectHeader(Transaction& file, Address address);
  /// Starts an empty header.
  ObjectHeader(Transaction& file, Extent slot, bool tracks_attribute_order);
  /// Starts an empty header with the times and attribute settings of another.
  ObjectHeader(Transaction& file, Extent slot, const format::HeaderPrefix& like);

  Address address() const noexcept { return first_chunk_.address; }
  const format::HeaderPrefix& prefix() const noexcept { return prefix_; }
  bool has_changed() const noexcept { return changed_; }
  /// Differs whenever the messages' positions do.
  std::uint32_t revision() const noexcept { return revision_; }

  std::size_t size() const noexcept { return messages_.size(); }
  Message operator[](std::size_t position) const noexcept {
    const Stored& stored = messages_[position];
    return {stored.type, stored.flags, stored.creation_order, {bodies_.data() + stored.offset, stored.size}};
  }
  std::optional<Message> find(MessageType type) const noexcept {
    const std::size_t position = position_of(type);
    return position < size() ? std::optional((*this)[position]) : std::nullopt;
  }
  /// Throws `Errc::corrupt` if there is none.
  Message require(MessageType type, const char* name) const;
  Cursor cursor(Bytes body, const char* what) const noexcept { return {body, file_.widths(), what}; }

  bool has_unknown_messages() const noexcept;
  /// Throws `Errc::unsupported` if the header cannot be rewritten faithfully.
  void require_editable() const;
  bool is_editable() const noexcept { return obstacle_to_editing() == nullptr; }

  /// The body must not be one of this header's.
  void add(const Message& message);
  /// Replaces the first message of its type, or adds it.
  void set(const Message& message);
  void remove_at(std::size_t position);
  void remove_all(MessageType type);
  void set_link_count(std::uint32_t count);
  /// Makes a new header record when it was made and last changed.
  void record_times();
  /// Notes the time of a change, if the header records times.
  void touch();

  void for_each_block(BlockVisitor visit) const;
  /// Returns room for `block` right behind the chunk that is rewritten in place, and in its sector, so that one write
  /// publishes both. That is `block` itself if it is there already. The caller owns the room, and calls `write_out`
  /// next.
  Extent annex(Extent block);
  void write_out();
  /// Publishes the header as it is stored, without the changes made since, but with another link count.
  void publish_link_count(std::uint32_t count);

 private:
  struct Stored {
    MessageType type;
    std::uint8_t flags;
    std::uint16_t creation_order;
    std::size_t offset;
    std::size_t size;
  };

  std::size_t position_of(MessageType type) const noexcept;
  const char* obstacle_to_editing() const noexcept;
  /// Returns how many say something of the object.
  std::size_t take_messages(std::size_t chunk_offset, std::size_t start);
  void drop_dead_bodies();
  void upgrade();
  /// The chunk that is rewritten in place.
  Extent home() const noexcept { return anchors_ > 0 ? continuations_[anchors_ - 1] : first_chunk_; }
  void cut_first_chunk(std::uint64_t size);
  /// Leaves the header with no chunks after its home, which lies inside a sector with `spare` bytes behind it.
  void make_home(std::uint64_t spare);
  void publish_home(Extent home, Bytes messages);
  void continue_in(Extent chunk, Encoder& messages);

  Transaction& file_;
  format::HeaderPrefix prefix_;
  Extent first_chunk_;
  SmallVector<Extent, 2> continuations_;
  /// How many of those are anchors, which stay where they are.
  std::size_t anchors_ = 0;
  /// All but NIL, continuation and reference count messages.
  SmallVector<Stored, 6> messages_;
  Blob bodies_;
  std::size_t dead_bytes_ = 0;
  std::uint32_t revision_ = 0;
  bool changed_ = false;
  /// The table of shared messages may still point here for a message that was replaced, and libhdf5 would not clear
  /// that entry when it deleted the object. So the header is stored with a link too many.
  bool is_immortal_ = false;
};

}  // namespace pentad
