#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "format/btree1_node.hpp"
#include "structures/block_loader.hpp"

namespace pentad {

/// A version 1 B-tree, loaded as it is used. Not thread-safe.
class BTree1 {
 public:
  /// A key and the address to its right.
  struct Entry {
    Bytes key;
    Address address;
  };
  /// The sign of what is sought, minus a key.
  using Compare = FunctionRef<int(Bytes key)>;
  /// How to make the key that closes a node.
  struct Closing {
    /// Makes a key that is greater than the given one.
    FunctionRef<void(Bytes key, MutableBytes out)> successor;
    /// A key with these bytes at that position is greater than those of all entries.
    Bytes ceiling;
    std::size_t ceiling_position;
  };

  /// `root` is undefined for an empty tree.
  BTree1(Transaction& file, const format::BTree1Shape& shape, Address root);
  BTree1(const BTree1&) = delete;
  BTree1& operator=(const BTree1&) = delete;
  ~BTree1();

  /// The last entry whose key is not above what is sought. Valid until the next change.
  std::optional<Entry> find(Compare compare);
  void for_each(FunctionRef<void(Entry)> visit);
  void for_each_block(BlockVisitor visit);
  /// False if a crash, or damage, left a node pointing to something other than its neighbour.
  bool has_true_siblings();
  /// Throws `Errc::corrupt` unless the key that closes each node `covers` the last entry below that node. Pentad finds
  /// entries without those keys, and libhdf5 does not.
  void verify_closing_keys(FunctionRef<bool(Bytes key, Entry last)> covers);

  /// Adds the entry, or replaces the one whose key compares equal.
  void put(Compare compare, Entry entry);
  void erase(Compare compare);

  /// Returns the address of the root to publish.
  Address write_out(const Closing& closing);
  /// Whether `write_out` must be called again, after the round and before any change.
  bool has_stand_ins() const noexcept { return !stand_ins_.empty(); }

 private:
  struct Copy;
  struct Node;
  struct Row;
  struct Patch {
    Step step;
    Address address;
    std::vector<std::byte> bytes;
  };

  Node* root();
  std::unique_ptr<Node> load(Address address, Node* parent);
  Node& child(Node& parent, std::size_t index);
  std::size_t count(const Node& node) const;
  Entry entry_at(const Node& node, std::size_t index) const;
  std::size_t count_not_above(const Node& node, Compare compare) const;
  Node& leaf_for(Compare compare);
  void visit_nodes(Node& node, FunctionRef<void(Node&)> visit);

  void set_entry(Node& node, std::size_t index, Entry entry) const;
  void insert(Node& node, std::size_t index, Entry entry, std::unique_ptr<Node> below);
  void split(Node& node, std::size_t keep);
  void remove(Node& node, std::size_t index);
  void renew_first_key(Node& node);
  void touch_edge(Node& node, bool last);

  Copy& copy_of(Node& node) const;
  bool is_worth_mirroring() const;
  void drop_mirror();
  void visit_changed(const Row& row, FunctionRef<void(const Row&)> visit);
  Extent ceiling_field(Node& node, const Closing& closing) const;
  bool settle_on_neighbours(const Closing& closing);
  void store(const Node& node, const Copy& copy, Bytes last_key);
  void write_node(const Row& row, const Closing& closing, bool has_stand_in);
  Address write_stand_ins(Node& node, const Closing& closing);

  Transaction& file_;
  BlockLoader loader_;
  format::BTree1Shape shape_;
  Address root_address_;
  std::unique_ptr<Node> root_;
  /// The key that closed the root when it was loaded, until the first `write_out`.
  std::vector<std::byte> loaded_last_key_;
  std::vector<Extent> stand_ins_;
  std::vector<Patch> second_round_;
  bool is_mirrored_ = false;
  /// Which of each node's copies was written last.
  std::size_t side_ = 0;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace pentad
