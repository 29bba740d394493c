#include "structures/btree1.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "structures/btree1_nodes.hpp"

namespace pentad {

BTree1::BTree1(Transaction& file, const format::BTree1Shape& shape, Address root)
    : file_(file), loader_(file), shape_(shape), root_address_(root) {}

BTree1::~BTree1() {
  if (is_mirrored_ && file_.is_own()) drop_mirror();
}

BTree1::Copy& BTree1::copy_of(Node& node) const { return node.copies[side_]; }

BTree1::Node* BTree1::root() {
  if (!root_ && root_address_ != no_address) {
    root_ = load(root_address_, nullptr);
    loaded_last_key_ = root_->last_key;
  }
  return root_.get();
}

std::unique_ptr<BTree1::Node> BTree1::load(Address address, Node* parent) {
  const Extent block{address, shape_.node_size()};
  const Buffer bytes = loader_.load(block);
  const format::BTree1Node stored = decode_btree1_node(bytes, shape_);
  if (parent != nullptr ? stored.level + 1 != parent->level || stored.entries.empty()
                        : stored.level > 0 && stored.entries.empty()) {
    fail(Errc::corrupt, "damaged B-tree node at {:#x}: it is empty or on the wrong level", address);
  }
  auto node = std::make_unique<Node>(Node{.level = stored.level,
                                          .entries = {stored.entries.begin(), stored.entries.end()},
                                          .last_key = {stored.last_key.begin(), stored.last_key.end()},
                                          .parent = parent});
  copy_of(*node) = {block, stored.left, stored.right};
  if (node->level > 0) node->children.resize(count(*node));
  return node;
}

BTree1::Node& BTree1::child(Node& parent, std::size_t index) {
  std::unique_ptr<Node>& slot = parent.children[index];
  if (!slot) slot = load(entry_at(parent, index).address, &parent);
  return *slot;
}

std::size_t BTree1::count(const Node& node) const { return node.entries.size() / shape_.entry_size(); }

BTree1::Entry BTree1::entry_at(const Node& node, std::size_t index) const {
  Cursor in(Bytes(node.entries).subspan(index * shape_.entry_size()), shape_.widths, "B-tree node");
  return {in.bytes(shape_.key_size), in.address()};
}

std::size_t BTree1::count_not_above(const Node& node, Compare compare) const {
  std::size_t low = 0;
  for (std::size_t high = count(node); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (compare({&node.entries[middle * shape_.entry_size()], shape_.key_size}) >= 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

BTree1::Node& BTree1::leaf_for(Compare compare) {
  Node* node = root();
  while (node->level > 0) node = &child(*node, std::max<std::size_t>(count_not_above(*node, compare), 1) - 1);
  return *node;
}

std::optional<BTree1::Entry> BTree1::find(Compare compare) {
  if (root() == nullptr) return std::nullopt;
  const Node& leaf = leaf_for(compare);
  const std::size_t before = count_not_above(leaf, compare);
  return before == 0 ? std::nullopt : std::optional(entry_at(leaf, before - 1));
}

void BTree1::visit_nodes(Node& node, FunctionRef<void(Node&)> visit) {
  visit(node);
  for (std::size_t index = 0; index < node.children.size(); ++index) visit_nodes(child(node, index), visit);
}

void BTree1::for_each(FunctionRef<void(Entry)> visit) {
  if (root() == nullptr) return;
  visit_nodes(*root_, [&](const Node& node) {
    for (std::size_t index = 0; node.level == 0 && index < count(node); ++index) visit(entry_at(node, index));
  });
}

void BTree1::for_each_block(BlockVisitor visit) {
  if (root() == nullptr) return;
  visit_nodes(*root_, [&](Node& node) {
    if (const Extent block = copy_of(node).block; block.exists()) visit(block, "B-tree node");
  });
}

bool BTree1::has_true_siblings() {
  if (root() == nullptr) return true;
  std::vector<const Copy*> previous(root_->level + 1);
  bool all_true = true;
  visit_nodes(*root_, [&](Node& node) {
    const Copy& copy = copy_of(node);
    const Copy* left = std::exchange(previous[node.level], &copy);
    all_true &= left == nullptr ? copy.left == no_address
                                : copy.left == left->block.address && left->right == copy.block.address;
  });
  return all_true && std::ranges::all_of(previous, [](const Copy* last) { return last->right == no_address; });
}

void BTree1::verify_closing_keys(FunctionRef<bool(Bytes, Entry)> covers) {
  if (root() == nullptr || count(*root_) == 0) return;
  visit_nodes(*root_, [&](Node& node) {
    Node* leaf = &node;
    while (leaf->level > 0) leaf = &child(*leaf, count(*leaf) - 1);
    if (!covers(node.last_key, entry_at(*leaf, count(*leaf) - 1))) {
      fail(Errc::corrupt, "damaged B-tree node at {:#x}: its last key is too low", copy_of(node).block.address);
    }
  });
}

void BTree1::set_entry(Node& node, std::size_t index, Entry entry) const {
  Encoder out(shape_.widths);
  out.bytes(entry.key);
  out.address(entry.address);
  copy_bytes(out.view(), &node.entries[index * shape_.entry_size()]);
}

void BTree1::put(Compare compare, Entry entry) {
  if (root() == nullptr) root_ = std::make_unique<Node>();
  Node& leaf = leaf_for(compare);
  const std::size_t before = count_not_above(leaf, compare);
  if (before > 0 && compare(entry_at(leaf, before - 1).key) == 0) {
    set_entry(leaf, before - 1, entry);
    leaf.touch();
  } else {
    insert(leaf, before, entry, nullptr);
  }
}

void BTree1::insert(Node& node, std::size_t index, Entry entry, std::unique_ptr<Node> below) {
  node.touch();
  node.entries.insert(node.entries.begin() + static_cast<std::ptrdiff_t>(index * shape_.entry_size()),
                      shape_.entry_size(), std::byte{});
  set_entry(node, index, entry);
  if (below) {
    below->parent = &node;
    node.children.insert(node.children.begin() + static_cast<std::ptrdiff_t>(index), std::move(below));
  }
  if (index == 0) renew_first_key(node);
  if (count(node) <= shape_.capacity) return;

  // Chunks mostly arrive in order, so growth at the very end leaves the old node full.
  bool appended = index == shape_.capacity;
  for (const Node* step = &node; step->parent != nullptr; step = step->parent) {
    appended &= step->parent->children.back().get() == step;
  }
  split(node, appended ? shape_.capacity : count(node) / 2);
}

void BTree1::split(Node& node, std::size_t keep) {
  auto right = std::make_unique<Node>(Node{.level = node.level, .last_key = node.last_key, .stale = both_copies});
  right->entries.assign(node.entries.begin() + static_cast<std::ptrdiff_t>(keep * shape_.entry_size()),
                        node.entries.end());
  node.entries.resize(keep * shape_.entry_size());
  for (std::unique_ptr<Node>& moved : node.children | std::views::drop(keep)) {
    if (moved) moved->parent = right.get();
    right->children.push_back(std::move(moved));
  }
  node.children.resize(std::min(node.children.size(), keep));

  if (node.parent == nullptr) {
    std::unique_ptr<Node> old_root = std::exchange(root_, std::make_unique<Node>(Node{.level = node.level + 1}));
    insert(*root_, 0, {entry_at(node, 0).key, no_address}, std::move(old_root));
  }
  const Entry entry{entry_at(*right, 0).key, no_address};
  insert(*node.parent, node.index_in_parent() + 1, entry, std::move(right));
}

void BTree1::renew_first_key(Node& node) {
  if (node.parent == nullptr) return;
  const std::size_t index = node.index_in_parent();
  copy_bytes(entry_at(node, 0).key, &node.parent->entries[index * shape_.entry_size()]);
  if (index == 0) return renew_first_key(*node.parent);
  // The nodes to the left end with the same key. If they did not, libhdf5 would lose chunks when it filled the gap.
  touch_edge(child(*node.parent, index - 1), true);
}

void BTree1::erase(Compare compare) {
  if (root() == nullptr) return;
  Node& leaf = leaf_for(compare);
  const std::size_t before = count_not_above(leaf, compare);
  if (before > 0 && compare(entry_at(leaf, before - 1).key) == 0) remove(leaf, before - 1);
}

void BTree1::remove(Node& node, std::size_t index) {
  node.touch();
  const auto first = node.entries.begin() + static_cast<std::ptrdiff_t>(index * shape_.entry_size());
  node.entries.erase(first, first + static_cast<std::ptrdiff_t>(shape_.entry_size()));
  if (node.level > 0) node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(index));

  if (node.entries.empty()) {
    for (const Copy& copy : node.copies) file_.space().release(copy.block);
    if (node.parent != nullptr) {
      remove(*node.parent, node.index_in_parent());
    } else {
      root_.reset();
      root_address_ = no_address;
    }
    return;
  }
  if (index == 0) renew_first_key(node);
  // Rewriting the nodes on one side of the gap links them, on every level, to those on the other.
  if (node.level > 0) touch_edge(child(node, index > 0 ? index - 1 : 0), index > 0);
}

void BTree1::touch_edge(Node& node, bool last) {
  node.touch();
  if (node.level > 0) touch_edge(child(node, last ? count(node) - 1 : 0), last);
}

}  // namespace pentad
