#pragma once

#include <memory>
#include <vector>

#include "dataset/dataset_access.hpp"
#include "dataset/virtual_request.hpp"
#include "dataset/virtual_store.hpp"

namespace pentad {

/// A source that a call needs, as far as can be told without opening it.
struct SourceUse {
  const Mapping* mapping;
  std::uint64_t block;
  /// With a stop on every axis.
  Selection in_virtual;
  /// How many of the selected elements it should have.
  std::uint64_t elements;
};

struct OpenedSource {
  const SourceUse* use;
  /// Null if the source is missing.
  std::unique_ptr<DatasetAccess> access;
  std::vector<SourceTransfer> transfers;
  /// How many of the selected elements it has.
  std::uint64_t elements = 0;

  /// Names the source in any error.
  void for_each_transfer(FunctionRef<void(const SourceTransfer&)> visit) const;
};

[[noreturn]] void refuse_missing(const Mapping& mapping, std::uint64_t block);

/// Which sources one call on a virtual dataset needs, and what it takes from each. It refers to its arguments.
class VirtualPlan {
 public:
  /// The last three are as for `VirtualRequest`.
  VirtualPlan(const DatasetAccess& access, const Measure& measure, const Selection& selection, const Selection* part,
              const Shape& memory_shape);

  const Shape& shape() const noexcept { return measure_.shape; }
  const Selection& selection() const noexcept { return selection_; }
  /// In the order of the dataset's list.
  const std::vector<SourceUse>& uses() const noexcept { return uses_; }
  bool are_disjoint() const noexcept { return mappings_.are_disjoint || uses_.size() <= 1; }
  std::uint64_t selected_elements() const { return selection_.shape_in(shape()).elements(); }
  std::uint64_t mapped_elements() const noexcept { return mapped_elements_; }

  /// If `tolerant`, a source that is missing or too short on its first axis gives fewer elements, and is no error.
  OpenedSource open(const SourceUse& use, bool tolerant);
  /// Where a source's elements go, with selections of the virtual dataset in place of the source's.
  std::vector<SourceTransfer> place_of(const SourceUse& use) { return request_.match(use.in_virtual); }

 private:
  void add_uses(std::size_t index, const Bounds& selected);
  void add_use(const Mapping& mapping, std::uint64_t block, Selection in_virtual);
  std::vector<SourceTransfer> match(const SourceUse& use, const Shape& extent, bool tolerant);

  const DatasetAccess& access_;
  const Mappings& mappings_;
  const Measure& measure_;
  const Selection& selection_;
  VirtualRequest request_;
  std::vector<SourceUse> uses_;
  std::uint64_t mapped_elements_ = 0;
};

}  // namespace pentad
