#include "file/copy_header.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "dataset/external_store.hpp"
#include "dataset/new_dataset.hpp"
#include "dataset/virtual_store.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"
#include "format/link_message.hpp"
#include "format/virtual_sources.hpp"
#include "objects/file_heap.hpp"
#include "objects/header_details.hpp"

namespace pentad {
namespace {

using Flags = format::MessageFlags;

/// The header version that Pentad writes keeps times in its prefix, and libhdf5 looks nowhere else.
format::HeaderPrefix prefix_with_times(StoredObject& object) {
  HeaderSummary summary = summarize_header(object);
  if (summary.times != decltype(summary.times)()) summary.prefix.times = summary.times;
  return summary.prefix;
}

class HeaderCopier {
 public:
  explicit HeaderCopier(const HeaderCopy& copy)
      : copy_(copy),
        original_(copy.source.header_snapshot()),
        header_(copy.destination.transaction, copy.slot, prefix_with_times(copy.source)),
        out_(copy.destination.transaction.widths()) {}

  ObjectHeader run() && {
    switch (copy_.source.kind()) {
      case ObjectKind::group: describe_group(); break;
      case ObjectKind::dataset: describe_dataset(static_cast<StoredDataset&>(copy_.source)); break;
      case ObjectKind::datatype: add(MessageType::datatype, copy_.element.encode_to(out_) | Flags::unshareable); break;
    }
    for (std::size_t position = 0; position < original_.size(); ++position) {
      const Message message = original_[position];
      if (message.type != MessageType::comment && is_known(message.type)) continue;
      out_.bytes(body_of(message));
      add(message.type, message.flags & ~Flags::shared);
    }
    header_.require_editable();
    return std::move(header_);
  }

 private:
  Bytes body_of(const Message& message) { return copy_.source.file().shared_messages.body_of(message, room_); }
  Cursor read(const Message& message, const char* what) { return original_.cursor(body_of(message), what); }

  void add(MessageType type, unsigned flags) {
    header_.add({.type = type, .flags = static_cast<std::uint8_t>(flags), .body = out_.view()});
    out_.clear();
  }

  void describe_group() {
    format::CollectionInfo links;
    if (const std::optional<Message> info = original_.find(MessageType::link_info)) {
      links = decode_collection_info(read(*info, "link info"), format::link_collection);
    }
    encode(out_, format::CollectionInfo{links.tracks_order, links.indexes_order}, format::link_collection);
    add(MessageType::link_info, 0);
    if (const std::optional<Message> info = original_.find(MessageType::group_info)) {
      out_.bytes(body_of(*info));
    } else {
      format::encode_group_info(out_);
    }
    add(MessageType::group_info, Flags::constant);
  }

  void describe_dataset(StoredDataset& source) {
    const format::Dataspace space = source.space();
    encode(out_, space);
    add(MessageType::dataspace, 0);
    add(MessageType::datatype, copy_.element.encode_to(out_));

    const Chunking chunking = copy_.chunking.value_or(Chunking{source.chunks(), source.filters()});
    format::DataLayout layout{.kind = source.layout()};
    if (copy_.chunking) {
      const bool needs_chunks = chunking != Chunking() || space.max_shape != space.shape;
      layout.kind = needs_chunks ? Layout::chunked : Layout::contiguous;
    }
    const Buffer fill = describe_fill(source.layout(), layout.kind);

    Buffer compact;
    switch (layout.kind) {
      case Layout::compact: layout.compact = compact = Buffer::zeroed(size_of(space)); break;
      case Layout::contiguous: layout.size = size_of(space); break;
      case Layout::chunked: describe_chunking(source, space, chunking, fill, layout); break;
      case Layout::virtual_sources: describe_sources(*source.virtual_store(), layout); break;
    }
    if (const ExternalStore* store = source.external_store()) describe_segments(*store);
    encode(out_, layout);
    add(MessageType::layout, 0);
  }

  std::uint64_t size_of(const format::Dataspace& space) const {
    return checked_multiply(space.shape.elements(), copy_.element.type.size(), Errc::out_of_range);
  }

  /// Returns the value.
  Buffer describe_fill(Layout old_layout, Layout layout) {
    auto [value, recorded] = fill_record_of(copy_.source);
    if (!recorded && value.empty()) return {};
    format::FillSettings settings = recorded.value_or(format::FillSettings{format::usual_allocation(old_layout)});
    if (settings.allocation == format::usual_allocation(old_layout)) {
      settings.allocation = format::usual_allocation(layout);
    }
    if (!value.empty() && !copy_.element.type.is_plain()) value = Buffer::zeroed(copy_.element.type.size());
    format::encode_fill_value(out_, value, settings);
    add(MessageType::fill_value, Flags::constant);
    return std::move(value);
  }

