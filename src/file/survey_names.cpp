#include "file/survey_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "format/attribute_message.hpp"
#include "objects/attribute.hpp"
#include "objects/named_messages.hpp"
#include "structures/symbol_table.hpp"

namespace pentad {
namespace {

using Kind = Finding::Kind;
using format::CollectionKind;
using format::DenseIndex;

void check_names(Survey& survey, const Survey::Place& place, std::vector<std::string> names,
                 FunctionRef<bool(std::string_view)> can_find) {
  for (const std::string& name : names) {
    if (can_find(name)) continue;
    survey.report(Kind::damage, place, fmt::format("{} is listed and cannot be found by its name", name));
  }
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
    survey.report(Kind::damage, place, fmt::format("the name {} is there twice", *twice));
  }
}

/// The heap and the index by creation order must agree with the index by name, whose messages have `orders`.
void verify_dense_storage(Transaction& file, const format::CollectionInfo& info, const CollectionKind& kind,
                          const std::vector<std::uint64_t>& orders) {
  using Entry = std::pair<std::uint64_t, std::string>;
  std::vector<Entry> by_name;
  std::vector<std::string> in_own_heap;
  BTree2(file, info.name_tree, kind.name_tree_type).for_each([&](Bytes stored) {
    const format::DenseRecord record = decode_dense_record(stored, kind, DenseIndex::by_name);
    by_name.emplace_back(orders.at(by_name.size()), as_text(record.heap_id));
    if ((record.message_flags & format::MessageFlags::shared) == 0) in_own_heap.push_back(by_name.back().second);
  });
  FractalHeap(file, info.heap).verify_space(in_own_heap);
  if (!info.indexes_order) return;

  std::ranges::sort(by_name);
  std::vector<Entry> by_order;
  BTree2(file, info.order_tree, kind.order_tree_type).for_each([&](Bytes stored) {
    const format::DenseRecord record = decode_dense_record(stored, kind, DenseIndex::by_order);
    by_order.emplace_back(record.order, as_text(record.heap_id));
  });
  if (by_name != by_order) fail(Errc::corrupt, "its indexes by name and by creation order disagree");
  if (!by_order.empty() && by_order.back().first >= info.next_order) {
    fail(Errc::corrupt, "the next place in the order of creation, {}, is not the last", info.next_order);
  }
}

void survey_messages(Survey& survey, Survey::ObjectId object, ObjectHeader& header, const CollectionKind& kind,
                     FunctionRef<void(NamedMessage)> visit) {
  Transaction& file = survey.file().transaction;
  const std::string structure = fmt::format("{}s", kind.what);
  Survey::Place place{object, structure, header.address()};
  survey.attempt(place, [&] {
    const std::optional<Message> info_message = header.find(kind.info_message);
    const format::CollectionInfo info = info_message
                                            ? decode_collection_info(header.cursor(info_message->body, kind.what), kind)
                                            : format::CollectionInfo();
    const bool is_dense = info.heap != no_address;
    if (is_dense && header.find(kind.message)) {
      survey.report(Kind::unverified, place, "those in the header are hidden by those in a heap");
    }
    if (is_dense) place.address = info.heap;

    NamedMessages messages(survey.file(), header, kind, 0);
    std::vector<std::string> names;
    std::vector<std::uint64_t> orders;
    messages.for_each([&](NamedMessage message) {
      orders.push_back(message.order);
      survey.spend(message.body.size());
      survey.attempt(place, [&] {
        names.emplace_back(name_in(message.body, kind, file.widths()));
        if (kind.message == MessageType::link) orders.back() = link_order_in(message.body, file.widths());
        visit(message);
      });
    });
    // One message that cannot be decoded would fail every search.
    if (names.size() == orders.size()) {
      check_names(survey, place, std::move(names),
                  [&](std::string_view name) { return messages.find(name).has_value(); });
    }
    messages.for_each_block(survey.claims_of(object));
    if (is_dense) verify_dense_storage(file, info, kind, orders);
  });
}

}  // namespace

void survey_links(Survey& survey, Survey::ObjectId group, ObjectHeader& header) {
  const auto follow = [&](const format::LinkView& link) {
    if (link.kind == Link::Kind::hard) survey.follow_link(group, link.name, link.address);
    if (link.kind != Link::Kind::user_defined) return;
    survey.report(Kind::unverified, {group, "links", header.address()},
                  fmt::format("{} is of a kind that some program defined for itself", link.name));
  };
  if (header.find(MessageType::link_info) || header.find(MessageType::link)) {
    survey_messages(survey, group, header, format::link_collection,
                    [&](NamedMessage message) { follow(format::decode_link(header.cursor(message.body, "link"))); });
  }

  const std::optional<Message> message = header.find(MessageType::symbol_table);
  if (!message) return;
  const format::SymbolTableMessage stored =
      format::decode_symbol_table_message(header.cursor(message->body, "symbol table message"));
  const Survey::Place place{group, "symbol table", stored.tree};
  survey.attempt(place, [&] {
    SymbolTable table(survey.file().transaction, stored);
    std::vector<std::string> names;
    table.for_each([&](const format::LinkView& link) {
      survey.spend(link.name.size() + link.path.size());
      names.emplace_back(link.name);
      follow(link);
    });
    check_names(survey, place, std::move(names), [&](std::string_view name) { return table.find(name).has_value(); });
    table.for_each_block(survey.claims_of(group));
    table.verify();
    if (!table.is_tidy()) survey.report_untidy(place);
  });
}

void survey_attributes(Survey& survey, PointerSurvey& pointers, Survey::ObjectId object, ObjectHeader& header) {
  if (!header.find(MessageType::attribute_info) && !header.find(MessageType::attribute)) return;
  survey_messages(survey, object, header, format::attribute_collection, [&](NamedMessage message) {
    const format::AttributeMessage parts = format::decode_attribute(header.cursor(message.body, "attribute"));
    if (parts.type_is_shared) survey.follow_shared_message(object, parts.type);
    if (parts.space_is_shared) survey.follow_shared_message(object, parts.space);
    const StoredAttribute attribute(survey.file(), message);
    with_context([&] { return "attribute " + attribute.name; },
                 [&] { pointers.follow(object, attribute.element.type, attribute.data); });
  });
}

}  // namespace pentad
