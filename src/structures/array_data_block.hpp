#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "format/array_index.hpp"
#include "structures/block_loader.hpp"

namespace pentad {

using format::ChunkRecord;

/// Chunk records side by side, as they are stored.
class RecordRow {
 public:
  RecordRow(Bytes stored, const format::ChunkRecordFormat& format) : format_(format), bytes_(Buffer::copy_of(stored)) {}
  /// `count` records of chunks that do not exist.
  RecordRow(std::size_t count, const format::ChunkRecordFormat& format);

  Bytes bytes() const noexcept { return bytes_; }
  std::optional<ChunkRecord> get(std::size_t index) const;
  void set(std::size_t index, const ChunkRecord& record);
  /// Visits the chunks that exist, numbered from `first`.
  void for_each(std::uint64_t first, FunctionRef<void(std::uint64_t, const ChunkRecord&)> visit) const;

 private:
  format::ChunkRecordFormat format_;
  Buffer bytes_;
};

/// A data block of a fixed or an extensible array, loaded a page at a time. It moves at `write_out`. A fixed array's
/// only block can be large, so that one alternates between two places, and only the pages that differ are written.
class ArrayDataBlock {
 public:
  struct Shape {
    format::ArrayBlockPrefix prefix;
    format::ChunkRecordFormat records;
    std::uint64_t elements = 0;
    unsigned page_bits = 0;
    /// A fixed array's block says itself which pages exist. In an extensible array the block's parent does.
    bool has_bitmap = false;

    std::uint64_t page_elements() const { return std::uint64_t{1} << page_bits; }
    bool is_paged() const { return elements > page_elements(); }
    std::uint64_t pages() const { return divide_up(elements, page_elements()); }
    std::uint64_t bitmap_size() const { return has_bitmap && is_paged() ? divide_up(pages(), 8) : 0; }
    std::uint64_t head_size() const { return prefix.size(records.widths) + bitmap_size() + 4; }
    std::uint64_t stored_size() const;
  };

  /// A block that is not stored yet has an undefined `address`.
  ArrayDataBlock(Transaction& file, BlockLoader& loader, const Shape& shape, Address address);
  ArrayDataBlock(const ArrayDataBlock&) = delete;
  ArrayDataBlock& operator=(const ArrayDataBlock&) = delete;
  ~ArrayDataBlock();

  Extent block() const noexcept { return block_; }
  bool has_changed() const noexcept { return changed_; }
  bool has_page(std::uint64_t page) const { return pages_.contains(page); }
  /// Notes that the stored block has this page.
  void declare_page(std::uint64_t page) { pages_.try_emplace(page); }

  std::optional<ChunkRecord> get(std::uint64_t index);
  void set(std::uint64_t index, const ChunkRecord& record);
  void for_each(std::uint64_t first, FunctionRef<void(std::uint64_t, const ChunkRecord&)> visit);

  /// Writes the block for the array whose header is at `header`, if it has changed or that has moved.
  void write_out(Address header);

 private:
  using Pages = std::map<std::uint64_t, std::optional<RecordRow>>;

  std::size_t elements_in(std::uint64_t page) const;
  std::uint64_t page_position(std::uint64_t page) const;
  RecordRow& load(Pages::value_type& page);
  /// Returns the pages that the new place lacks.
  std::set<std::uint64_t> move();

  Transaction& file_;
  BlockLoader& loader_;
  Shape shape_;
  Extent block_;
  /// Those that exist, empty until loaded. A block without pages counts as one.
  Pages pages_;
  bool changed_;
  std::set<std::uint64_t> changed_pages_;
  /// Where the block was before, and the pages that have changed since it was.
  Extent spare_;
  std::set<std::uint64_t> stale_pages_;
};

}  // namespace pentad
