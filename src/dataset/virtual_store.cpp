#include "dataset/virtual_store.hpp"

#include <algorithm>
#include <utility>

#include "dataset/dataset_access.hpp"
#include "format/virtual_sources.hpp"
#include "model/slice.hpp"

namespace pentad {
namespace {

/// A name with `%b` can be made to lead to the same file for every number.
constexpr std::uint64_t most_numbered_sources = std::uint64_t{1} << 20;

/// Whether two selections take turns on some axis. Their boxes meet.
bool interleave(const Selection& first, const Selection& second) {
  for (std::size_t axis = 0; axis < std::min(first.slices().size(), second.slices().size()); ++axis) {
    const Slice& a = first.slices()[axis];
    const Slice& b = second.slices()[axis];
    if (a.step != b.step) continue;
    const auto [earlier, later] = std::minmax(a, b, [](const Slice& x, const Slice& y) { return x.start < y.start; });
    const std::uint64_t shift = (later.start - earlier.start) % a.step;
    if (shift >= earlier.block && a.step - shift >= later.block) return true;
  }
  return false;
}

/// False when in doubt, which costs only speed.
bool are_disjoint(const Mappings& mappings) {
  std::size_t pairs_left = 64 * mappings.list.size() + 65536;
  for (std::size_t index = 0; index < mappings.list.size(); ++index) {
    for (const std::size_t other : mappings.boxes.meeting(mappings.boxes[index])) {
      if (other == index) continue;
      if (--pairs_left == 0) return false;
      if (!interleave(mappings.list[index].stated().in_virtual, mappings.list[other].stated().in_virtual)) return false;
    }
  }
  return true;
}

Mappings index_sources(std::vector<VirtualSource> sources, std::size_t rank) {
  Mappings mappings{.least_shape = Shape::filled(rank, 0)};
  mappings.list.reserve(sources.size());
  std::vector<Bounds> boxes;
  for (VirtualSource& source : sources) {
    const Mapping& mapping = mappings.list.emplace_back(std::move(source), rank, Errc::corrupt);
    if (mapping.virtual_axis()) mappings.growing.push_back(boxes.size());
    const Bounds& box = boxes.emplace_back(bounds_of(mapping.stated().in_virtual, rank));
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (box.stop[axis] != unlimited)
        mappings.least_shape[axis] = std::max(mappings.least_shape[axis], box.stop[axis]);
    }
  }
  mappings.boxes = BoxTree(std::move(boxes));
  mappings.are_disjoint = are_disjoint(mappings);
  return mappings;
}

std::unique_ptr<DatasetAccess> open(const DatasetAccess& access, const Mapping& mapping, std::uint64_t block) {
  return access.open_source(mapping.file(block), mapping.dataset(block));
}

/// How many indices a growing mapping fills on its unlimited axis, or nothing if its source is missing.
std::optional<std::uint64_t> count_indices(const DatasetAccess& access, const Mapping& mapping) {
  const std::unique_ptr<DatasetAccess> source = open(access, mapping, 0);
  if (!source) return std::nullopt;
  const Shape extent = source->space().shape;
  return count_within(mapping.in_source(extent), *mapping.source_axis(), extent[*mapping.source_axis()]);
}

/// Numbered sources are sought from where the `previous` search ended.
Measure measure_sources(const DatasetAccess& access, const Mappings& mappings, const Shape& stored,
                        const Measure* previous) {
  Measure measure{stored, stored, previous != nullptr ? previous->blocks : std::vector<std::uint64_t>()};
  for (const std::size_t index : mappings.growing) {
    const std::size_t axis = *mappings.list[index].virtual_axis();
    measure.shape[axis] = mappings.least_shape[axis];
  }
  for (const std::size_t index : mappings.growing) {
    const Mapping& mapping = mappings.list[index];
    std::uint64_t block = 0;
    const auto count = [&]() -> std::optional<std::uint64_t> {
      if (!mapping.is_numbered()) return count_indices(access, mapping);
      measure.blocks.resize(mappings.list.size());
      for (block = measure.blocks[index]; open(access, mapping, block); ++block) {
        if (block == most_numbered_sources) fail(Errc::unsupported, "there are more than {} such sources", block);
      }
      measure.blocks[index] = block;
      return checked_multiply(block, mapping.growing().block);
    };
    const std::optional<std::uint64_t> indices = with_context([&] { return mapping.describe(block); }, count);
    if (!indices) measure.missing = index;
    if (indices.value_or(0) == 0) continue;
    const std::size_t axis = *mapping.virtual_axis();
    const std::uint64_t stop = first_indices(mapping.stated().in_virtual, axis, *indices).slices()[axis].stop;
    measure.shape[axis] = std::max(measure.shape[axis], stop);
  }
  measure.shape.elements();
  return measure;
}

}  // namespace

VirtualStore::VirtualStore(const StoreContext& context, FileState& file)
    : TiledStore(context),
      file_(file),
      heap_id_{context.layout.address == no_address ? 0 : context.layout.address, context.layout.heap_index},
      rank_(context.space.shape.rank()) {}

format::DataLayout VirtualStore::create(FileState& file, const format::Dataspace& space,
                                        std::span<const VirtualSource> sources) {
  format::DataLayout layout{.version = 4, .kind = Layout::virtual_sources};
  if (sources.empty()) return layout;
  std::vector<VirtualSource> checked;
  checked.reserve(sources.size());
  for (const VirtualSource& source : sources) {
    with_context([&] { return fmt::format("source {} in {}", source.dataset, source.file); },
                 [&] { checked.push_back(Mapping::for_new(source, space).stated()); });
  }
  Encoder out(file.transaction.widths());
  format::encode(out, checked);
  const format::GlobalHeapId id = file.global_heap.add(out.view());
  layout.address = id.collection;
  layout.heap_index = id.index;
  return layout;
}

void VirtualStore::refuse() { fail(Errc::unsupported, "a virtual dataset has no elements of its own"); }

const Mappings& VirtualStore::mappings() {
  const std::lock_guard lock(mutex_);
  if (mappings_) return *mappings_;
  std::vector<VirtualSource> sources;
  if (heap_id_.collection != 0) {
    const std::shared_ptr<const HeapCollection> collection = file_.global_heap.load(heap_id_.collection);
    sources = format::decode_virtual_sources(
        {collection->object(heap_id_.index), file_.transaction.widths(), "list of virtual sources"});
  }
  return mappings_.emplace(index_sources(std::move(sources), rank_));
}

bool VirtualStore::depends_on_end(const Measure& measure, const Selection& selection) {
  const Mappings& all_mappings = mappings();
  if (all_mappings.growing.empty()) return false;
  const Bounds box = bounds_of(selection, rank_);
  return std::ranges::any_of(all_mappings.growing, [&](std::size_t index) {
    const std::size_t axis = *all_mappings.list[index].virtual_axis();
    return box.stop[axis] > measure.shape[axis];
  });
}

std::shared_ptr<const Measure> VirtualStore::measure(const DatasetAccess& access, const Selection& selection) {
  const Shape stored = access.dataset().space().shape;
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Measure> known = measure_;
  lock.unlock();
  if (known && known->stored_shape == stored) {
    const bool may_be_stale = file_.transaction.is_writable() || known->missing;
    if (!may_be_stale || !depends_on_end(*known, selection)) return known;
  }
  auto fresh = std::make_shared<const Measure>(measure_sources(access, mappings(), stored, known.get()));
  lock.lock();
  return measure_ = std::move(fresh);
}

}  // namespace pentad
