#include "dataset/stored_dataset.hpp"

#include <algorithm>
#include <utility>

#include "dataset/chunk_reader.hpp"
#include "dataset/chunk_writer.hpp"
#include "dataset/plan.hpp"
#include "dataset/shrink.hpp"
#include "dataset/tiled_store.hpp"
#include "dataset/write_back.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

/// Whether a selection surely takes nothing from inside `shape`.
bool lies_beyond(const Selection& selection, const Shape& shape) {
  const std::span<const Slice> slices = selection.is_only_slices() ? selection.slices() : std::span<const Slice>();
  for (std::size_t axis = 0; axis < slices.size(); ++axis) {
    if (slices[axis].start >= shape[axis]) return true;
  }
  return false;
}

}  // namespace

StoredDataset::StoredDataset(FileState& file, ObjectHeader&& loaded)
    : StoredObject(file, std::move(loaded), ObjectKind::dataset),
      space_(file.shared_messages.dataspace(header().require(MessageType::dataspace, "dataspace"))),
      layout_(format::decode_layout(header().cursor(header().require(MessageType::layout, "layout").body, "layout"))),
      layout_kind_(layout_.kind),
      array_(open_store(), space_, *this),
      indexed_(layout_kind_ == Layout::chunked ? static_cast<IndexedStore*>(array_.store.get()) : nullptr),
      has_gaps_(has_gaps(element().type)),
      written_shape_(space_.shape) {
  array_.fill = load_fill();
}

StoredDataset::~StoredDataset() {
  // A thread that has just spilled the last dirty chunk may still be leaving.
  if (file_is_writable_) const std::lock_guard wait(access_);
}

std::unique_ptr<ChunkStore> StoredDataset::open_store() {
  const StoreContext context{file().transaction, element().type, space_, layout_};
  switch (layout_.kind) {
    case Layout::compact: return open_compact_store(context);
    case Layout::contiguous:
      if (header().find(MessageType::external_files)) fail(Errc::unsupported, "external storage is not supported");
      return open_contiguous_store(context);
    case Layout::chunked: break;
    case Layout::virtual_sources: fail(Errc::unsupported, "virtual datasets are not supported");
  }
  std::vector<Filter> filters;
  if (const std::optional<Message> message = header().find(MessageType::filters)) {
    Buffer room;
    filters =
        format::decode_filters(header().cursor(file().shared_messages.body_of(*message, room), "filter pipeline"));
  }
  return std::make_unique<IndexedStore>(context, std::move(filters));
}

Buffer StoredDataset::load_fill() {
  std::optional<Message> message = header().find(MessageType::fill_value);
  if (!message) message = header().find(MessageType::old_fill_value);
  if (!message) return {};
  Buffer room;
  const Cursor in = header().cursor(file().shared_messages.body_of(*message, room), "fill value");
  const Bytes value =
      message->type == MessageType::fill_value ? format::decode_fill_value(in) : format::decode_old_fill_value(in);
  if (std::ranges::all_of(value, [](std::byte byte) { return byte == std::byte{}; })) return {};
  if (value.size() != element().type.size())
    in.corrupt("it has {} bytes, and an element {}", value.size(), element().type.size());
  return Buffer::copy_of(value);
}

std::shared_lock<SharedMutex> StoredDataset::begin_read() {
  if (!file_is_writable_) return {};
  std::shared_lock lock(access_);
  if (is_broken_) fail(Errc::io, "a write to the dataset failed, so reopen the file to read what was last flushed");
  return lock;
}

std::unique_lock<SharedMutex> StoredDataset::begin_write() {
  std::unique_lock lock(access_);
  begin_change();
  return lock;
}

void StoredDataset::or_break(FunctionRef<void()> change) {
  const bool was_broken = std::exchange(is_broken_, true);
  file().transaction.or_fail(change);
  is_broken_ = was_broken;
}

format::Dataspace StoredDataset::space() {
  const std::shared_lock lock = file_is_writable_ ? std::shared_lock(access_) : std::shared_lock<SharedMutex>();
  return space_;
}

