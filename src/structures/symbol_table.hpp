#pragma once

#include <tsl/robin_map.h>

#include <optional>
#include <string_view>

#include "format/link_message.hpp"
#include "format/symbol_table.hpp"
#include "structures/btree1.hpp"

namespace pentad {

/// The links of a group in the original format. It is only read: a group that changes is converted to link messages, as
/// libhdf5 converts one that gains an external link. Not thread-safe.
class SymbolTable {
 public:
  SymbolTable(Transaction& file, const format::SymbolTableMessage& message);

  /// Links stay valid as long as this object.
  std::optional<format::LinkView> find(std::string_view name);
  std::uint64_t size();
  void for_each(FunctionRef<void(const format::LinkView&)> visit);
  void for_each_block(BlockVisitor visit);
  /// As for a `ChunkIndex`.
  bool is_tidy() { return tree_.has_true_siblings(); }
  void verify();

 private:
  /// A large heap is read in pieces as it is used, so that one lookup does not cost the whole group.
  static constexpr std::size_t piece_size = 16 * kib;

  void load_piece(std::size_t piece);
  std::string_view text_at(std::uint64_t offset);
  int compare(std::string_view name, std::uint64_t offset);
  Bytes symbols_in(Address node);
  format::LinkView link_of(Bytes symbol);

  Transaction& file_;
  BlockLoader loader_;
  Extent heap_header_;
  Extent heap_data_;
  Buffer heap_;
  SmallVector<bool, 16> loaded_pieces_;
  BTree1 tree_;
  std::size_t node_size_;
  tsl::robin_map<Address, Buffer, AddressHash> nodes_;
  /// The symbols that the latest lookup searched.
  Bytes latest_;
  std::optional<std::uint64_t> size_;
};

}  // namespace pentad
