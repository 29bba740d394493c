#include "objects/stored_group.hpp"

#include <algorithm>

namespace pentad {
namespace {

std::size_t most_compact_links(const ObjectHeader& header) {
  const std::optional<Message> info = header.find(MessageType::group_info);
  return (info ? format::decode_group_info(header.cursor(info->body, "group info")) : format::PhaseChange{})
      .most_compact;
}

void describe_as_group(ObjectHeader& header, Widths widths, bool tracks_order) {
  Encoder out(widths);
  encode(out, format::CollectionInfo{.tracks_order = tracks_order, .indexes_order = tracks_order},
         format::link_collection);
  header.set({.type = MessageType::link_info, .body = out.view()});
  out.clear();
  format::encode_group_info(out);
  header.set({.type = MessageType::group_info, .flags = format::MessageFlags::constant, .body = out.view()});
}

}  // namespace

Link to_link(const LinkView& view) {
  return {.name = std::string(view.name),
          .kind = view.kind,
          .address = view.kind == Link::Kind::hard ? view.address : 0,
          .path = std::string(view.path),
          .file = std::string(view.file),
          .creation_order = view.creation_order};
}

LinkView view_of(const Link& link) {
  return {link.name, link.kind, link.address, link.path, link.file, link.creation_order};
}

StoredGroup::StoredGroup(FileState& file, ObjectHeader&& loaded)
    : StoredObject(file, std::move(loaded), ObjectKind::group),
      links_(file, header(), format::link_collection, most_compact_links(header())) {
  if (header().find(MessageType::link_info)) return;
  const Message table = header().require(MessageType::symbol_table, "symbol table");
  symbols_message_ = format::decode_symbol_table_message(header().cursor(table.body, "symbol table message"));
}

ObjectHeader StoredGroup::new_header(FileState& file, Extent slot, const GroupOptions& options) {
  ObjectHeader header(file.transaction, slot, options.track_order);
  describe_as_group(header, file.transaction.widths(), options.track_order);
  return header;
}

SymbolTable* StoredGroup::symbol_table() {
  if (symbols_message_ && !symbols_) symbols_ = std::make_unique<SymbolTable>(file().transaction, *symbols_message_);
  return symbols_.get();
}

bool StoredGroup::find_locked(std::string_view name, FunctionRef<void(const LinkView&)> found) {
  if (SymbolTable* table = symbol_table()) {
    const std::optional<LinkView> link = table->find(name);
    if (link) found(*link);
    return link.has_value();
  }
  const std::optional<NamedMessage> message = links_.find(name);
  if (message) found(format::decode_link(header().cursor(message->body, "link")));
  return message.has_value();
}

bool StoredGroup::find(std::string_view name, FunctionRef<void(const LinkView&)> found) {
  const std::lock_guard lock(mutex());
  return find_locked(name, found);
}

std::vector<Link> StoredGroup::links(Order order) {
  const std::lock_guard lock(mutex());
  return list_links(order);
}

std::shared_ptr<const std::vector<Link>> StoredGroup::listing(Order order) {
  const std::lock_guard lock(mutex());
  if (!listing_ || listing_order_ != order) {
    listing_ = std::make_shared<const std::vector<Link>>(list_links(order));
    listing_order_ = order;
  }
  return listing_;
}

std::vector<Link> StoredGroup::list_links(Order order) {
  std::vector<Link> all;
  if (SymbolTable* table = symbol_table()) {
    table->for_each([&](const LinkView& link) { all.push_back(to_link(link)); });
    return all;
  }
  links_.for_each([&](NamedMessage message) {
    all.push_back(to_link(format::decode_link(header().cursor(message.body, "link"))));
  });
  if (order == Order::natural && links_.tracks_order()) {
    std::ranges::stable_sort(all, {}, &Link::creation_order);
  } else {
    std::ranges::sort(all, {}, &Link::name);
  }
  return all;
}

std::uint64_t StoredGroup::size() {
  const std::lock_guard lock(mutex());
  SymbolTable* table = symbol_table();
  return table != nullptr ? table->size() : links_.size();
}

bool StoredGroup::tracks_order() {
  const std::lock_guard lock(mutex());
  return links_.tracks_order();
}

void StoredGroup::convert_symbol_table() {
  SymbolTable* table = symbol_table();
  if (table == nullptr) return;
  // Reading it all first keeps a damaged table from being half converted.
  std::vector<LinkView> links;
  std::vector<Extent> blocks;
  table->for_each([&](const LinkView& link) { links.push_back(link); });
  table->for_each_block([&](Extent block, const char*) { blocks.push_back(block); });
  file().transaction.or_fail([&] {
    header().remove_all(MessageType::symbol_table);
    describe_as_group(header(), file().transaction.widths(), false);
    for (const LinkView& link : links) store(link);
    for (const Extent block : blocks) file().transaction.space().release(block);
  });
  symbols_.reset();
  symbols_message_.reset();
}

void StoredGroup::store(LinkView link) {
  listing_.reset();
  if (!link.creation_order && links_.tracks_order()) link.creation_order = links_.take_order();
  Encoder body(file().transaction.widths());
  encode(body, link);
  file().transaction.or_fail(
      [&] { links_.insert(link.name, {body.view(), static_cast<std::uint64_t>(link.creation_order.value_or(0))}); });
}

bool StoredGroup::may_be_published(const LinkView& link) {
  return file().transaction.space().is_published(link.kind == Link::Kind::hard ? link.address : address());
}

void StoredGroup::insert(const LinkView& link) {
  const std::lock_guard lock(mutex());
  note_change();
  if (find_locked(link.name, [](const LinkView&) {})) fail(Errc::already_exists, "the name is already taken");
  convert_symbol_table();
  LinkView fresh = link;
  fresh.creation_order.reset();
  store(fresh);
  if (may_be_published(link)) arrivals_.emplace(link.name);
}

void StoredGroup::remove(const Link& link, bool has_moved) {
  const std::lock_guard lock(mutex());
  note_change();
  convert_symbol_table();
  listing_.reset();
  file().transaction.or_fail([&] { links_.remove(link.name); });
  const bool was_published = may_be_published(view_of(link)) && arrivals_.erase(link.name) == 0;
  // Any hard link may be the only way to an object that has a new name.
  if (was_published && (has_moved || link.kind == Link::Kind::hard)) departures_.push_back(link);
}

void StoredGroup::rename(const Link& link, std::string_view new_name) {
  const std::lock_guard lock(mutex());
  note_change();
  if (find_locked(new_name, [](const LinkView&) {})) fail(Errc::already_exists, "the new name is already taken");
  convert_symbol_table();
  LinkView renamed = view_of(link);
  renamed.name = new_name;
  Encoder trial(file().transaction.widths());
  encode(trial, renamed);
  file().transaction.or_fail([&] {
    links_.remove(link.name);
    store(renamed);
  });
  if (arrivals_.erase(link.name) > 0) arrivals_.emplace(new_name);
}

bool StoredGroup::has_departures() {
  const std::lock_guard lock(mutex());
  return !departures_.empty();
}

void StoredGroup::write_out_with_departures() {
  keeps_departures_ = true;
  write_out(false);
}

void StoredGroup::forget_departures() {
  const std::lock_guard lock(mutex());
  departures_.clear();
  arrivals_.clear();
}

bool StoredGroup::write_contents() {
  // The lock is held throughout, so readers never see these links.
  const std::span<Link> kept = std::exchange(keeps_departures_, false) ? departures_ : std::span<Link>();
  for (Link& link : kept) {
    while (links_.find(link.name)) link.name += '~';
    store(view_of(link));
  }
  const bool again = links_.write_out();
  header().write_out();
  for (const Link& link : kept) links_.remove(link.name);
  return again || !kept.empty();
}

void StoredGroup::for_each_block(BlockVisitor visit) {
  StoredObject::for_each_block(visit);
  const std::lock_guard lock(mutex());
  if (SymbolTable* table = symbol_table()) table->for_each_block(visit);
  links_.for_each_block(visit);
}

}  // namespace pentad
