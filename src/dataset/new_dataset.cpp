#include "dataset/new_dataset.hpp"

#include <algorithm>
#include <limits>

#include "dataset/caller_memory.hpp"
#include "dataset/chunk_grid.hpp"
#include "dataset/external_store.hpp"
#include "dataset/fill_value.hpp"
#include "dataset/virtual_store.hpp"
#include "filters/pipeline.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"

namespace pentad {
namespace {

/// Dense storage for ordered attributes is a heap and two trees, which cost more than a few dozen messages in a header.
constexpr format::HeaderPrefix ordered_prefix{
    .tracks_attribute_order = true, .indexes_attribute_order = true, .attribute_phases = {.most_compact = 32}};

constexpr std::uint64_t largest_compact = 65500;

format::Dataspace describe_space(const Shape& shape, const DatasetOptions& options) {
  if (options.null) return format::Dataspace::null();
  const Shape& limits = options.max_shape.empty() ? shape : options.max_shape;
  if (shape.rank() > max_rank) fail(Errc::out_of_range, "a dataset can have {} axes at most", max_rank);
  if (!std::ranges::equal(shape, limits, std::less_equal()) || std::ranges::count(shape, unlimited) > 0) {
    fail(Errc::invalid_argument, "the shape {} does not fit the maximum shape {}", to_string(shape), to_string(limits));
  }
  return {.shape = shape, .max_shape = limits};
}

Buffer describe_fill(FileState& file, const Datatype& type, const Fill& fill) {
  if (!fill.value()) return {};
  const Scalar& value = *fill.value();
  if (value.bytes.size() != value.type.size()) fail(Errc::invalid_argument, "the fill value is not one element");
  return with_context([] { return "fill value"; },
                      [&] { return to_stored(file, type, {value.type, value.bytes.data()}); });
}

void require_one_layout(const DatasetOptions& options) {
  const bool is_virtual = options.is_virtual || !options.sources.empty();
  if (!is_virtual && options.external.empty()) return;
  if (!options.chunks.empty() || !options.filters.empty() || options.compact ||
      (is_virtual && !options.external.empty())) {
    fail(Errc::invalid_argument, "{} cannot be combined with chunks, filters or another layout",
         is_virtual ? "virtual sources" : "external storage");
  }
}

void add_messages(ObjectHeader& header, Widths widths, const ElementType& element, const format::Dataspace& space,
                  Bytes fill, const std::vector<Filter>& filters, Bytes external, const format::DataLayout& layout) {
  Encoder out(widths);
  const auto add = [&](MessageType type, std::uint8_t flags) {
    header.add({.type = type, .flags = flags, .body = out.view()});
    out.clear();
  };
  encode(out, space);
  add(MessageType::dataspace, 0);
  add(MessageType::datatype, element.encode_to(out));
  format::encode_fill_value(out, fill, {format::usual_allocation(layout.kind)});
  add(MessageType::fill_value, format::MessageFlags::constant);
  if (!filters.empty()) {
    format::encode(out, filters);
    add(MessageType::filters, format::MessageFlags::constant);
  }
  if (!external.empty()) {
    out.bytes(external);
    add(MessageType::external_files, format::MessageFlags::constant);
  }
  encode(out, layout);
  add(MessageType::layout, 0);
}

}  // namespace

Shape describe_chunks(const format::Dataspace& space, std::size_t element_size, const DatasetOptions& options) {
  if (space.is_null || space.shape.empty() || options.compact) {
    fail(Errc::invalid_argument, "a {} dataset cannot have chunks, filters or room to grow",
         options.compact ? "compact"
         : space.is_null ? "null"
                         : "scalar");
  }
  Shape chunk = options.chunks.empty() ? choose_chunks(space.shape, space.max_shape, element_size) : options.chunks;
  if (chunk.rank() != space.shape.rank() || std::ranges::count(chunk, 0) > 0) {
    fail(Errc::invalid_argument, "chunks of {} do not suit the shape {}", to_string(chunk), to_string(space.shape));
  }
  // libhdf5 creates no chunk that is larger than the dataset can become.
  for (std::size_t axis = 0; axis < chunk.rank(); ++axis) {
    if (space.max_shape[axis] > 0) chunk[axis] = std::min(chunk[axis], space.max_shape[axis]);
  }
  if (chunk.elements() > std::numeric_limits<std::uint32_t>::max() / element_size) {
    fail(Errc::out_of_range, "chunks of {} would reach the format's limit of 4 GiB", to_string(chunk));
  }
  return chunk;
}

ObjectHeader new_dataset_header(FileState& file, const ElementType& element, const Shape& shape,
                                const DatasetOptions& options) {
  require_one_layout(options);
  const format::Dataspace space = describe_space(shape, options);
  const Buffer fill = describe_fill(file, element.type, options.fill);
  const std::uint64_t size = checked_multiply(space.shape.elements(), element.type.size(), Errc::out_of_range);

  format::DataLayout layout;
  std::vector<Filter> filters;
  Buffer compact;
  if (options.is_virtual || !options.sources.empty()) {
    layout = VirtualStore::create(file, space, options.sources);
  } else if (!options.chunks.empty() || !options.filters.empty() ||
             (space.max_shape != space.shape && options.external.empty())) {
    layout.kind = Layout::chunked;
    layout.chunk = describe_chunks(space, element.type.size(), options);
    layout.element_size = element.type.size();
    filters = configure_filters(options.filters, {element.type, layout.chunk, fill});
    if (file.format >= Format::v1_10) choose_newer_index(layout, space.max_shape, !filters.empty());
  } else if (options.compact) {
    if (size > largest_compact) {
      fail(Errc::out_of_range, "a compact dataset holds {} bytes at most, and this has {}", largest_compact, size);
    }
    compact = Buffer(size);
    FillValue{file, element.type, fill}.spread(compact);
    layout.kind = Layout::compact;
    layout.compact = compact;
  } else {
    layout.size = size;
  }

  Allocator& allocator = file.transaction.space();
  const Extent slot = allocator.allocate_slot();
  Extent names;
  try {
    Encoder external(file.transaction.widths());
    if (!options.external.empty()) {
      ExternalStore::create(file.transaction, space, element.type.size(), options.external, names, external);
    }
    ObjectHeader header(file.transaction, slot, options.track_order ? ordered_prefix : format::HeaderPrefix{});
    add_messages(header, file.transaction.widths(), element, space, fill, filters, external.view(), layout);
    return header;
  } catch (const Error&) {
    allocator.release(names);
    allocator.release(slot);
    throw;
  }
}

}  // namespace pentad
