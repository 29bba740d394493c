#include "structures/heap_blocks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "filters/pipeline.hpp"

namespace pentad {

struct HeapBlocks::Block {
  bool is_direct() const { return entries.empty(); }
  void set_entries(std::size_t count) {
    entries.resize(count);
    children.resize(count);
  }

  Extent stored;
  std::uint64_t offset = 0;
  /// All of a direct block.
  Buffer bytes;
  std::vector<format::HeapBlockPointer> entries;
  /// One per entry, null until loaded.
  std::vector<std::unique_ptr<Block>> children;
  /// If a block has changed, so have its ancestors.
  bool changed = true;
};

Buffer load_heap_bytes(Transaction& file, const format::FractalHeapHeader& header, format::HeapBlockPointer stored,
                       std::uint64_t size) {
  if (header.filters.empty()) return file.read_block({stored.address, size});
  const Buffer filtered = file.read_block({stored.address, stored.stored_size});
  Buffer bytes(size);
  Pipeline(header.filters).decode(filtered, stored.filter_mask, bytes);
  return bytes;
}

HeapBlocks::HeapBlocks(Transaction& file, Address heap, format::FractalHeapHeader& header)
    : file_(file), loader_(file), heap_(heap), header_(header) {}

HeapBlocks::~HeapBlocks() = default;

std::unique_ptr<HeapBlocks::Block> HeapBlocks::load(format::HeapBlockPointer stored, std::uint64_t offset,
                                                    std::size_t rows, std::uint64_t size) {
  auto block = std::make_unique<Block>(Block{.offset = offset, .changed = false});
  if (rows == 0) {
    block->stored = {stored.address, header_.filters.empty() ? size : stored.stored_size};
    loader_.count(block->stored);
    block->bytes = load_heap_bytes(file_, header_, stored, size);
    verify_direct_block(block->bytes, place(offset));
  } else {
    block->stored = {stored.address, header_.indirect_block_size(rows, file_.widths())};
    block->entries = decode_indirect_block(loader_.load(block->stored), rows, place(offset));
    block->set_entries(block->entries.size());
  }
  return block;
}

HeapBlocks::Block* HeapBlocks::root() {
  if (!root_ && header_.root.address != no_address) {
    root_ = load(header_.root, 0, header_.root_rows, header_.table.smallest_direct);
  }
  return root_.get();
}

HeapBlocks::Block* HeapBlocks::child(Block& parent, std::size_t entry) {
  if (entry >= parent.entries.size()) return nullptr;
  if (!parent.children[entry] && parent.entries[entry].address != no_address) {
    const format::DoublingTable& table = header_.table;
    const std::size_t row = entry / table.width;
    const std::uint64_t size = table.block_size(row);
    parent.children[entry] =
        load(parent.entries[entry], parent.offset + table.row_offset(row) + entry % table.width * size,
             row < table.direct_rows() ? 0 : table.rows_in(size), size);
  }
  return parent.children[entry].get();
}

MutableBytes HeapBlocks::locate(Extent range, bool changing) {
  for (Block* block = root(); block != nullptr;) {
    block->changed |= changing;
    const std::uint64_t within = range.address - block->offset;
    if (!block->is_direct()) {
      block = child(*block, header_.table.cell_at(within).entry);
    } else if (within <= block->bytes.size() && range.size <= block->bytes.size() - within) {
      return {block->bytes.data() + within, range.size};
    } else {
      break;
    }
  }
  fail(Errc::corrupt, "damaged fractal heap at {:#x}: it has no object at offset {}", heap_, range.address);
}

std::uint64_t HeapBlocks::room_in(std::size_t rows) const {
  const format::DoublingTable& table = header_.table;
  // The room in the first n rows, from which the rows of indirect blocks follow.
  std::vector<std::uint64_t> room{0};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint64_t size = table.block_size(row);
    const std::uint64_t each =
        row < table.direct_rows() ? size - header_.direct_block_overhead(file_.widths()) : room[table.rows_in(size)];
    room.push_back(room.back() + table.width * each);
  }
  return room.back();
}

std::uint64_t HeapBlocks::capacity() {
  if (header_.root_rows == 0) return header_.covered_space == 0 ? 0 : room_in(1) / header_.table.width;
  if (known_capacity_.first != header_.root_rows) known_capacity_ = {header_.root_rows, room_in(header_.root_rows)};
  return known_capacity_.second;
}