void StoredDataset::read(const Target& target, const Selection& selection) {
  const std::shared_lock lock = begin_read();
  read_into_target({file(), element().type, space_.shape, selection}, target,
                   [&](const PlainOutput& out) { read_chunks(array_, selection, out); });
}

void StoredDataset::write_checked(const Selection& selection, const PlainInput& in) {
  has_new_elements_ = true;
  has_changed_old_elements_ = has_changed_old_elements_ || !lies_beyond(selection, written_shape_);
  or_break([&] {
    const bool is_everything = indexed_ == nullptr && selection.is_only_slices() &&
                               selection.shape_in(space_.shape).elements() == space_.shape.elements();
    array_.store->prepare_write(is_everything, array_.fill);
    write_chunks(array_, selection, in, has_gaps_);
  });
}

void StoredDataset::write(const Source& source, const Selection& selection) {
  const std::unique_lock lock = begin_write();
  array_.store->pipeline().require_encoders();
  write_from_source({file(), element().type, space_.shape, selection}, source,
                    [&](const PlainInput& in) { write_checked(selection, in); });
}

void StoredDataset::read_stored(const Selection& selection, MutableBytes out) {
  const std::shared_lock lock = begin_read();
  selection.shape_in(space_.shape);
  read_chunks(array_, selection, {Conversion::copying(element().type.size()), out.data()});
}

void StoredDataset::write_stored(const Selection& selection, Bytes elements) {
  const std::unique_lock lock = begin_write();
  array_.store->pipeline().require_encoders();
  write_checked(selection, {Conversion::copying(element().type.size()), elements.data()});
}

void StoredDataset::set_fill(const Message& message) {
  const std::unique_lock lock = begin_write();
  const std::lock_guard header_lock(mutex());
  header().set(message);
  array_.fill = load_fill();
}

void StoredDataset::append(const Source& source, std::size_t axis) {
  const std::unique_lock lock = begin_write();
  array_.store->pipeline().require_encoders();
  if (axis >= space_.shape.rank()) fail(Errc::invalid_argument, "the dataset has no axis {} to append along", axis);
  const Shape given = shape_as(source, element().type);
  Shape grown = space_.shape;
  grown[axis] = 1;
  const std::uint64_t layer = std::max<std::uint64_t>(grown.elements(), 1);
  // If the data is no whole number of layers, checking it against the selection says so.
  const std::uint64_t added = given.rank() == grown.rank() ? given[axis] : divide_up(given.elements(), layer);
  grown[axis] = checked_add(space_.shape[axis], added, Errc::out_of_range);
  require_growable_to(grown);

  SmallVector<Slice, 4> slices;
  slices.resize(axis);
  slices.push_back({space_.shape[axis], grown[axis]});
  const Selection selection(slices);
  const auto grow = [&] {
    if (indexed_ != nullptr) indexed_->prepare_write(false, {});
    has_new_shape_ |= std::exchange(space_.shape[axis], grown[axis]) != grown[axis];
  };
  write_from_source({file(), element().type, grown, selection}, source, [&](const PlainInput& in) {
    grow();
    write_checked(selection, in);
  });
  grow();
}

void StoredDataset::require_growable_to(const Shape& shape) const {
  if (shape == space_.shape) return;
  if (indexed_ == nullptr)
    fail(Errc::invalid_argument, "only a dataset with chunks or a max_shape can change its shape");
  if (!std::ranges::equal(shape, space_.max_shape, std::less_equal()) || std::ranges::count(shape, unlimited) > 0) {
    fail(Errc::out_of_range, "the shape {} does not fit the maximum shape {}", to_string(shape),
         to_string(space_.max_shape));
  }
  checked_multiply(shape.elements(), element().type.size(), Errc::out_of_range);
}

