#include "dataset/stored_dataset.hpp"

#include <algorithm>
#include <utility>

#include "dataset/chunk_reader.hpp"
#include "dataset/chunk_writer.hpp"
#include "dataset/external_store.hpp"
#include "dataset/shrink.hpp"
#include "dataset/tiled_store.hpp"
#include "dataset/virtual_store.hpp"
#include "dataset/write_back.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"
#include "model/storage_type.hpp"

namespace pentad {

StoredDataset::StoredDataset(FileState& file, ObjectHeader&& loaded)
    : StoredObject(file, std::move(loaded), ObjectKind::dataset),
      space_(file.shared_messages.dataspace(header().require(MessageType::dataspace, "dataspace"))),
      layout_(format::decode_layout(header().cursor(header().require(MessageType::layout, "layout").body, "layout"))),
      layout_kind_(layout_.kind),
      array_(open_store(), space_, {file, element().type}, *this),
      indexed_(layout_kind_ == Layout::chunked ? static_cast<IndexedStore*>(array_.store.get()) : nullptr),
      external_(layout_kind_ == Layout::contiguous && header().find(MessageType::external_files)
                    ? static_cast<ExternalStore*>(array_.store.get())
                    : nullptr),
      virtual_(layout_kind_ == Layout::virtual_sources ? static_cast<VirtualStore*>(array_.store.get()) : nullptr),
      has_gaps_(has_gaps(element().type)) {
  array_.fill.element = fill_ = load_fill();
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
      if (const std::optional<Message> message = header().find(MessageType::external_files)) {
        return std::make_unique<ExternalStore>(context, header().cursor(message->body, "external file list"));
      }
      return open_contiguous_store(context);
    case Layout::chunked: break;
    case Layout::virtual_sources: return std::make_unique<VirtualStore>(context, file());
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
  // libhdf5 gives such a dataset's value to no element, and in the space that it allocates they read as zeros.
  if (message->type == MessageType::fill_value && format::decode_fill_settings(in).time == format::FillTime::never)
    return {};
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

void StoredDataset::require_store_for(const Shape& shape) {
  if (virtual_ != nullptr) VirtualStore::refuse();
  if (external_ != nullptr) external_->prepare(shape);
  array_.store->pipeline().require_encoders();
}

void StoredDataset::empty_cache() {
  or_break([&] { WriteBack(array_).drain(); });
  const std::lock_guard cache_lock(array_.cache);
  array_.cache.clear();
}

void StoredDataset::write_checked(const Selection& selection, const PlainInput& in) {
  has_new_elements_ = true;
  or_break([&] {
    const bool is_everything = indexed_ == nullptr && selection.is_only_slices() &&
                               selection.shape_in(space_.shape).elements() == space_.shape.elements();
    array_.store->prepare_write(is_everything, array_.fill);
    write_chunks(array_, selection, in, has_gaps_);
  });
}

void StoredDataset::offer_collection(const Selection& selection) {
  if (element().type.as<SequenceType>() == nullptr || space_.shape.elements() == 0) return;
  file().global_heap.offer([&] {
    const std::span<const Slice> slices = selection.is_only_slices() ? selection.slices() : std::span<const Slice>();
    SmallVector<Slice, 4> nearest;
    for (std::size_t axis = 0; axis < space_.shape.rank(); ++axis) {
      const std::uint64_t at = std::min(axis < slices.size() ? slices[axis].start : unlimited, space_.shape[axis] - 1);
      nearest.push_back({at, at + 1});
    }
    Buffer stored(element().type.size());
    read_chunks(array_, Selection(nearest), {Conversion::copying(stored.size()), stored.data()});
    return stored;
  });
}

void StoredDataset::write(const Source& source, const Selection& selection) {
  const std::unique_lock lock = begin_write();
  require_store_for(space_.shape);
  offer_collection(selection);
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
  require_store_for(space_.shape);
  write_checked(selection, {Conversion::copying(element().type.size()), elements.data()});
}

void StoredDataset::set_fill(const Message& message) {
  const std::unique_lock lock = begin_write();
  const std::lock_guard header_lock(mutex());
  header().set(message);
  array_.fill.element = fill_ = load_fill();
}

void StoredDataset::append(const Source& source, std::size_t axis) {
  const std::unique_lock lock = begin_write();
  if (axis >= space_.shape.rank()) fail(Errc::invalid_argument, "the dataset has no axis {} to append along", axis);
  const Shape given = shape_as(source, element().type);
  Shape grown = space_.shape;
  grown[axis] = 1;
  const std::uint64_t layer = std::max<std::uint64_t>(grown.elements(), 1);
  // If the data is no whole number of layers, checking it against the selection says so.
  const std::uint64_t added = given.rank() == grown.rank() ? given[axis] : divide_up(given.elements(), layer);
  grown[axis] = checked_add(space_.shape[axis], added, Errc::out_of_range);
  require_growable_to(grown);
  require_store_for(grown);
  // The last tile of data in one piece ends where the dataset does.
  if (external_ != nullptr) empty_cache();

  SmallVector<Slice, 4> slices;
  slices.resize(axis);
  slices.push_back({space_.shape[axis], grown[axis]});
  const Selection selection(slices);
  offer_collection(selection);
  const auto grow = [&] {
    if (indexed_ != nullptr) indexed_->prepare_change();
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
  if (indexed_ == nullptr && external_ == nullptr && virtual_ == nullptr)
    fail(Errc::invalid_argument, "only a dataset with chunks or a max_shape can change its shape");
  if (!std::ranges::equal(shape, space_.max_shape, std::less_equal()) || std::ranges::count(shape, unlimited) > 0) {
    fail(Errc::out_of_range, "the shape {} does not fit the maximum shape {}", to_string(shape),
         to_string(space_.max_shape));
  }
  if (external_ != nullptr && !std::equal(shape.begin() + 1, shape.end(), space_.shape.begin() + 1)) {
    fail(Errc::invalid_argument, "external storage can change only along the first axis");
  }
  if (virtual_ != nullptr && !std::ranges::equal(shape, virtual_->mappings().least_shape, std::greater_equal())) {
    fail(Errc::out_of_range, "the shape {} would cut off some of its sources", to_string(shape));
  }
  checked_multiply(shape.elements(), element().type.size(), Errc::out_of_range);
}

void StoredDataset::resize(const Shape& shape) {
  const std::unique_lock lock = begin_write();
  require_growable_to(shape);
  if (shape == space_.shape) return;
  if (external_ != nullptr) {
    require_store_for(shape);
    empty_cache();
  } else if (indexed_ != nullptr) {
    const bool shrinks = !std::ranges::equal(shape, space_.shape, std::greater_equal());
    if (shrinks) require_store_for(shape);
    or_break([&] {
      indexed_->prepare_change();
      if (!shrinks) return;
      empty_cache();
      has_new_elements_ = true;
      cut_down(array_, *indexed_, shape);
    });
  }
  space_.shape = shape;
  has_new_shape_ = true;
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
  // Another thread may be spilling or evicting one of its chunks, even the last.
  const std::lock_guard access(access_);
  const std::lock_guard lock(array_.cache);
  array_.cache.clear();
}

bool StoredDataset::write_contents() {
  Encoder out(file().transaction.widths());
  if (has_new_elements_ || has_new_shape_) {
    const std::lock_guard lock(array_.cache);
    has_new_elements_ = array_.store->write_out(layout_, [&](Extent block) { return header().annex(block); });
    encode(out, layout_);
    header().set({.type = MessageType::layout, .body = out.view()});
  }
  if (std::exchange(has_new_shape_, false)) {
    out.clear();
    encode(out, space_);
    header().set({.type = MessageType::dataspace, .body = out.view()});
  }
  return StoredObject::write_contents() || has_new_elements_;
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
