#include "structures/btree2.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace pentad {

struct BTree2::Node {
  std::vector<std::byte> records;
  /// One more than the records, or none in a leaf.
  std::vector<Child> children;
  /// If a node has changed, so have its ancestors.
  bool changed = true;
};

namespace {

template <class Vector>
auto position_in(Vector& vector, std::size_t index) {
  return vector.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace

BTree2::BTree2(Transaction& file, Address header, std::uint8_t type)
    : file_(file),
      loader_(file),
      header_block_{header, format::btree2_header_size(file.widths())},
      header_(format::decode_btree2_header({file.read_block(header_block_), file.widths(), "B-tree header"})),
      root_{header_.root} {
  if (header_.type != type) fail(Errc::corrupt, "damaged B-tree header at {:#x}: it is of the wrong kind", header);
  if (size() > file.end()) fail(Errc::corrupt, "damaged B-tree header at {:#x}: it counts too many records", header);
}

BTree2::BTree2(Transaction& file, const format::BTree2Header& parameters)
    : file_(file), loader_(file), header_(parameters), changed_(true) {}

BTree2::~BTree2() = default;

BTree2::Node& BTree2::load(Child& child, std::size_t depth) {
  if (child.node) return *child.node;
  auto node = std::make_unique<Node>(Node{.changed = false});
  if (&child != &root_ || depth > 0 || child.stored.address != no_address) {
    const Buffer bytes = loader_.load({child.stored.address, header_.node_size});
    const format::BTree2Node stored =
        decode_btree2_node({bytes, file_.widths(), "B-tree node"}, header_, depth, child.stored.records);
    if (stored.records.empty() && &child != &root_) {
      fail(Errc::corrupt, "damaged B-tree node at {:#x}: it is empty", child.stored.address);
    }
    node->records.assign(stored.records.begin(), stored.records.end());
    node->children.reserve(stored.children.size());
    for (const format::BTree2Pointer& pointer : stored.children) node->children.push_back({pointer});
  }
  return *(child.node = std::move(node));
}

std::size_t BTree2::count(const Node& node) const { return node.records.size() / record_size(); }

MutableBytes BTree2::record_at(Node& node, std::size_t index) const {
  return {&node.records[index * record_size()], record_size()};
}

BTree2::Place BTree2::search(Node& node, Compare compare) const {
  std::size_t low = 0;
  for (std::size_t high = count(node); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const int sign = compare(record_at(node, middle));
    if (sign == 0) return {middle, true};
    // Without a branch, which hashes would mispredict half of the time.
    const std::size_t above = 0 - static_cast<std::size_t>(sign > 0);
    low += (middle + 1 - low) & above;
    high = middle + ((high - middle) & above);
  }
  return {low, false};
}

bool BTree2::is_in_latest_gap(Compare compare) const {
  return gap_leaf_ != nullptr && compare(record_at(*gap_leaf_, gap_index_ - 1)) > 0 &&
         compare(record_at(*gap_leaf_, gap_index_)) < 0;
}

std::optional<Bytes> BTree2::find(Compare compare) {
  if (is_in_latest_gap(compare)) return std::nullopt;
  Child* child = &root_;
  for (std::size_t depth = header_.depth;; --depth) {
    Node& node = load(*child, depth);
    const Place place = search(node, compare);
    if (place.found) return record_at(node, place.index);
    if (depth == 0) {
      // At a leaf's edge, the gap's other side is in an ancestor.
      gap_leaf_ = place.index > 0 && place.index < count(node) ? &node : nullptr;
      gap_index_ = place.index;
      return std::nullopt;
    }
    child = &node.children[place.index];
  }
}

void BTree2::visit_subtree(Child& child, std::size_t depth, BlockVisitor on_block, FunctionRef<void(Bytes)> on_record) {
  Node& node = load(child, depth);
  if (child.stored.address != no_address) on_block({child.stored.address, header_.node_size}, "B-tree node");
  const std::size_t records = count(node);
  if (!node.changed) {
    std::uint64_t total = records;
    for (const Child& below : node.children) total += below.stored.total_records;
    if (total != child.stored.total_records) {
      fail(Errc::corrupt, "damaged B-tree node at {:#x}: it should lead to {} records, and leads to {}",
           child.stored.address, child.stored.total_records, total);
    }
  }
  for (std::size_t index = 0; index <= records; ++index) {
    if (depth > 0) visit_subtree(node.children[index], depth - 1, on_block, on_record);
    if (index < records) on_record(record_at(node, index));
  }
}

void BTree2::for_each(FunctionRef<void(Bytes)> visit) {
  visit_subtree(root_, header_.depth, [](Extent, const char*) {}, visit);
}

void BTree2::for_each_block(BlockVisitor visit) {
  if (header_block_.exists()) visit(header_block_, "B-tree header");
  visit_subtree(root_, header_.depth, visit, [](Bytes) {});
}

std::size_t BTree2::most_records(std::size_t depth) {
  while (most_records_.size() <= depth) {
    const std::size_t capacity = btree2_level(header_, most_records_.size(), file_.widths()).capacity;
    const std::size_t most =
        std::min<std::size_t>(capacity * std::min<unsigned>(header_.split_percent, 100) / 100, 0xffff);
    if (most < 3) fail(Errc::unsupported, "a B-tree's nodes are too small to be split");
    most_records_.push_back(most);
  }
  return most_records_[depth];
}

void BTree2::insert_record(Node& node, std::size_t index, Bytes record) const {
  node.records.reserve(header_.node_size);
  node.records.insert(position_in(node.records, index * record_size()), record.begin(), record.end());
}

void BTree2::remove_record(Node& node, std::size_t index) const {
  node.records.erase(position_in(node.records, index * record_size()),
                     position_in(node.records, (index + 1) * record_size()));
}

void BTree2::put(Compare compare, Bytes record) {
  changed_ = true;
  Node* leaf = is_in_latest_gap(compare) ? gap_leaf_ : nullptr;
  gap_leaf_ = nullptr;
  if (leaf != nullptr && leaf->changed && count(*leaf) < most_records(0)) {
    insert_record(*leaf, gap_index_, record);
    ++header_.root.total_records;
    return;
  }
  if (count(load(root_, header_.depth)) >= most_records(header_.depth)) {
    Child old_root = std::exchange(root_, {.node = std::make_unique<Node>()});
    root_.node->children.push_back(std::move(old_root));
    ++header_.depth;
    split(*root_.node, 0);
  }
  // Full nodes are split on the way down, so a parent always has room for one more record.
  Node* node = root_.node.get();
  for (std::size_t depth = header_.depth;;) {
    node->changed = true;
    const Place place = search(*node, compare);
    if (place.found) {
      copy_bytes(record, record_at(*node, place.index).data());
      return;
    }
    if (depth == 0) {
      insert_record(*node, place.index, record);
      ++header_.root.total_records;
      return;
    }
    Node& below = load(node->children[place.index], depth - 1);
    if (count(below) >= most_records(depth - 1)) {
      split(*node, place.index);
    } else {
      node = &below;
      --depth;
    }
  }
}

void BTree2::split(Node& parent, std::size_t index) {
  Node& left = *parent.children[index].node;
  const std::size_t middle = count(left) / 2;
  auto right = std::make_unique<Node>();
  right->records.reserve(header_.node_size);
  right->records.assign(position_in(left.records, (middle + 1) * record_size()), left.records.end());
  if (!left.children.empty()) {
    std::move(position_in(left.children, middle + 1), left.children.end(), std::back_inserter(right->children));
    left.children.resize(middle + 1);
  }
  insert_record(parent, index, record_at(left, middle));
  left.records.resize(middle * record_size());
  left.changed = true;
  parent.children.insert(position_in(parent.children, index + 1), {.node = std::move(right)});
}

void BTree2::merge(Node& parent, std::size_t index, std::size_t depth) {
  Node& left = load(parent.children[index], depth);
  Node& right = load(parent.children[index + 1], depth);
  insert_record(left, count(left), record_at(parent, index));
  insert_record(left, count(left), right.records);
  std::ranges::move(right.children, std::back_inserter(left.children));
  left.changed = true;
  remove_record(parent, index);
  release(parent.children[index + 1]);
  parent.children.erase(position_in(parent.children, index + 1));
}

/// Sees to it that a child can lose a record. libhdf5 rebalances a node only when it is exactly at its minimum, so none
/// may be left below that. Returns whether records moved.
bool BTree2::make_spare(Node& parent, std::size_t index, std::size_t depth) {
  const std::size_t most = most_records(depth);
  const std::size_t fewest = std::clamp<std::size_t>(most * header_.merge_percent / 100, 1, (most - 1) / 2);
  if (count(load(parent.children[index], depth)) > fewest || count(parent) == 0) return false;
  const std::size_t left = index == count(parent) ? index - 1 : index;
  merge(parent, left, depth);
  if (count(*parent.children[left].node) > most) split(parent, left);
  return true;
}

void BTree2::erase(Compare compare) {
  if (!find(compare)) return;
  gap_leaf_ = nullptr;
  changed_ = true;
  --header_.root.total_records;
  erase_below(*root_.node, header_.depth, compare);
  if (!root_.node->records.empty()) return;
  release(root_);
  Child successor = header_.depth > 0 ? std::move(root_.node->children.front()) : Child();
  root_ = std::move(successor);
  header_.depth -= header_.depth > 0 ? 1 : 0;
}

void BTree2::erase_below(Node& node, std::size_t depth, Compare compare) {
  node.changed = true;
  Place place = search(node, compare);
  if (depth == 0) {
    if (place.found) remove_record(node, place.index);
    return;
  }
  if (make_spare(node, place.index, depth - 1)) place = search(node, compare);
  Node& below = load(node.children[place.index], depth - 1);
  if (place.found) {
    take_last(below, depth - 1, record_at(node, place.index));
  } else {
    erase_below(below, depth - 1, compare);
  }
}

void BTree2::take_last(Node& node, std::size_t depth, MutableBytes out) {
  node.changed = true;
  if (depth == 0) {
    copy_bytes(record_at(node, count(node) - 1), out.data());
    remove_record(node, count(node) - 1);
    return;
  }
  make_spare(node, count(node), depth - 1);
  take_last(load(node.children.back(), depth - 1), depth - 1, out);
}

void BTree2::release(const Child& child) { file_.space().release({child.stored.address, header_.node_size}); }

void BTree2::write_node(Child& child, std::size_t depth) {
  if (!child.node || !child.node->changed) return;
  Node& node = *child.node;
  format::BTree2Node stored{.records = node.records};
  std::uint64_t total = count(node);
  for (Child& below : node.children) {
    write_node(below, depth - 1);
    stored.children.push_back(below.stored);
    total += below.stored.total_records;
  }
  Encoder out(file_.widths());
  encode(out, stored, header_, depth);
  Extent block{child.stored.address, header_.node_size};
  file_.replace(block, out.view());
  child.stored = {block.address, count(node), total};
  node.changed = false;
}

Address BTree2::write_out() {
  if (std::exchange(changed_, false)) {
    write_node(root_, header_.depth);
    header_.root = root_.stored;
    Encoder out(file_.widths());
    encode(out, header_);
    file_.replace(header_block_, out.view());
  }
  return header_block_.address;
}

}  // namespace pentad
