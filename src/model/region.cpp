#include <algorithm>
#include <map>
#include <ranges>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "model/slice.hpp"
#include "model/span_tree.hpp"
#include "pentad/selection.hpp"

namespace pentad {
namespace {

/// Null is the empty set.
using Tree = std::shared_ptr<const SpanTree>;
using Spans = std::vector<SpanTree::Span>;

Tree make_tree(Spans spans) {
  if (spans.empty()) return nullptr;
  auto tree = std::make_shared<SpanTree>();
  tree->bounds = Shape::filled(spans[0].below ? spans[0].below->bounds.rank() + 1 : 1, 0);
  tree->bounds[0] = spans.back().stop;
  tree->weight = spans.size();

  const SpanTree* previous = nullptr;
  for (const auto& [start, stop, below] : spans) {
    const std::uint64_t elements = checked_multiply(stop - start, below ? below->elements : 1, Errc::out_of_range);
    tree->elements = checked_add(tree->elements, elements, Errc::out_of_range);
    if (below.get() == previous) continue;
    previous = below.get();
    tree->weight += below->weight;
    for (std::size_t axis = 1; axis < tree->bounds.rank(); ++axis) {
      tree->bounds[axis] = std::max(tree->bounds[axis], below->bounds[axis - 1]);
    }
  }
  tree->spans = std::move(spans);
  return tree;
}

Tree make_tree(const Slice& slice, const Tree& below) {
  if (slice.step == 1) return make_tree({{slice.start, slice.stop, below}});
  Spans spans(divide_up(slice.stop - slice.start, slice.step));
  std::uint64_t start = slice.start;
  for (SpanTree::Span& span : spans) {
    span = {start, start + std::min(slice.block, slice.stop - start), below};
    start += slice.step;
  }
  return make_tree(std::move(spans));
}

void require_same_rank(const Tree& a, const Tree& b) {
  if (a && b && a->bounds.rank() != b->bounds.rank()) {
    fail(Errc::invalid_argument, "regions of rank {} and {} cannot be combined", a->bounds.rank(), b->bounds.rank());
  }
}

/// Which elements a set operation keeps.
struct Keep {
  bool only_left = false;
  bool only_right = false;
  bool both = false;
};

/// Walks the spans of one axis in order.
class SpanWalk {
 public:
  explicit SpanWalk(const SpanTree& tree) : rest_(tree.spans) {}

  bool done() const { return rest_.empty(); }
  /// The span that holds `index`, or null.
  const SpanTree::Span* at(std::uint64_t index) const {
    return !done() && rest_[0].start <= index ? &rest_[0] : nullptr;
  }
  /// The first index after `index` at which a span starts or stops.
  std::uint64_t next_edge(std::uint64_t index) const {
    if (done()) return unlimited;
    return rest_[0].start > index ? rest_[0].start : rest_[0].stop;
  }
  void advance_to(std::uint64_t index) {
    if (!done() && rest_[0].stop == index) rest_ = rest_.subspan(1);
  }

 private:
  std::span<const SpanTree::Span> rest_;
};

/// One set operation. It meets each pair of subtrees once, so what the operands share the result shares too.
class Combination {
 public:
  explicit Combination(Keep keep) : keep_(keep) {}

  Tree operator()(const Tree& left, const Tree& right) {
    require_same_rank(left, right);
    if (!left) return keep_.only_right ? right : nullptr;
    if (!right) return keep_.only_left ? left : nullptr;
    if (left == right) return keep_.both ? left : nullptr;
    return sweep(*left, *right);
  }

 private:
  // The addresses stay valid: every subtree belongs to an operand or to `combined_`.
  using Pair = std::pair<const SpanTree*, const SpanTree*>;

