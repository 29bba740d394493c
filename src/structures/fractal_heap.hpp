#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/fractal_heap.hpp"
#include "structures/btree2.hpp"
#include "structures/heap_blocks.hpp"

namespace pentad {

/// A fractal heap. Its blocks point back to its header, so the header is published in place, ahead of the object that
/// owns it. That is safe because an object's bytes are never changed or reused. Not thread-safe.
class FractalHeap {
 public:
  FractalHeap(Transaction& file, Address header);
  /// Starts an empty heap, whose IDs take `id_size` bytes.
  FractalHeap(Transaction& file, std::size_t id_size, unsigned address_bits);

  Address address() const noexcept { return header_block_.address; }

  /// Valid until the next call, and no longer than `id`.
  Bytes read(Bytes id);
  void for_each_block(BlockVisitor visit);
  /// Throws `Errc::corrupt` if these objects overlap each other or the recorded free space. Nothing may have changed.
  void verify_space(std::span<const std::string> ids);

  /// False for a heap by another writer that cannot be changed safely, or not with IDs of this size.
  bool is_editable(std::size_t id_size) const;
  /// Whether removed objects take up most of the heap.
  bool is_mostly_garbage();

  /// Writes the object's ID to `id`, which starts out empty.
  void insert(Bytes object, Encoder& id);
  void remove(Bytes id);
  /// Gives the object that was inserted last, and has not been written out, other bytes of the same number. Returns
  /// false for any other object or size.
  bool overwrite_latest(Bytes id, Bytes object);

  /// Returns whether it must be called again once this round is published, to let go of removed objects.
  bool write_out();

 private:
  format::HugeObject find_huge(Bytes payload);
  BTree2& huge_tree();
  auto seeking(const format::HugeObject& sought) const;
  void insert_huge(Bytes object, Encoder& id);
  void erase_huge(const format::HugeObject& object);
  void write_huge_tree();
  std::vector<Extent> free_space_blocks();
  std::vector<Extent> recorded_free_space();
  void take_over_free_space();

  Transaction& file_;
  Extent header_block_;
  format::FractalHeapHeader header_;
  HeapBlocks blocks_;
  std::optional<BTree2> huge_tree_;
  Buffer last_huge_;

  /// Where objects are added, in the heap's address space. Unset until the first is.
  std::optional<Extent> tail_;
  Extent latest_;
  /// The free-space manager that records the tail.
  Extent tail_record_;
  /// Huge objects that the published owner may still refer to, and those that it no longer does.
  std::vector<format::HugeObject> removed_;
  std::vector<format::HugeObject> unreferenced_;
  bool changed_ = false;
};

}  // namespace pentad
