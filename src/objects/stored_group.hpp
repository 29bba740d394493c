#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "format/link_message.hpp"
#include "objects/stored_object.hpp"
#include "structures/symbol_table.hpp"

namespace pentad {

using format::LinkView;

Link to_link(const LinkView& view);
LinkView view_of(const Link& link);

/// A group's links. It does not count the links to their targets; its caller does.
class StoredGroup final : public StoredObject {
 public:
  StoredGroup(FileState& file, ObjectHeader&& loaded);
  /// The header of a new group.
  static ObjectHeader new_header(FileState& file, Extent slot, const GroupOptions& options);

  /// Calls `found` if there is such a link. No change to the group can overlap the call.
  bool find(std::string_view name, FunctionRef<void(const LinkView&)> found);
  bool contains(std::string_view name) {
    return find(name, [](const LinkView&) {});
  }
  std::vector<Link> links(Order order);
  /// The same, for access by position. It is kept until the links change.
  std::shared_ptr<const std::vector<Link>> listing(Order order);
  std::uint64_t size();
  bool tracks_order();

  /// Throws `Errc::already_exists` if the name is taken.
  void insert(const LinkView& link);
  /// The link must exist. It `has_moved` if it was added to another group.
  void remove(const Link& link, bool has_moved = false);
  /// The link must exist. It keeps its place in the order of creation.
  void rename(const Link& link, std::string_view new_name);

  /// Whether the group has lost published links that a crash must not lose, since the last commit.
  bool has_departures();
  /// Like `write_out`, but with those links still in place, under other names if theirs have been taken.
  void write_out_with_departures();
  void forget_departures();

  void for_each_block(BlockVisitor visit) override;

 private:
  bool write_contents() override;
  SymbolTable* symbol_table();
  bool find_locked(std::string_view name, FunctionRef<void(const LinkView&)> found);
  std::vector<Link> list_links(Order order);
  void convert_symbol_table();
  void store(LinkView link);
  bool may_be_published(const LinkView& link);

  /// Set while the group is in the original format.
  std::optional<format::SymbolTableMessage> symbols_message_;
  std::unique_ptr<SymbolTable> symbols_;
  NamedMessages links_;
  std::shared_ptr<const std::vector<Link>> listing_;
  Order listing_order_ = Order::name;
  std::vector<Link> departures_;
  /// Links that `may_be_published`, and are not.
  std::unordered_set<std::string> arrivals_;
  bool keeps_departures_ = false;
};

}  // namespace pentad