void StoredDataset::resize(const Shape& shape) {
  const std::unique_lock lock = begin_write();
  require_growable_to(shape);
  if (shape == space_.shape) return;
  const bool shrinks = !std::ranges::equal(shape, space_.shape, std::greater_equal());
  if (shrinks) array_.store->pipeline().require_encoders();
  or_break([&] {
    indexed_->prepare_write(false, {});
    if (!shrinks) return;
    WriteBack(array_).drain();
    {
      const std::lock_guard cache_lock(array_.cache);
      array_.cache.clear();
    }
    has_new_elements_ = has_changed_old_elements_ = true;
    cut_down(array_, *indexed_, shape);
  });
  space_.shape = shape;
  has_new_shape_ = true;
}

IndexedStore& StoredDataset::require_chunked() const {
  if (indexed_ == nullptr) fail(Errc::invalid_argument, "the dataset is not chunked");
  return *indexed_;
}

void StoredDataset::write_raw_chunk(const Shape& origin, Bytes bytes, std::uint32_t filter_mask) {
  const std::unique_lock lock = begin_write();
  IndexedStore& store = require_chunked();
  const Shape chunk = store.grid().chunk_at(origin, space_.shape);
  if (store.is_filtered() ? bytes.empty() || bytes.size() > store.largest_stored_chunk()
                          : bytes.size() != store.chunk_size()) {
    fail(Errc::invalid_argument, "{} bytes cannot be a stored chunk of {} bytes", bytes.size(), store.chunk_size());
  }
  has_new_elements_ = true;
  has_changed_old_elements_ |= store.grid().elements_inside(chunk, written_shape_) > 0;
  or_break([&] {
    store.prepare_write(false, {});
    std::unique_lock cache_lock(array_.cache);
    if (CachedChunk* entry = array_.cache.find(chunk)) array_.cache.drop(*entry);
    const Extent extent = store.place(chunk, bytes.size(), store.is_filtered() ? filter_mask : 0);
    cache_lock.unlock();
    store.write(extent.address, {&bytes, 1});
  });
}

void StoredDataset::drain() {
  const std::lock_guard lock(access_);
  or_break([&] { WriteBack(array_).drain(); });
}

void StoredDataset::write_out(bool once_unlinked) {
  const std::lock_guard lock(access_);
  or_break([&] { WriteBack(array_).drain(); });
  StoredObject::write_out(once_unlinked);
}

std::uint64_t StoredDataset::stored_size() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  return array_.store->stored_size();
}

std::vector<ChunkInfo> StoredDataset::stored_chunks() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  IndexedStore& store = require_chunked();
  std::vector<ChunkInfo> chunks;
  store.for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) {
    if (store.grid().elements_inside(chunk, space_.shape) == 0) return;
    chunks.push_back({store.grid().origin_of(chunk), file().transaction.superblock().base + record.extent.address,
                      record.extent.size, record.filter_mask});
  });
  const auto in_order = [](const ChunkInfo& a, const ChunkInfo& b) {
    return std::ranges::lexicographical_compare(a.origin, b.origin);
  };
  if (!std::ranges::is_sorted(chunks, in_order)) std::ranges::sort(chunks, in_order);
  return chunks;
}

std::optional<RawChunk> StoredDataset::read_raw_chunk(const Shape& origin) {
  const std::shared_lock lock = begin_read();
  IndexedStore& store = require_chunked();
  std::unique_lock cache_lock(array_.cache);
  const std::optional<ChunkRecord> record = store.locate(store.grid().chunk_at(origin, space_.shape));
  cache_lock.unlock();
  if (!record) return std::nullopt;
  RawChunk chunk{Buffer(record->extent.size), record->filter_mask};
  const MutableBytes bytes = chunk.bytes;
  store.read(record->extent.address, {&bytes, 1});
  return chunk;
}

bool StoredDataset::read_raw_chunks(std::span<const ChunkInfo> chunks, MutableBytes out) {
  const std::shared_lock lock = begin_read();
  IndexedStore& store = require_chunked();
  std::vector<Extent> runs;
  std::unique_lock cache_lock(array_.cache);
  for (const ChunkInfo& chunk : chunks) {
    const std::optional<ChunkRecord> record = store.locate(store.grid().chunk_at(chunk.origin, space_.shape));
    if (!record || record->extent.size != chunk.size || record->filter_mask != chunk.filter_mask) return false;
    if (runs.empty() || runs.back().end() != record->extent.address) runs.push_back({record->extent.address, 0});
    runs.back().size += chunk.size;
  }
  cache_lock.unlock();
  for (const Extent run : runs) {
    const MutableBytes part = out.first(run.size);
    store.read(run.address, {&part, 1});
    out = out.subspan(run.size);
  }
  return true;
}