  void describe_chunking(const StoredDataset& source, const format::Dataspace& space, const Chunking& chunking,
                         Bytes fill, format::DataLayout& layout) {
    const Datatype& type = copy_.element.type;
    const bool keeps_chunks = !chunking.chunks.empty() && chunking.chunks == source.chunks();
    layout.chunk = keeps_chunks ? chunking.chunks : describe_chunks(space, type.size(), {.chunks = chunking.chunks});
    layout.element_size = type.size();

    // Filters that stay as they are need not be ones that Pentad has.
    const bool keeps_filters = layout.chunk == source.chunks() && chunking.filters == source.filters() &&
                               type.size() == source.element().type.size();
    const std::vector<Filter> filters =
        keeps_filters ? chunking.filters : configure_filters(chunking.filters, {type, layout.chunk, fill});
    if (!filters.empty()) {
      format::encode(out_, filters);
      add(MessageType::filters, Flags::constant);
    }

    const bool is_huge = layout.chunk.elements() > std::numeric_limits<std::uint32_t>::max() / type.size();
    if (is_huge) layout.version = 5;
    // A fixed array has room for the whole maximum shape, which a writer that had a B-tree may have set far too high.
    const format::DataLayout old =
        format::decode_layout(read(original_.require(MessageType::layout, "layout"), "layout"));
    const bool had_btree1 = old.kind == Layout::chunked && old.index == format::IndexKind::btree1;
    if (is_huge || (copy_.destination.format >= Format::v1_10 && !had_btree1)) {
      choose_newer_index(layout, space.max_shape, !filters.empty());
    }
  }

  void describe_sources(const VirtualStore& store, format::DataLayout& layout) const {
    layout.version = 4;
    if (store.heap_id().collection == 0) return;
    FileHeap heap(copy_.source.file());
    Encoder list(out_.widths());
    format::encode(list, format::decode_virtual_sources(
                             original_.cursor(heap.object(store.heap_id()), "list of virtual sources")));
    const format::GlobalHeapId id = copy_.destination.global_heap.add(list.view());
    layout.address = id.collection;
    layout.heap_index = id.index;
  }

  void describe_segments(const ExternalStore& store) {
    if (!copy_.element.type.is_plain() && &copy_.source.file() != &copy_.destination) {
      fail(Errc::unsupported, "its elements are in external files, and hold addresses that only its own file knows");
    }
    Extent names;
    ExternalStore::record(copy_.destination.transaction, store.segments(), names, out_);
    add(MessageType::external_files, Flags::constant);
  }

  const HeaderCopy& copy_;
  const ObjectHeader original_;
  ObjectHeader header_;
  Encoder out_;
  Buffer room_;
};

}  // namespace

bool holds_its_elements(const StoredDataset& dataset) {
  return dataset.virtual_store() == nullptr && dataset.external_store() == nullptr;
}

std::uint64_t slot_size_for(const HeaderCopy& copy) {
  const ObjectHeader original = copy.source.header_snapshot();
  const bool is_chunked =
      copy.source.kind() == ObjectKind::dataset && static_cast<StoredDataset&>(copy.source).layout() == Layout::chunked;
  if (is_chunked || copy.chunking || original.find(MessageType::symbol_table)) return Allocator::slot_size;
  // The prefix and a link count, and then the message that a first attribute brings.
  std::uint64_t size = 24 + (original.prefix().times ? 16 : 0) + (original.find(MessageType::attribute) ? 24 : 0);
  for (std::size_t position = 0; position < original.size(); ++position) size += 4 + original[position].body.size();
  const std::uint64_t least =
      smallest_first_chunk(prefix_with_times(copy.source), copy.destination.transaction.widths());
  return std::clamp(size, least, Allocator::slot_size);
}

ObjectHeader copy_header(const HeaderCopy& copy) { return HeaderCopier(copy).run(); }

void set_fill_value(StoredDataset& copy, Bytes value) {
  Encoder out(copy.file().transaction.widths());
  format::encode_fill_value(out, value, fill_record_of(copy).settings.value());
  copy.set_fill({.type = MessageType::fill_value, .flags = Flags::constant, .body = out.view()});
}

}  // namespace pentad
