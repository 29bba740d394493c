#include "objects/header_details.hpp"

#include "format/time_message.hpp"

namespace pentad {
namespace {

constexpr std::size_t change_time = 2;

}  // namespace

std::string comment_of(StoredObject& object) {
  std::string comment;
  const ObjectHeader header = object.header_snapshot();
  if (const std::optional<Message> message = header.find(MessageType::comment)) comment = as_text(message->body);
  return comment.substr(0, comment.find('\0'));
}

void set_comment(StoredObject& object, std::string_view comment) {
  if (comment.size() >= format::largest_message) fail(Errc::out_of_range, "the comment is too long for the format");
  const std::string terminated = std::string(comment) + '\0';
  object.edit_header([&](ObjectHeader& header) {
    header.remove_all(MessageType::comment);
    if (!comment.empty()) header.add({.type = MessageType::comment, .body = as_bytes(terminated)});
  });
}

HeaderSummary summarize_header(StoredObject& object) {
  const ObjectHeader header = object.header_snapshot();
  HeaderSummary summary{.prefix = header.prefix(), .messages = header.size()};
  if (header.prefix().times) {
    summary.times = *header.prefix().times;
  } else if (const std::optional<Message> time = header.find(MessageType::modification_time)) {
    summary.times[change_time] = format::decode_modification_time(header.cursor(time->body, "modification time"));
  } else if (const std::optional<Message> old = header.find(MessageType::old_modification_time)) {
    summary.times[change_time] = format::decode_old_modification_time(header.cursor(old->body, "modification time"));
  }
  header.for_each_block([&](Extent chunk, const char*) {
    ++summary.chunks;
    summary.size += chunk.size;
  });
  for (std::size_t position = 0; position < header.size(); ++position) {
    const Message message = header[position];
    summary.message_bytes += message.body.size();
    if (!is_known(message.type)) continue;
    const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(message.type);
    summary.types_present |= bit;
    if ((message.flags & format::MessageFlags::shared) != 0) summary.types_shared |= bit;
  }
  return summary;
}

FillRecord fill_record_of(StoredObject& dataset) {
  FillRecord record;
  const ObjectHeader header = dataset.header_snapshot();
  Buffer room;
  const auto body_of = [&](const Message& message) {
    return header.cursor(dataset.file().shared_messages.body_of(message, room), "fill value");
  };
  if (const std::optional<Message> message = header.find(MessageType::fill_value)) {
    const Cursor in = body_of(*message);
    record = {Buffer::copy_of(format::decode_fill_value(in)), format::decode_fill_settings(in)};
  } else if (const std::optional<Message> old = header.find(MessageType::old_fill_value)) {
    record.value = Buffer::copy_of(format::decode_old_fill_value(body_of(*old)));
  }
  return record;
}

void record_fill_settings(ObjectHeader& header, Widths widths, format::FillSettings settings) {
  const Message message = header.require(MessageType::fill_value, "fill value");
  const Cursor in = header.cursor(message.body, "fill value");
  settings.allocation = format::decode_fill_settings(in).allocation;
  Encoder out(widths);
  format::encode_fill_value(out, format::decode_fill_value(in), settings);
  header.set({.type = MessageType::fill_value, .flags = message.flags, .body = out.view()});
}

}  // namespace pentad
