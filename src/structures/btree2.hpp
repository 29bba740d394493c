#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "format/btree2_node.hpp"
#include "structures/block_loader.hpp"

namespace pentad {

/// A version 2 B-tree, loaded as it is used. Changed nodes and the header move at `write_out`. Not thread-safe.
class BTree2 {
 public:
  /// The sign of what is sought, minus a record.
  using Compare = FunctionRef<int(Bytes record)>;

  /// Opens a tree, which must hold records of `type`.
  BTree2(Transaction& file, Address header, std::uint8_t type);
  /// Starts an empty tree.
  BTree2(Transaction& file, const format::BTree2Header& parameters);
  BTree2(const BTree2&) = delete;
  BTree2& operator=(const BTree2&) = delete;
  ~BTree2();

  std::uint64_t size() const noexcept { return header_.root.total_records; }
  std::size_t record_size() const noexcept { return header_.record_size; }

  /// Valid until the next change.
  std::optional<Bytes> find(Compare compare);
  void for_each(FunctionRef<void(Bytes record)> visit);
  void for_each_block(BlockVisitor visit);

  /// Adds the record, or replaces the one that compares equal.
  void put(Compare compare, Bytes record);
  void erase(Compare compare);

  /// Returns the header's address.
  Address write_out();

 private:
  struct Node;
  struct Child {
    format::BTree2Pointer stored;
    std::unique_ptr<Node> node;
  };
  struct Place {
    std::size_t index;
    bool found;
  };

  Node& load(Child& child, std::size_t depth);
  std::size_t count(const Node& node) const;
  MutableBytes record_at(Node& node, std::size_t index) const;
  bool is_in_latest_gap(Compare compare) const;
  Place search(Node& node, Compare compare) const;
  void visit_subtree(Child& child, std::size_t depth, BlockVisitor on_block, FunctionRef<void(Bytes)> on_record);

  std::size_t most_records(std::size_t depth);
  void insert_record(Node& node, std::size_t index, Bytes record) const;
  void remove_record(Node& node, std::size_t index) const;
  void split(Node& parent, std::size_t index);
  void merge(Node& parent, std::size_t index, std::size_t depth);
  bool make_spare(Node& parent, std::size_t index, std::size_t depth);
  void erase_below(Node& node, std::size_t depth, Compare compare);
  void take_last(Node& node, std::size_t depth, MutableBytes out);
  void release(const Child& child);
  void write_node(Child& child, std::size_t depth);

  Transaction& file_;
  BlockLoader loader_;
  Extent header_block_;
  format::BTree2Header header_;
  Child root_;
  /// By depth, as far as it has been needed.
  std::vector<std::size_t> most_records_;
  bool changed_ = false;
  /// The leaf and the index at which the latest search found nothing, since that key is often added next.
  Node* gap_leaf_ = nullptr;
  std::size_t gap_index_ = 0;
};

}  // namespace pentad
