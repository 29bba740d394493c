#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "structures/btree1.hpp"

// The parts of a `BTree1` in memory, for the files that implement it.
namespace pentad {

inline constexpr unsigned both_copies = 2;

/// One place where a node is stored, and the sibling links there.
struct BTree1::Copy {
  Extent block;
  Address left = no_address;
  Address right = no_address;
};

struct BTree1::Node {
  void touch() {
    for (Node* node = this; node != nullptr && node->stale < both_copies; node = node->parent)
      node->stale = both_copies;
  }
  std::size_t index_in_parent() const {
    const auto& all = parent->children;
    return static_cast<std::size_t>(std::ranges::find(all, this, &std::unique_ptr<Node>::get) - all.begin());
  }

  std::array<Copy, both_copies> copies;
  unsigned level = 0;
  /// As stored. The addresses of loaded children are brought up to date at `write_out`.
  std::vector<std::byte> entries;
  std::vector<std::byte> last_key;
  /// One per entry, null until loaded. Empty in a leaf.
  std::vector<std::unique_ptr<Node>> children;
  Node* parent = nullptr;
  /// How many of its copies lack a change. Its ancestors have at least as many.
  unsigned stale = 0;
};

/// A node and its neighbours on the same level, found from the tree's shape since stored links may be stale.
struct BTree1::Row {
  Node* left;
  Node& node;
  Node* right;
};

}  // namespace pentad
