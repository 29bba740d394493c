#include <cmath>
#include <utility>

#include "structures/btree1_nodes.hpp"

// Neighbouring nodes point to each other. libhdf5 follows those links when it edits a tree, to renew the link that
// points back and the key that closes the node on the left. So at every instant:
//
// 1. A link from a published node leads to a node that points back, to one outside the tree, or nowhere. libhdf5 then
//    never frees a node and leaves a link to it.
// 2. A node whose right neighbour does not point back to it is closed by the ceiling, which never needs renewing. So
//    are then the last nodes of each level, since libhdf5 raises a node's closing key only along with its child's.
//
// One write cannot move both links of a pair, so a node never takes another's place directly. Either the tree is
// mirrored: it has two whole copies, and the one that is not published is updated. Or, until a second copy is cheap
// next to what has been written, the changed nodes are first published as stand-ins, which have no links and are closed
// by the ceiling. The neighbours then point out of the tree, and are turned one by one to the lasting nodes, which a
// second round publishes.
namespace pentad {
namespace {

/// A tree is mirrored once it is no larger than this, plus a multiple of what has been written of it.
constexpr double mirrored_at_once = 64 * kib;
constexpr double mirrored_per_byte_written = 8;

}  // namespace

void BTree1::visit_changed(const Row& row, FunctionRef<void(const Row&)> visit) {
  Node& node = row.node;
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    if (!node.children[index] || node.children[index]->stale == 0) continue;
    Node* left = index > 0             ? &child(node, index - 1)
                 : row.left != nullptr ? &child(*row.left, count(*row.left) - 1)
                                       : nullptr;
    Node* right = index + 1 < count(node) ? &child(node, index + 1)
                  : row.right != nullptr  ? &child(*row.right, 0)
                                          : nullptr;
    visit_changed({left, *node.children[index], right}, visit);
  }
  visit(row);
}

bool BTree1::is_worth_mirroring() const {
  if (root_->level == 0) return false;
  const double most_leaves = static_cast<double>(count(*root_)) * std::pow(shape_.capacity, root_->level - 1);
  return most_leaves * static_cast<double>(shape_.node_size()) <=
         mirrored_at_once + mirrored_per_byte_written * static_cast<double>(bytes_written_);
}

void BTree1::drop_mirror() {
  is_mirrored_ = false;
  if (!root_) return;
  visit_nodes(*root_, [&](Node& node) { file_.space().release(std::exchange(node.copies[1 - side_], {}).block); });
}

Extent BTree1::ceiling_field(Node& node, const Closing& closing) const {
  const std::size_t last_key = shape_.right_sibling_position() + shape_.widths.offset + node.entries.size();
  return {copy_of(node).block.address + last_key + closing.ceiling_position, closing.ceiling.size()};
}

/// Returns whether any neighbours stay. Those with a field that one write could tear move too.
bool BTree1::settle_on_neighbours(const Closing& closing) {
  touch_edge(*root_, true);
  bool some_stay = false;
  for (bool has_moved = true; has_moved;) {
    has_moved = some_stay = false;
    const auto check = [&](Node* neighbour, bool is_left) {
      if (neighbour == nullptr || neighbour->stale > 0) return;
      const std::size_t link = is_left ? shape_.right_sibling_position() : shape_.left_sibling_position();
      const bool stays = is_in_one_sector({copy_of(*neighbour).block.address + link, shape_.widths.offset}) &&
                         (!is_left || is_in_one_sector(ceiling_field(*neighbour, closing)));
      if (!stays) neighbour->touch();
      (stays ? some_stay : has_moved) = true;
    };
    visit_changed({nullptr, *root_, nullptr}, [&](const Row& row) {
      check(row.left, true);
      check(row.right, false);
    });
  }
  return some_stay;
}

