#include "dataset/virtual_io.hpp"

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <utility>

#include "base/process.hpp"
#include "base/thread_pool.hpp"
#include "dataset/virtual_plan.hpp"

namespace pentad {
namespace {

/// Less work than this is done before a sleeping thread could help.
constexpr std::uint64_t smallest_shared_cost = 768 * kib;
constexpr std::uint64_t decode_factor = 8;

/// The caller's memory, narrowed to what one transfer moves.
template <class Memory>
Memory narrowed(const Memory& whole, const SourceTransfer& transfer) {
  Memory memory = whole;
  using Byte = std::conditional_t<std::same_as<Memory, Source>, const std::byte, std::byte>;
  memory.data = static_cast<Byte*>(whole.data) + transfer.first * whole.type.size();
  memory.shape = transfer.memory_shape;
  memory.part = &transfer.in_memory;
  return memory;
}

class VirtualReader {
 public:
  VirtualReader(const DatasetAccess& access, VirtualPlan& plan, const Target& target)
      : access_(access), plan_(plan), target_(target) {}

  void read() {
    is_filled_ = !plan_.are_disjoint() || plan_.mapped_elements() < plan_.selected_elements();
    if (is_filled_) fill(plan_.selection(), target_);
    for (const SourceUse& use : plan_.uses()) take(use);
    run_wave();
  }

 private:
  void fill(const Selection& selection, const Target& target) const {
    const StoredDataset& dataset = access_.dataset();
    with_context([] { return "fill value"; },
                 [&] {
                   read_repeated({dataset.file(), dataset.element().type, plan_.shape(), selection}, dataset.fill(),
                                 target);
                 });
  }

  void take(const SourceUse& use) {
    OpenedSource source = plan_.open(use, access_.options().fill_missing_sources);
    if (source.elements < use.elements && !is_filled_) {
      for (const SourceTransfer& gap : plan_.place_of(use)) fill(gap.in_source, narrowed(target_, gap));
    }
    if (source.elements == 0) return;
    const StoredDataset& dataset = source.access->dataset();
    const bool is_filtered = !dataset.filters().empty();
    const std::uint64_t cost = source.elements * dataset.element().type.size() * (is_filtered ? decode_factor : 1);
    // A pool thread may hold locks when it picks up a share, so it reads only where reading takes none.
    const bool may_share = plan_.are_disjoint() && target_.type.is_plain() && dataset.runs_on_any_thread() &&
                           !dataset.file().transaction.is_writable();
    // A large copy uses all threads by itself.
    if (!may_share || (!is_filtered && cost >= smallest_shared_cost)) return run(source);
    wave_.push_back(std::move(source));
    wave_cost_ += cost;
    // Each source in a wave may hold a descriptor.
    if (wave_.size() >= std::clamp<std::size_t>(2 * thread_count(), 8, 16)) run_wave();
  }

  void run(const OpenedSource& source) const {
    source.for_each_transfer(
        [&](const SourceTransfer& transfer) { source.access->read(narrowed(target_, transfer), transfer.in_source); });
  }

  void run_wave() {
    if (std::exchange(wave_cost_, 0) >= smallest_shared_cost) {
      parallel_for(wave_.size(), [&](std::size_t index) { run(wave_[index]); });
    } else {
      for (const OpenedSource& source : wave_) run(source);
    }
    wave_.clear();
  }

  const DatasetAccess& access_;
  VirtualPlan& plan_;
  const Target& target_;
  bool is_filled_ = false;
  std::vector<OpenedSource> wave_;
  std::uint64_t wave_cost_ = 0;
};

/// Which elements of the caller's memory have gone to some source, where mappings overlap and so counting cannot tell.
class Coverage {
 public:
  explicit Coverage(const Source& source) : is_covered_(source.shape.elements()) {}

  void add(const SourceTransfer& transfer) {
    for_each_offset(transfer, [&](std::uint64_t offset) { is_covered_[offset] = true; });
  }
  std::uint64_t count_missing(const Source& source) const {
    std::uint64_t missing = 0;
    for_each_offset({.memory_shape = source.shape, .in_memory = source.part != nullptr ? *source.part : Selection()},
                    [&](std::uint64_t offset) { missing += is_covered_[offset] ? 0 : 1; });
    return missing;
  }

 private:
  template <class Visit>
  static void for_each_offset(const SourceTransfer& transfer, const Visit& visit) {
    for (const SelectedRun& run : runs_of(transfer.in_memory, transfer.memory_shape)) {
      for (std::uint64_t index = 0; index < run.length; ++index) visit(transfer.first + run.offset + index);
    }
  }

  std::vector<bool> is_covered_;
};

}  // namespace

void read_virtual(const DatasetAccess& access, const Target& target, const Selection& selection) {
  const StoredDataset& dataset = access.dataset();
  VirtualStore& store = *dataset.virtual_store();
  const std::shared_ptr<const Measure> measure = store.measure(access, selection);
  if (measure->missing && !access.options().fill_missing_sources && store.depends_on_end(*measure, selection)) {
    refuse_missing(store.mappings().list[*measure->missing], 0);
  }
  Datatype type;
  const Target memory = fit_target({dataset.file(), dataset.element().type, measure->shape, selection}, target, type);
  if (selection.shape_in(measure->shape).elements() == 0) return;
  VirtualPlan plan(access, *measure, selection, memory.part, memory.shape);
  VirtualReader(access, plan, memory).read();
}

void write_virtual(const DatasetAccess& access, const Source& source, const Selection& selection,
                   void (DatasetAccess::*step)(const Source&, const Selection&) const) {
  const StoredDataset& dataset = access.dataset();
  const std::shared_ptr<const Measure> measure = dataset.virtual_store()->measure(access, selection);
  Datatype type;
  const Source memory = fit_source({dataset.file(), dataset.element().type, measure->shape, selection}, source, type);
  if (selection.shape_in(measure->shape).elements() == 0) return;

  VirtualPlan plan(access, *measure, selection, memory.part, memory.shape);
  std::optional<Coverage> coverage;
  if (!plan.are_disjoint()) coverage.emplace(memory);
  std::uint64_t written = 0;
  for (const SourceUse& use : plan.uses()) {
    const OpenedSource opened = plan.open(use, false);
    opened.for_each_transfer([&](const SourceTransfer& transfer) {
      (*opened.access.*step)(narrowed(memory, transfer), transfer.in_source);
      if (coverage) coverage->add(transfer);
    });
    written += opened.elements;
  }
  const std::uint64_t unmapped = coverage ? coverage->count_missing(memory) : plan.selected_elements() - written;
  if (unmapped > 0) fail(Errc::out_of_range, "{} of the selected elements are mapped to no source", unmapped);
}

}  // namespace pentad
