#include "objects/dense_messages.hpp"

#include "format/attribute_message.hpp"
#include "format/link_message.hpp"

namespace pentad {

using format::DenseIndex;

std::string_view name_in(Bytes body, const format::CollectionKind& kind, Widths widths) {
  const Cursor in(body, widths, kind.what);
  return kind.message == MessageType::link ? format::decode_link(in).name : format::decode_attribute(in).name;
}

std::uint64_t link_order_in(Bytes body, Widths widths) {
  return static_cast<std::uint64_t>(format::decode_link({body, widths, "link"}).creation_order.value_or(0));
}

DenseMessages::DenseMessages(FileState& file, const format::CollectionKind& kind, const format::CollectionInfo& info)
    : file_(file), kind_(kind), opened_(info) {
  if (info.heap != no_address) {
    heap_.emplace(file.transaction, info.heap);
  } else {
    // An ID is a flag byte, an offset and a two-byte length.
    heap_.emplace(file.transaction, kind.heap_id_size, static_cast<unsigned>(8 * (kind.heap_id_size - 3)));
  }
  open_index(by_name_, info.name_tree, DenseIndex::by_name);
}

void DenseMessages::open_index(std::optional<BTree2>& tree, Address address, DenseIndex index) {
  const std::uint8_t type = index == DenseIndex::by_name ? kind_.name_tree_type : kind_.order_tree_type;
  const std::size_t record_size = dense_record_size(kind_, index);
  if (opened_.heap == no_address) {
    tree.emplace(file_.transaction, format::BTree2Header{.type = type, .record_size = record_size});
  } else if (tree.emplace(file_.transaction, address, type).record_size() != record_size) {
    tree.reset();
    fail(Errc::corrupt, "damaged B-tree header at {:#x}: its records are of the wrong size", address);
  }
}

BTree2* DenseMessages::by_order() {
  if (opened_.indexes_order && !by_order_) open_index(by_order_, opened_.order_tree, DenseIndex::by_order);
  return by_order_ ? &*by_order_ : nullptr;
}

NamedMessage DenseMessages::message_of(Bytes record) {
  const format::DenseRecord decoded = decode_dense_record(record, kind_, DenseIndex::by_name);
  if ((decoded.message_flags & format::MessageFlags::shared) == 0) return {heap_->read(decoded.heap_id), decoded.order};
  return {last_shared_ = file_.shared_messages.from_heap(kind_.message, decoded.heap_id), decoded.order};
}

auto DenseMessages::seeking_name(std::string_view name, std::uint32_t hash) {
  return [this, name, hash](Bytes record) {
    const std::uint32_t found = name_hash_in(record, kind_);
    // Hashes come in no order that a branch could predict.
    if (hash != found) [[likely]] {
      return 2 * static_cast<int>(hash > found) - 1;
    }
    return name.compare(name_in(message_of(record).body, kind_, file_.transaction.widths()));
  };
}

auto DenseMessages::seeking_order(std::uint64_t order) const {
  return [this, order](Bytes record) {
    const std::uint64_t found = decode_dense_record(record, kind_, DenseIndex::by_order).order;
    return order < found ? -1 : order > found ? 1 : 0;
  };
}

std::optional<NamedMessage> DenseMessages::find(std::string_view name) {
  const std::optional<Bytes> record = by_name_->find(seeking_name(name, lookup3(as_bytes(name))));
  return record ? std::optional(message_of(*record)) : std::nullopt;
}

void DenseMessages::for_each(FunctionRef<void(NamedMessage)> visit) {
  by_name_->for_each([&](Bytes record) { visit(message_of(record)); });
}

void DenseMessages::for_each_block(BlockVisitor visit) {
  heap_->for_each_block(visit);
  by_name_->for_each_block(visit);
  if (BTree2* tree = by_order()) tree->for_each_block(visit);
}

void DenseMessages::insert(std::string_view name, NamedMessage message) {
  Encoder id(file_.transaction.widths());
  heap_->insert(message.body, id);
  const format::DenseRecord record{.heap_id = id.view(), .name_hash = lookup3(as_bytes(name)), .order = message.order};
  Encoder out(file_.transaction.widths());
  encode(out, record, kind_, DenseIndex::by_name);
  by_name_->put(seeking_name(name, record.name_hash), out.view());
  if (BTree2* tree = by_order()) {
    out.clear();
    encode(out, record, kind_, DenseIndex::by_order);
    tree->put(seeking_order(message.order), out.view());
  }
}

void DenseMessages::remove(std::string_view name) {
  const auto seeking = seeking_name(name, lookup3(as_bytes(name)));
  const Blob stored(by_name_->find(seeking).value());
  format::DenseRecord record = decode_dense_record(stored, kind_, DenseIndex::by_name);
  if (kind_.message == MessageType::link)
    record.order = link_order_in(message_of(stored).body, file_.transaction.widths());
  by_name_->erase(seeking);
  if (BTree2* tree = by_order()) tree->erase(seeking_order(record.order));
  if ((record.message_flags & format::MessageFlags::shared) == 0) heap_->remove(record.heap_id);
}

bool DenseMessages::overwrite_latest(std::string_view name, Bytes body) {
  const Bytes stored = by_name_->find(seeking_name(name, lookup3(as_bytes(name)))).value();
  const format::DenseRecord record = decode_dense_record(stored, kind_, DenseIndex::by_name);
  return (record.message_flags & format::MessageFlags::shared) == 0 && heap_->overwrite_latest(record.heap_id, body);
}

bool DenseMessages::write_out(format::CollectionInfo& info) {
  const bool again = heap_->write_out();
  info.heap = heap_->address();
  info.name_tree = by_name_->write_out();
  if (BTree2* tree = by_order()) info.order_tree = tree->write_out();
  return again;
}

}  // namespace pentad
