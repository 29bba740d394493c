#include "objects/named_messages.hpp"

#include <algorithm>

namespace pentad {
namespace {

/// A header with more messages than this is worth an index.
constexpr std::size_t most_searched_in_turn = 24;

}  // namespace

NamedMessages::NamedMessages(FileState& file, ObjectHeader& header, const format::CollectionKind& kind,
                             std::size_t most_compact)
    : file_(file), header_(header), kind_(kind), most_compact_(most_compact) {
  if (const std::optional<Message> info = header.find(kind.info_message)) {
    info_ = decode_collection_info(header.cursor(info->body, kind.what), kind);
  } else if (kind.message == MessageType::attribute) {
    info_.tracks_order = header.prefix().tracks_attribute_order;
    info_.indexes_order = header.prefix().indexes_attribute_order;
  }
}

DenseMessages* NamedMessages::dense() {
  if (!dense_ && info_.heap != no_address) dense_ = std::make_unique<DenseMessages>(file_, kind_, info_);
  return dense_.get();
}

NamedMessage NamedMessages::message_at(std::size_t position) {
  const Message message = header_[position];
  return {file_.shared_messages.body_of(message, last_shared_), message.creation_order};
}

std::string_view NamedMessages::name_at(std::size_t position) {
  return name_in(message_at(position).body, kind_, file_.transaction.widths());
}

void NamedMessages::index_names() {
  by_hash_.clear();
  for (std::size_t position = 0; position < header_.size(); ++position) {
    if (header_[position].type == kind_.message) by_hash_.emplace_back(lookup3(as_bytes(name_at(position))), position);
  }
  std::ranges::sort(by_hash_);
  indexed_revision_ = header_.revision();
}

std::optional<std::size_t> NamedMessages::position_of(std::string_view name) {
  if (header_.size() <= most_searched_in_turn) {
    for (std::size_t position = 0; position < header_.size(); ++position) {
      if (header_[position].type == kind_.message && name_at(position) == name) return position;
    }
    return std::nullopt;
  }
  if (indexed_revision_ != header_.revision()) index_names();
  const std::uint32_t hash = lookup3(as_bytes(name));
  for (auto next = std::ranges::lower_bound(by_hash_, std::pair(hash, std::size_t{0}));
       next != by_hash_.end() && next->first == hash; ++next) {
    if (name_at(next->second) == name) return next->second;
  }
  return std::nullopt;
}

std::uint64_t NamedMessages::size() {
  if (const DenseMessages* storage = dense()) return storage->size();
  std::uint64_t count = 0;
  for (std::size_t position = 0; position < header_.size(); ++position) {
    count += header_[position].type == kind_.message ? 1 : 0;
  }
  return count;
}

std::optional<NamedMessage> NamedMessages::find(std::string_view name) {
  if (DenseMessages* storage = dense()) return storage->find(name);
  const std::optional<std::size_t> position = position_of(name);
  return position ? std::optional(message_at(*position)) : std::nullopt;
}

void NamedMessages::for_each(FunctionRef<void(NamedMessage)> visit) {
  if (DenseMessages* storage = dense()) return storage->for_each(visit);
  for (std::size_t position = 0; position < header_.size(); ++position) {
    if (header_[position].type == kind_.message) visit(message_at(position));
  }
}

void NamedMessages::for_each_block(BlockVisitor visit) {
  if (DenseMessages* storage = dense()) storage->for_each_block(visit);
}

std::uint64_t NamedMessages::take_order() {
  if (!tracks_order()) return 0;
  if (kind_.order_width == 2 && info_.next_order == 0xffff) {
    fail(Errc::out_of_range, "the format cannot record the order of more than 65535 {}s", kind_.what);
  }
  changed_ = true;
  return info_.next_order++;
}

void NamedMessages::release_dense() {
  std::vector<Extent> blocks;
  for_each_block([&](Extent block, const char*) { blocks.push_back(block); });
  for (const Extent block : blocks) file_.transaction.space().release(block);
  dense_.reset();
  info_.heap = info_.name_tree = info_.order_tree = no_address;
}

/// Moves all messages to new dense storage.
void NamedMessages::rebuild() {
  auto fresh = std::make_unique<DenseMessages>(
      file_, kind_, format::CollectionInfo{.tracks_order = info_.tracks_order, .indexes_order = info_.indexes_order});
  for_each([&](NamedMessage message) {
    if (kind_.message == MessageType::link) message.order = link_order_in(message.body, file_.transaction.widths());
    fresh->insert(name_in(message.body, kind_, file_.transaction.widths()), message);
  });
  release_dense();
  header_.remove_all(kind_.message);
  dense_ = std::move(fresh);
}

void NamedMessages::insert(std::string_view name, NamedMessage message, bool stays_compact) {
  changed_ = true;
  if (dense() != nullptr
          ? dense_->needs_rebuild()
          : (!stays_compact && size() >= most_compact_) || message.body.size() > format::largest_message) {
    rebuild();
  }
  if (dense_) return dense_->insert(name, message);
  if (!header_.find(kind_.info_message)) store_info();
  const auto order = static_cast<std::uint16_t>(kind_.message == MessageType::attribute ? message.order : 0);
  header_.add({.type = kind_.message, .creation_order = order, .body = message.body});
}

void NamedMessages::remove(std::string_view name) {
  changed_ = true;
  if (dense() != nullptr ? dense_->needs_rebuild() : size() > std::max(most_compact_, most_searched_in_turn)) rebuild();
  if (!dense_) return header_.remove_at(position_of(name).value());
  dense_->remove(name);
  if (dense_->size() == 0) release_dense();
}

void NamedMessages::replace(std::string_view name, NamedMessage message) {
  if (dense() != nullptr && dense_->overwrite_latest(name, message.body)) return;
  remove(name);
  insert(name, message);
}

void NamedMessages::store_info() {
  Encoder out(file_.transaction.widths());
  encode(out, info_, kind_);
  header_.set({.type = kind_.info_message, .body = out.view()});
}

bool NamedMessages::write_out() {
  if (!changed_) return false;
  changed_ = dense_ && dense_->write_out(info_);
  store_info();
  return changed_;
}

}  // namespace pentad