std::uint64_t HeapBlocks::direct_size_at(std::uint64_t offset) const {
  for (;;) {
    const format::DoublingTable::Cell cell = header_.table.cell_at(offset);
    if (cell.row < header_.table.direct_rows()) return header_.table.block_size(cell.row);
    offset -= cell.offset;
  }
}

void HeapBlocks::widen_root(std::uint64_t offset) {
  const format::DoublingTable& table = header_.table;
  const std::size_t needed = table.cell_at(offset).row + 1;
  if (needed <= header_.root_rows) return;
  if (needed > table.most_rows()) fail(Errc::out_of_range, "an object's links or attributes have filled their heap");
  if (header_.root_rows == 0) {
    std::unique_ptr<Block> first = std::exchange(root_, std::make_unique<Block>());
    root_->set_entries(1);
    root_->entries[0] = header_.root;
    root_->children[0] = std::move(first);
  }
  // libhdf5 halves a root as it empties, and expects a power of two.
  header_.root_rows = std::min(std::bit_ceil(needed), table.most_rows());
  header_.covered_space = table.row_offset(header_.root_rows);
  root_->set_entries(header_.root_rows * table.width);
}

std::unique_ptr<HeapBlocks::Block>& HeapBlocks::slot_for(std::uint64_t offset) {
  const format::DoublingTable& table = header_.table;
  for (Block* block = root_.get();;) {
    block->changed = true;
    const format::DoublingTable::Cell cell = table.cell_at(offset - block->offset);
    const bool exists = child(*block, cell.entry) != nullptr;
    std::unique_ptr<Block>& slot = block->children[cell.entry];
    if (cell.row < table.direct_rows()) {
      if (exists) fail(Errc::corrupt, "damaged fractal heap at {:#x}: its next block is in use", heap_);
      return slot;
    }
    if (!exists) {
      slot = std::make_unique<Block>(Block{.offset = block->offset + cell.offset});
      slot->set_entries(table.rows_in(table.block_size(cell.row)) * table.width);
    }
    block = slot.get();
  }
}

Extent HeapBlocks::add_block(std::uint64_t size) {
  const format::DoublingTable& table = header_.table;
  const std::size_t overhead = header_.direct_block_overhead(file_.widths());
  // Every indirect block starts over with the smallest blocks. A large heap skips those, which costs no space.
  const std::uint64_t wanted = std::max(size + overhead, std::min(header_.allocated_space / 16, table.largest_direct));
  std::uint64_t offset = root() == nullptr        ? 0
                         : header_.root_rows == 0 ? table.smallest_direct
                                                  : header_.next_block_offset;
  while (direct_size_at(offset) < wanted) offset += direct_size_at(offset);
  const std::uint64_t block_size = direct_size_at(offset);
  auto block = std::make_unique<Block>(Block{.offset = offset, .bytes = Buffer::zeroed(block_size)});

  const std::uint64_t old_capacity = capacity();
  if (offset == 0) {
    root_ = std::move(block);
    header_.covered_space = block_size;
  } else {
    widen_root(offset);
    slot_for(offset) = std::move(block);
    header_.next_block_offset = offset + block_size;
  }
  header_.allocated_space += block_size;
  header_.free_space += capacity() - old_capacity;
  return {offset + overhead, block_size - overhead};
}

void HeapBlocks::visit_subtree(Block& block, BlockVisitor visit) {
  if (block.stored.exists()) visit(block.stored, "fractal heap block");
  for (std::size_t entry = 0; entry < block.entries.size(); ++entry) {
    if (Block* below = child(block, entry)) visit_subtree(*below, visit);
  }
}

void HeapBlocks::for_each_block(BlockVisitor visit) {
  if (root() != nullptr) visit_subtree(*root_, visit);
}

void HeapBlocks::write_block(Block& block) {
  if (!std::exchange(block.changed, false)) return;
  if (block.is_direct()) {
    seal_direct_block(block.bytes, place(block.offset));
    file_.replace(block.stored, block.bytes);
    return;
  }
  for (std::size_t entry = 0; entry < block.entries.size(); ++entry) {
    if (Block* below = block.children[entry].get()) {
      write_block(*below);
      block.entries[entry].address = below->stored.address;
    }
  }
  Encoder out(file_.widths());
  encode_indirect_block(out, block.entries, place(block.offset));
  file_.replace(block.stored, out.view());
}

void HeapBlocks::write_out() {
  if (!root_) return;
  write_block(*root_);
  header_.root.address = root_->stored.address;
}

}  // namespace pentad
