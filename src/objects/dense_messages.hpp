#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "format/dense_storage.hpp"
#include "objects/file_state.hpp"
#include "structures/btree2.hpp"
#include "structures/fractal_heap.hpp"

namespace pentad {

/// A link or attribute message, and its place in the order of creation if that is tracked.
struct NamedMessage {
  Bytes body;
  std::uint64_t order = 0;
};

std::string_view name_in(Bytes body, const format::CollectionKind& kind, Widths widths);
/// A link keeps its order inside its message, where an attribute keeps it outside.
std::uint64_t link_order_in(Bytes body, Widths widths);

/// Links or attributes in a fractal heap, with their indexes. Messages are valid until the next call. Not thread-safe.
class DenseMessages {
 public:
  /// Opens the storage that `info` names, or starts it if that has no heap.
  DenseMessages(FileState& file, const format::CollectionKind& kind, const format::CollectionInfo& info);

  std::uint64_t size() const noexcept { return by_name_->size(); }
  std::optional<NamedMessage> find(std::string_view name);
  /// In no particular order.
  void for_each(FunctionRef<void(NamedMessage)> visit);
  void for_each_block(BlockVisitor visit);

  /// Whether to move the messages to new storage before changing any.
  bool needs_rebuild() { return !heap_->is_editable(kind_.heap_id_size) || heap_->is_mostly_garbage(); }
  /// The name must not be there yet.
  void insert(std::string_view name, NamedMessage message);
  /// The name must be there.
  void remove(std::string_view name);
  /// The name must be there. See `FractalHeap::overwrite_latest`.
  bool overwrite_latest(std::string_view name, Bytes body);

  /// Records the new places in `info`. Returns whether to call it again after the round.
  bool write_out(format::CollectionInfo& info);

 private:
  NamedMessage message_of(Bytes record);
  auto seeking_name(std::string_view name, std::uint32_t hash);
  auto seeking_order(std::uint64_t order) const;
  BTree2* by_order();
  void open_index(std::optional<BTree2>& tree, Address address, format::DenseIndex index);

  FileState& file_;
  const format::CollectionKind& kind_;
  format::CollectionInfo opened_;
  std::optional<FractalHeap> heap_;
  std::optional<BTree2> by_name_;
  std::optional<BTree2> by_order_;
  Buffer last_shared_;
};

}  // namespace pentad