Address BTree1::write_out(const Closing& closing) {
  if (has_stand_ins()) {
    for (const Patch& patch : std::exchange(second_round_, {})) file_.publish(patch.step, patch.address, patch.bytes);
    for (const Extent block : std::exchange(stand_ins_, {})) file_.space().release(block);
    return root_address_;
  }
  if (!root_ || root_->stale < both_copies) return root_address_;

  // After a crash that left stand-ins, no link can be trusted.
  const std::vector<std::byte> loaded = std::exchange(loaded_last_key_, {});
  const bool is_untrusted =
      !loaded.empty() && as_text(Bytes(loaded).subspan(closing.ceiling_position)).starts_with(as_text(closing.ceiling));
  bool begins_mirror = false;
  // While space is pinned, someone may still be reading the other copy.
  if (file_.space().is_pinned()) {
    if (is_mirrored_) drop_mirror();
  } else if (!is_mirrored_ && is_worth_mirroring()) {
    begins_mirror = true;
  }
  if (is_untrusted || begins_mirror) visit_nodes(*root_, [](Node& node) { node.touch(); });
  // Only a tree that has loaded whole is mirrored, so dropping the mirror reads nothing and cannot fail.
  is_mirrored_ |= begins_mirror;
  if (is_mirrored_) side_ = 1 - side_;
  const bool needs_stand_ins = !is_mirrored_ && root_address_ != no_address &&
                               file_.space().is_published(root_address_) && settle_on_neighbours(closing);

  const Row top{nullptr, *root_, nullptr};
  visit_changed(top, [&](const Row& row) {
    Extent& block = copy_of(row.node).block;
    if (is_mirrored_ && block.exists()) return;
    file_.space().release(block);
    // Aligned, so that its links and its closing key can be changed in place.
    block = file_.space().allocate(shape_.node_size(), 8);
  });
  visit_changed(top, [&](const Row& row) { write_node(row, closing, needs_stand_ins); });
  root_address_ = copy_of(*root_).block.address;
  const Address published = needs_stand_ins ? write_stand_ins(*root_, closing) : root_address_;
  visit_changed(top, [&](const Row& row) { row.node.stale = is_mirrored_ ? row.node.stale - 1 : 0; });
  return published;
}

void BTree1::store(const Node& node, const Copy& copy, Bytes last_key) {
  Encoder out(shape_.widths);
  encode(out, format::BTree1Node{node.level, copy.left, copy.right, node.entries, last_key}, shape_);
  file_.write(copy.block.address, out.view());
  bytes_written_ += out.size();
}

Address BTree1::write_stand_ins(Node& node, const Closing& closing) {
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    if (Node* below = node.children[index].get(); below != nullptr && below->stale > 0) {
      set_entry(node, index, {entry_at(*below, 0).key, write_stand_ins(*below, closing)});
    }
  }
  std::vector<std::byte> last_key(shape_.key_size);
  copy_bytes(closing.ceiling, &last_key[closing.ceiling_position]);
  const Extent block = stand_ins_.emplace_back(file_.space().allocate(shape_.node_size(), 8));
  store(node, {block}, last_key);
  return block.address;
}

void BTree1::write_node(const Row& row, const Closing& closing, bool has_stand_in) {
  Node& node = row.node;
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    if (Node* below = node.children[index].get()) {
      set_entry(node, index, {entry_at(*below, 0).key, copy_of(*below).block.address});
    }
  }
  node.last_key.resize(shape_.key_size);
  if (row.right != nullptr) {
    copy_bytes(entry_at(*row.right, 0).key, node.last_key.data());
  } else if (node.level > 0) {
    node.last_key = child(node, count(node) - 1).last_key;
  } else {
    closing.successor(entry_at(node, count(node) - 1).key, node.last_key);
  }
  Copy& copy = copy_of(node);
  copy.left = row.left != nullptr ? copy_of(*row.left).block.address : no_address;
  copy.right = row.right != nullptr ? copy_of(*row.right).block.address : no_address;

  const auto patch = [&](Step step, Address address, Address target) {
    Encoder out(shape_.widths);
    out.address(target);
    return Patch{step, address, {out.view().begin(), out.view().end()}};
  };
  const auto turn = [&](Node* neighbour, Address Copy::* link, std::size_t position, Step step) {
    if (neighbour == nullptr || neighbour->stale > 0) return false;
    Copy& other = copy_of(*neighbour);
    if (std::exchange(other.*link, copy.block.address) == copy.block.address && !has_stand_in) return false;
    const Patch turned = patch(step, other.block.address + position, copy.block.address);
    has_stand_in ? file_.publish(step, turned.address, turned.bytes) : file_.write(turned.address, turned.bytes);
    return has_stand_in;
  };
  if (turn(row.left, &Copy::right, shape_.right_sibling_position(), Step::mend)) {
    const Extent field = ceiling_field(*row.left, closing);
    const Bytes usual = Bytes(row.left->last_key).subspan(closing.ceiling_position, field.size);
    file_.publish(Step::support, field.address, closing.ceiling);
    second_round_.push_back({Step::mend, field.address, {usual.begin(), usual.end()}});
  }
  // libhdf5 measures a tree by walking to the right, in it or not. So that link waits for the one that points back.
  Copy stored = copy;
  if (turn(row.right, &Copy::left, shape_.left_sibling_position(), Step::last)) {
    second_round_.push_back(patch(Step::support, copy.block.address + shape_.right_sibling_position(),
                                  std::exchange(stored.right, no_address)));
  }
  store(node, stored, node.last_key);
}

}  // namespace pentad