Extent StoredDataset::plain_extent(Shape& shape) {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  shape = space_.shape;
  if (shape.elements() == 0) return {0, 0};
  const bool is_in_file = layout() == Layout::chunked || (layout() == Layout::contiguous && !has_external_storage_);
  if (!is_in_file || array_.store->is_filtered()) {
    fail(Errc::unsupported,
         "only unfiltered contiguous or chunked data in the file itself can be viewed, so read it instead");
  }
  const std::size_t size = element().type.size();
  Extent all{no_address, shape.elements() * size};
  plan({Selection(), shape, array_.store->grid()}, [&](const Batch& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Part part = batch[index];
      const std::optional<ChunkRecord> record = array_.store->locate(part.chunk);
      if (record && !all.exists()) all.address = record->extent.address;
      if (!record || !part.is_one_run() || record->extent.address != all.address + part.pieces[0].memory * size) {
        fail(Errc::unsupported, "the elements are not all stored, in order and in one piece, so read them instead");
      }
    }
  });
  return all;
}

void StoredDataset::set_cache(const CacheSettings& settings) {
  const std::lock_guard lock(array_.cache);
  array_.cache.set_settings(settings);
}

CacheSettings StoredDataset::cache_settings() {
  const std::lock_guard lock(array_.cache);
  return array_.cache.settings();
}

CacheCounters StoredDataset::cache_counters() {
  const std::lock_guard lock(array_.cache);
  return array_.cache.counters();
}

bool StoredDataset::is_tidy() {
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  return indexed_ == nullptr || indexed_->is_tidy();
}

void StoredDataset::for_each_block(BlockVisitor visit) {
  StoredObject::for_each_block(visit);
  const std::shared_lock lock = begin_read();
  const std::lock_guard cache_lock(array_.cache);
  array_.store->for_each_block(visit);
}

bool StoredDataset::is_half_written() {
  const std::lock_guard lock(array_.cache);
  return array_.cache.count(CachedChunk::State::dirty) > 0;
}

void StoredDataset::abandon() {
  if (array_.cache.size() == 0) return;
  // Another thread may be spilling one of its chunks.
  const std::lock_guard access(access_);
  const std::lock_guard lock(array_.cache);
  array_.cache.clear();
}

bool StoredDataset::write_contents() {
  Encoder out(file().transaction.widths());
  if (std::exchange(has_new_elements_, false) || has_new_shape_) {
    // An index that leads the header must show a reader either all of the change or none of it.
    const bool may_lead = !has_changed_old_elements_ || !(has_new_shape_ || header().has_changed());
    const std::lock_guard lock(array_.cache);
    array_.store->write_out(layout_, may_lead);
    encode(out, layout_);
    header().set({.type = MessageType::layout, .body = out.view()});
  }
  if (std::exchange(has_new_shape_, false)) {
    out.clear();
    encode(out, space_);
    header().set({.type = MessageType::dataspace, .body = out.view()});
    written_shape_ = space_.shape;
  }
  has_changed_old_elements_ = false;
  return StoredObject::write_contents();
}

bool StoredDataset::try_begin_spill() noexcept {
  Transaction& transaction = file().transaction;
  if (!transaction.is_own() || transaction.has_failed() || !file().gate.try_lock_shared()) return false;
  if (access_.try_lock()) return true;
  file().gate.unlock_shared();
  return false;
}

void StoredDataset::spill() noexcept {
  const std::shared_lock gate(file().gate, std::adopt_lock);
  const std::lock_guard lock(access_, std::adopt_lock);
  try {
    or_break([&] { WriteBack(array_).store_one(); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the file has recorded it for its own next call.
  }
}

}  // namespace pentad
