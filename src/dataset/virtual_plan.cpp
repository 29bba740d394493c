#include "dataset/virtual_plan.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

std::uint64_t count_elements(const std::vector<SourceTransfer>& transfers) {
  std::uint64_t count = 0;
  for (const SourceTransfer& transfer : transfers) count += transfer.elements;
  return count;
}

bool holds_references(const Datatype& type) {
  if (type.is_plain()) return false;
  if (const auto* array = type.as<ArrayType>()) return holds_references(array->element);
  if (const auto* sequence = type.as<SequenceType>()) return holds_references(sequence->element);
  const auto* compound = type.as<CompoundType>();
  return compound == nullptr || std::ranges::any_of(compound->members, holds_references, &Member::type);
}

}  // namespace

void OpenedSource::for_each_transfer(FunctionRef<void(const SourceTransfer&)> visit) const {
  with_context([&] { return use->mapping->describe(use->block); }, [&] { std::ranges::for_each(transfers, visit); });
}

void refuse_missing(const Mapping& mapping, std::uint64_t block) {
  fail(Errc::not_found, "its {} is missing", mapping.describe(block));
}

VirtualPlan::VirtualPlan(const DatasetAccess& access, const Measure& measure, const Selection& selection,
                         const Selection* part, const Shape& memory_shape)
    : access_(access),
      mappings_(access.dataset().virtual_store()->mappings()),
      measure_(measure),
      selection_(selection),
      request_(selection, measure.shape, part, memory_shape) {
  if (!std::ranges::equal(mappings_.least_shape, shape(), std::less_equal())) {
    fail(Errc::corrupt, "damaged layout: its sources are mapped outside its shape {}", to_string(shape()));
  }
  const Bounds selected = bounds_of(selection, shape().rank());
  for (const std::size_t index : mappings_.boxes.meeting(selected)) add_uses(index, selected);
}

void VirtualPlan::add_uses(std::size_t index, const Bounds& selected) {
  const Mapping& mapping = mappings_.list[index];
  const Selection& stated = mapping.stated().in_virtual;
  if (!mapping.virtual_axis()) return add_use(mapping, 0, stated);
  const std::size_t axis = *mapping.virtual_axis();
  if (!mapping.is_numbered()) {
    const std::uint64_t count = count_within(stated, axis, shape()[axis]);
    if (count > 0) add_use(mapping, 0, first_indices(stated, axis, count));
    return;
  }
  const std::uint64_t size = mapping.growing().block;
  const std::uint64_t end =
      std::min(divide_up(count_within(stated, axis, selected.stop[axis]), size), measure_.blocks[index]);
  for (std::uint64_t block = count_within(stated, axis, selected.start[axis]) / size; block < end; ++block) {
    add_use(mapping, block, one_block(stated, axis, block));
  }
}

void VirtualPlan::add_use(const Mapping& mapping, std::uint64_t block, Selection in_virtual) {
  if (in_virtual.shape_in(shape()).elements() == 0) return;
  const std::uint64_t elements = count_elements(request_.match(in_virtual));
  if (elements > 0) uses_.push_back({&mapping, block, std::move(in_virtual), elements});
  mapped_elements_ += elements;
}

std::vector<SourceTransfer> VirtualPlan::match(const SourceUse& use, const Shape& extent, bool tolerant) {
  const Mapping& mapping = *use.mapping;
  Selection in_virtual = use.in_virtual;
  Selection in_source = mapping.in_source(extent);
  bool is_cut = false;
  if (const std::optional<std::size_t> axis = mapping.source_axis()) {
    const std::uint64_t count = std::min(count_within(in_source, *axis, extent[*axis]),
                                         count_within(in_virtual, *mapping.virtual_axis(), unlimited));
    if (count == 0) return {};
    in_source = first_indices(in_source, *axis, count);
    in_virtual = first_indices(in_virtual, *mapping.virtual_axis(), count);
  } else if (tolerant && !in_source.slices().empty() && in_source.slices()[0].stop > extent[0]) {
    const std::uint64_t count = count_within(in_source, 0, extent[0]);
    if (count == 0) return {};
    in_source = first_indices(in_source, 0, count);
    is_cut = true;
  }
  const std::uint64_t given = in_source.shape_in(extent).elements();
  const std::uint64_t wanted = in_virtual.shape_in(shape()).elements();
  if (given == 0 || given > wanted || (given < wanted && !is_cut)) {
    fail(Errc::out_of_range, "{} of its elements are mapped to {} of the virtual dataset", given, wanted);
  }
  return request_.match(in_virtual, in_source, extent);
}

OpenedSource VirtualPlan::open(const SourceUse& use, bool tolerant) {
  const Mapping& mapping = *use.mapping;
  OpenedSource source{&use};
  with_context([&] { return mapping.describe(use.block); },
               [&] {
                 source.access = access_.open_source(mapping.file(use.block), mapping.dataset(use.block));
                 if (!source.access) return;
                 const StoredDataset& dataset = source.access->dataset();
                 if (&dataset.file() != &access_.dataset().file() && holds_references(dataset.element().type)) {
                   fail(Errc::unsupported, "its references have no meaning in the virtual dataset's file");
                 }
                 source.transfers = match(use, source.access->space().shape, tolerant);
               });
  if (!source.access && !tolerant) refuse_missing(mapping, use.block);
  source.elements = count_elements(source.transfers);
  return source;
}

}  // namespace pentad
