#include "dataset/indexed_store.hpp"

#include <limits>
#include <utility>

namespace pentad {

IndexedStore::IndexedStore(const StoreContext& context, std::vector<Filter> filters)
    : ChunkStore(ChunkGrid(context.layout.chunk), context.type.size(), Pipeline(std::move(filters))),
      context_(context),
      unfiltered_edges_(context.layout.unfiltered_edges && is_filtered()),
      written_shape_(context.space.shape),
      twins_(context.file) {
  if (context.layout.chunk.rank() != context.space.shape.rank() || context.layout.element_size != element_size()) {
    fail(Errc::corrupt, "damaged layout: its chunks do not suit the dataset's shape and type");
  }
  if (context.layout.version < 5 && chunk_size() > std::numeric_limits<std::uint32_t>::max()) {
    fail(Errc::corrupt, "damaged layout: its chunks exceed 4 GiB");
  }
}

ChunkIndex& IndexedStore::index() {
  if (!index_) index_ = open_chunk_index({context_.file, context_.layout, context_.space.max_shape, is_filtered()});
  return *index_;
}

ChunkRecord IndexedStore::complete(ChunkCoordinates chunk, ChunkRecord record) const {
  if (!is_filtered() && record.extent.size != chunk_size()) {
    fail(Errc::corrupt, "damaged chunk index: chunk {} has {} of its {} bytes", to_string(grid().origin_of(chunk)),
         record.extent.size, chunk_size());
  }
  context_.file.require_inside(record.extent);
  if (unfiltered_edges_ && grid().elements_inside(chunk, context_.space.shape) < grid().elements) {
    record.filter_mask = std::numeric_limits<std::uint32_t>::max();
  }
  return record;
}

std::optional<ChunkRecord> IndexedStore::locate(ChunkCoordinates chunk) {
  const std::optional<ChunkRecord> record = index().find(chunk);
  return record ? std::optional(complete(chunk, *record)) : std::nullopt;
}

bool IndexedStore::runs_on_any_thread() const {
  return pipeline().runs_on_any_thread() && context_.file.storage().runs_on_any_thread();
}

void IndexedStore::for_each(ChunkVisitor visit) {
  index().for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) { visit(chunk, complete(chunk, record)); });
}

std::uint64_t IndexedStore::largest_stored_chunk() const {
  const format::DataLayout& layout = context_.layout;
  const std::size_t width = layout.version <= 3 ? 4
                                                : format::ChunkRecordFormat::for_new_index(
                                                      true, chunk_size(), layout.version, context_.file.widths())
                                                      .size_width;
  return width >= 8 ? unlimited : (std::uint64_t{1} << (8 * width)) - 1;
}

void IndexedStore::prepare_change() {
  if (!unfiltered_edges_) return;
  // Which chunks are at the edge changes with the shape. Their masks can say the same, and stay true.
  std::vector<std::pair<Shape, ChunkRecord>> masked;
  for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) {
    if (record.filter_mask != 0) masked.emplace_back(Shape(chunk), record);
  });
  for (const auto& [chunk, record] : masked) index().put(chunk, record);
  unfiltered_edges_ = false;
}

bool IndexedStore::is_writable_in_place(const ChunkRecord& record) const {
  // A torn pointer into a heap is garbage, so published ones are never overwritten.
  return context_.type.is_plain() || !context_.file.space().is_published(record.extent.address);
}

Address IndexedStore::prepare_overwrite(ChunkCoordinates chunk, Extent stored, Extent bytes) {
  // A live file reuses no space, and would grow by some blocks of the index at every flush.
  if (grid().elements_inside(chunk, context_.space.shape) > grid().elements_inside(chunk, written_shape_) &&
      !context_.file.is_live() && twins_.is_published(stored)) {
    stored = twins_.swap(chunk, stored);
    index().put(chunk, {stored});
  }
  twins_.note_change(stored, bytes);
  return stored.address;
}

bool IndexedStore::move_chunks_back() {
  twins_.move_back([&](ChunkCoordinates chunk, Extent stored) {
    index().put(chunk, {stored});
    is_closing_ = true;
  });
  return is_closing_;
}

void IndexedStore::release(Extent stored) {
  twins_.drop(stored);
  context_.file.space().release(stored);
}

Extent IndexedStore::place(ChunkCoordinates chunk, std::uint64_t size, std::uint32_t filter_mask) {
  if (const std::optional<ChunkRecord> old = locate(chunk)) release(old->extent);
  const Extent extent = context_.file.space().allocate(size, is_filtered() ? 1 : data_alignment(size));
  index().put(chunk, {extent, filter_mask});
  return extent;
}

void IndexedStore::discard(ChunkCoordinates chunk) {
  const std::optional<ChunkRecord> old = locate(chunk);
  if (!old) return;
  index().erase(chunk);
  release(old->extent);
}

std::uint64_t IndexedStore::stored_size() {
  std::uint64_t total = 0;
  // An implicit index has room up to the maximum shape, which libhdf5 does not count.
  const bool has_spare_room = context_.layout.index == format::IndexKind::implicit;
  for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) {
    if (!has_spare_room || grid().elements_inside(chunk, context_.space.shape) != 0) total += record.extent.size;
  });
  return total;
}

void IndexedStore::for_each_block(BlockVisitor visit) {
  index().for_each_block(visit);
  for_each([&](ChunkCoordinates, const ChunkRecord& record) { visit(record.extent, "chunk"); });
}

bool IndexedStore::write_out(format::DataLayout& layout, Annex annex) {
  if (is_filtered() && !unfiltered_edges_) layout.unfiltered_edges = false;
  written_shape_ = context_.space.shape;
  if (index_ && index_->write_out(layout, annex)) return true;
  twins_.publish([&](ChunkCoordinates chunk) {
    return !is_closing_ &&
           grid().elements_inside(chunk, written_shape_) < grid().elements_inside(chunk, context_.space.max_shape);
  });
  if (is_closing_) index_.reset();
  return false;
}

}  // namespace pentad