  Tree sweep(const SpanTree& left_tree, const SpanTree& right_tree) {
    Spans spans;
    spans.reserve(left_tree.spans.size() + right_tree.spans.size());
    SpanWalk left(left_tree);
    SpanWalk right(right_tree);
    for (std::uint64_t start = 0; !left.done() || !right.done();) {
      const std::uint64_t stop = std::min(left.next_edge(start), right.next_edge(start));
      const SpanTree::Span* a = left.at(start);
      const SpanTree::Span* b = right.at(start);
      if (a != nullptr && b != nullptr) {
        Tree below = a->below ? combine_below(a->below, b->below) : nullptr;
        if (a->below ? below != nullptr : keep_.both) append(spans, {start, stop, std::move(below)});
      } else if (a != nullptr && keep_.only_left) {
        append(spans, {start, stop, a->below});
      } else if (b != nullptr && keep_.only_right) {
        append(spans, {start, stop, b->below});
      }
      left.advance_to(stop);
      right.advance_to(stop);
      start = stop;
    }
    return make_tree(std::move(spans));
  }

  Tree combine_below(const Tree& left, const Tree& right) {
    const auto [entry, is_new] = combined_.try_emplace({left.get(), right.get()});
    if (is_new) entry->second = (*this)(left, right);
    return entry->second;
  }

  void append(Spans& spans, SpanTree::Span span) {
    if (!spans.empty() && spans.back().stop == span.start && is_same_set(spans.back().below, span.below)) {
      spans.back().stop = span.stop;
    } else {
      spans.push_back(std::move(span));
    }
  }

  bool is_same_set(const Tree& a, const Tree& b) {
    if (a == b) return true;
    if (a->elements != b->elements || a->bounds != b->bounds) return false;
    const auto [entry, is_new] = compared_.try_emplace({a.get(), b.get()});
    if (is_new) {
      entry->second = std::ranges::equal(a->spans, b->spans, [&](const auto& x, const auto& y) {
        return x.start == y.start && x.stop == y.stop && is_same_set(x.below, y.below);
      });
    }
    return entry->second;
  }

  Keep keep_;
  std::map<Pair, Tree> combined_;
  std::map<Pair, bool> compared_;
};

Tree unite(const Tree& a, const Tree& b) {
  return Combination({.only_left = true, .only_right = true, .both = true})(a, b);
}

std::vector<Tree> combined_parts(const Region& left, const Region& right, Keep keep) {
  Tree tree = Combination(keep)(left.tree(), right.tree());
  if (!tree) return {};
  return {std::move(tree)};
}

}  // namespace

Region::Region(std::span<const Slice> slices) {
  if (slices.empty() || slices.size() > max_rank) {
    fail(Errc::invalid_argument, "a region has 1 to {} axes, not {}", max_rank, slices.size());
  }
  SmallVector<Slice, 4> bound;
  for (std::size_t axis = 0; axis < slices.size(); ++axis) {
    if (slices[axis].stop == Slice::end) fail(Errc::invalid_argument, "a region's slice on axis {} has no stop", axis);
    bound.push_back(bound_slice(slices[axis], axis, unlimited));
  }
  if (std::ranges::any_of(bound, [](const Slice& slice) { return slice.start == slice.stop; })) return;

  Tree tree;
  for (std::size_t axis = bound.size(); axis-- > 0;) tree = make_tree(bound[axis], tree);
  parts_.push_back(std::move(tree));
}

Region& Region::operator|=(const Region& other) {
  Tree part = other.tree();
  if (!part) return *this;
  if (!parts_.empty()) require_same_rank(parts_.back(), part);
  // As in a binary counter, only parts of like size merge, so a span is copied O(log n) times.
  std::size_t kept = parts_.size();
  for (; kept > 0 && parts_[kept - 1]->weight / 2 < part->weight; --kept) part = unite(parts_[kept - 1], part);
  parts_.resize(kept);
  parts_.push_back(std::move(part));
  return *this;
}

Region& Region::operator&=(const Region& other) {
  parts_ = combined_parts(*this, other, {.both = true});
  return *this;
}

Region& Region::operator-=(const Region& other) {
  parts_ = combined_parts(*this, other, {.only_left = true});
  return *this;
}

Region& Region::operator^=(const Region& other) {
  parts_ = combined_parts(*this, other, {.only_left = true, .only_right = true});
  return *this;
}

std::shared_ptr<const SpanTree> Region::tree() const {
  Tree whole;
  for (const Tree& part : std::views::reverse(parts_)) whole = unite(part, whole);
  return whole;
}

}  // namespace pentad
