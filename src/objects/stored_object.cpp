#include "objects/stored_object.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <unordered_set>
#include <utility>

namespace pentad {

ObjectHeader new_named_type_header(FileState& file, const ElementType& element) {
  Encoder body(file.transaction.widths());
  const std::uint8_t flags = element.encode_to(body) | format::MessageFlags::unshareable;
  ObjectHeader header(file.transaction, file.transaction.space().allocate_slot(), false);
  header.add({.type = MessageType::datatype, .flags = flags, .body = body.view()});
  return header;
}

ObjectKind kind_of(const ObjectHeader& header) {
  if (header.find(MessageType::layout)) return ObjectKind::dataset;
  if (header.find(MessageType::link_info) || header.find(MessageType::symbol_table)) return ObjectKind::group;
  if (header.find(MessageType::datatype) && !header.find(MessageType::dataspace)) return ObjectKind::datatype;
  fail(Errc::corrupt, "damaged object header at {:#x}: it describes no group, dataset or datatype", header.address());
}

/// An attribute that is ahead of its message.
struct StoredObject::GrowingList {
  format::Dataspace space() const {
    const Shape shape{elements.size() / element.type.size()};
    return {shape, shape};
  }

  std::string name;
  ElementType element;
  std::string elements;
  std::unordered_set<std::string> distinct;
};

StoredObject::~StoredObject() = default;

StoredObject::StoredObject(FileState& file, ObjectHeader&& header, ObjectKind kind)
    : file_(file),
      kind_(kind),
      address_(header.address()),
      header_(std::move(header)),
      links_(header_.prefix().link_count) {
  if (kind == ObjectKind::group) return;
  const Message type = header_.require(MessageType::datatype, "datatype");
  element_ = {file.shared_messages.datatype(type), file.shared_messages.named_type_of(type)};
  if (kind == ObjectKind::datatype) file.shared_messages.remember(address_, element_.type);
}

bool StoredObject::has_unknown_messages() {
  const std::lock_guard lock(mutex_);
  return header_.has_unknown_messages();
}

ObjectHeader StoredObject::header_snapshot() {
  const std::lock_guard lock(mutex_);
  return header_;
}

void StoredObject::edit_header(FunctionRef<void(ObjectHeader&)> edit) {
  const std::lock_guard lock(mutex_);
  note_change();
  edit(header_);
}

NamedMessages& StoredObject::attribute_messages() {
  if (!attributes_) {
    attributes_ = std::make_unique<NamedMessages>(file_, header_, format::attribute_collection,
                                                  header_.prefix().attribute_phases.most_compact);
  }
  return *attributes_;
}

void StoredObject::store_growing_list() {
  if (const std::unique_ptr<GrowingList> list = std::move(growing_)) {
    store_attribute(list->name, list->element, list->space(), as_bytes(list->elements));
  }
}

std::shared_ptr<const StoredAttribute> StoredObject::load_attribute(NamedMessage message) const {
  auto attribute = std::make_shared<StoredAttribute>(file_, message);
  if (growing_ && growing_->name == attribute->name) {
    attribute->space = growing_->space();
    attribute->data = Buffer::copy_of(as_bytes(growing_->elements));
  }
  return attribute;
}

std::shared_ptr<const StoredAttribute> StoredObject::find_attribute(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const std::optional<NamedMessage> message = attribute_messages().find(name);
  return message ? load_attribute(*message) : nullptr;
}

bool StoredObject::has_attribute(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return attribute_messages().find(name).has_value();
}

AttributeListing StoredObject::list_attributes(bool by_creation, FunctionRef<bool(Bytes body)> wanted) {
  AttributeListing all;
  attribute_messages().for_each([&](NamedMessage message) {
    if (wanted(message.body)) all.push_back(load_attribute(message));
  });
  if (by_creation) {
    std::ranges::stable_sort(all, {}, &StoredAttribute::order);
  } else {
    std::ranges::sort(all, {}, &StoredAttribute::name);
  }
  return all;
}

AttributeListing StoredObject::attributes(Order order) {
  const std::lock_guard lock(mutex_);
  return list_attributes(order == Order::natural && attribute_messages().tracks_order(), [](Bytes) { return true; });
}

std::shared_ptr<const AttributeListing> StoredObject::attribute_listing(Order order) {
  const std::lock_guard lock(mutex_);
  if (!attribute_listing_ || attribute_listing_order_ != order) {
    attribute_listing_ =
        std::make_shared<const AttributeListing>(list_attributes(order == Order::natural, [](Bytes) { return true; }));
    attribute_listing_order_ = order;
  }
  return attribute_listing_;
}

AttributeListing StoredObject::attributes_as_stored(FunctionRef<bool(std::string_view name)> wanted) {
  const std::lock_guard lock(mutex_);
  return list_attributes(true, [&](Bytes body) {
    return wanted(name_in(body, format::attribute_collection, file_.transaction.widths()));
  });
}

std::uint64_t StoredObject::attribute_count() {
  const std::lock_guard lock(mutex_);
  return attribute_messages().size();
}

bool StoredObject::tracks_attribute_order() {
  const std::lock_guard lock(mutex_);
  return attribute_messages().tracks_order();
}

void StoredObject::set_attribute(std::string_view name, const ElementType& element, const format::Dataspace& space,
                                 Bytes data) {
  const std::lock_guard lock(mutex_);
  note_change();
  store_growing_list();
  store_attribute(name, element, space, data);
}

bool StoredObject::has_dense_attributes() {
  const std::lock_guard lock(mutex_);
  return attribute_messages().is_dense();
}

void StoredObject::add_compact_attribute(std::string_view name, const ElementType& element,
                                         const format::Dataspace& space, Bytes data) {
  Encoder body(file_.transaction.widths());
  encode_attribute(body, name, element, space, data);
  const std::lock_guard lock(mutex_);
  note_change();
  NamedMessages& messages = attribute_messages();
  const std::uint64_t order = messages.take_order();
  file_.transaction.or_fail([&] { messages.insert(name, {body.view(), order}, true); });
}

bool StoredObject::add_to_list(std::string_view name, FunctionRef<Buffer(const Datatype&)> make) {
  const std::lock_guard lock(mutex_);
  note_change();
  if (!growing_ || growing_->name != name) {
    store_growing_list();
    const std::optional<NamedMessage> message = attribute_messages().find(name);
    if (!message) return false;
    const StoredAttribute old(file_, *message);
    if (old.space.shape.rank() != 1 || old.data.empty()) return false;
    growing_ = std::make_unique<GrowingList>(GrowingList{old.name, old.element, std::string(as_text(old.data))});
    for (std::size_t start = 0; start < old.data.size(); start += old.element.type.size()) {
      growing_->distinct.insert(growing_->elements.substr(start, old.element.type.size()));
    }
  }
  const Buffer element = make(growing_->element.type);
  if (growing_->distinct.emplace(as_text(element)).second) growing_->elements += as_text(element);
  return true;
}

void StoredObject::store_attribute(std::string_view name, const ElementType& element, const format::Dataspace& space,
                                   Bytes data) {
  Encoder body(file_.transaction.widths());
  encode_attribute(body, name, element, space, data);
  NamedMessages& messages = attribute_messages();
  const std::optional<NamedMessage> old = messages.find(name);
  const std::uint64_t order = old ? old->order : messages.take_order();
  file_.transaction.or_fail(
      [&] { old ? messages.replace(name, {body.view(), order}) : messages.insert(name, {body.view(), order}); });
}

NamedMessage StoredObject::require_attribute(std::string_view name) {
  const std::optional<NamedMessage> message = attribute_messages().find(name);
  if (!message) fail(Errc::not_found, "no attribute named {}", name);
  return *message;
}

void StoredObject::rename_attribute(std::string_view name, std::string_view new_name) {
  const std::lock_guard lock(mutex_);
  note_change();
  store_growing_list();
  const StoredAttribute old(file_, require_attribute(name));
  if (name == new_name) return;
  if (attributes_->find(new_name)) fail(Errc::already_exists, "an attribute named {} already exists", new_name);
  Encoder body(file_.transaction.widths());
  encode_attribute(body, new_name, old.element, old.space, old.data);
  file_.transaction.or_fail([&] {
    attributes_->remove(name);
    attributes_->insert(new_name, {body.view(), old.order});
  });
}

void StoredObject::remove_attribute(std::string_view name) {
  const std::lock_guard lock(mutex_);
  note_change();
  store_growing_list();
  require_attribute(name);
  file_.transaction.or_fail([&] { attributes_->remove(name); });
}

void StoredObject::begin_change() {
  if (has_changed()) return;
  const std::lock_guard lock(mutex_);
  note_change();
}

void StoredObject::note_change() {
  attribute_listing_.reset();
  if (has_changed()) return;
  header_.require_editable();
  header_.touch();
  file_.changed.add(*this);
}

std::uint32_t StoredObject::link_count() {
  const std::lock_guard lock(mutex_);
  return links_;
}

void StoredObject::add_link() {
  const std::lock_guard lock(mutex_);
  note_change();
  if (links_ + links_gained_ >= std::numeric_limits<std::int32_t>::max()) {
    fail(Errc::out_of_range, "the object has as many links as the format can count");
  }
  ++links_;
  ++links_gained_;
}

std::uint32_t StoredObject::drop_link() {
  const std::lock_guard lock(mutex_);
  links_ -= std::min(links_, 1U);
  // If the header cannot be rewritten, its count stays too high, which is harmless.
  if (header_.is_editable()) note_change();
  return links_;
}

bool StoredObject::raise_link_count() {
  const std::lock_guard lock(mutex_);
  const std::uint32_t gained = std::exchange(links_gained_, 0);
  if (gained == 0 || !file_.transaction.space().is_published(address_)) return false;
  header_.publish_link_count(header_.prefix().link_count + gained);
  return true;
}

void StoredObject::write_out(bool once_unlinked) {
  file_.transaction.or_fail([&] {
    const std::lock_guard lock(mutex_);
    const bool is_exact = once_unlinked || !file_.transaction.space().is_published(address_);
    if (is_exact) {
      header_.set_link_count(links_);
      links_gained_ = 0;
    }
    store_growing_list();
    const bool attributes_again = attributes_ && attributes_->write_out();
    const bool contents_again = write_contents();
    if (!attributes_again && !contents_again && header_.prefix().link_count == links_) file_.changed.remove(*this);
  });
}

void StoredObject::for_each_block(BlockVisitor visit) {
  const std::lock_guard lock(mutex_);
  header_.for_each_block(visit);
  attribute_messages().for_each_block(visit);
}

}  // namespace pentad
