#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/box_tree.hpp"
#include "dataset/tiled_store.hpp"
#include "dataset/virtual_mapping.hpp"
#include "objects/file_state.hpp"

namespace pentad {

class DatasetAccess;

/// A virtual dataset's list of sources, indexed by where they go.
struct Mappings {
  std::vector<Mapping> list;
  BoxTree boxes;
  /// Those that have an unlimited axis.
  std::vector<std::size_t> growing;
  /// The smallest shape that holds every axis that is not unlimited.
  Shape least_shape;
  /// False if two may map to the same element, in which case the later one counts.
  bool are_disjoint = true;
};

/// How far a virtual dataset's sources reached when they were last looked at.
struct Measure {
  Shape stored_shape;
  Shape shape;
  /// By mapping, if any is numbered: how many of its sources exist before the first that does not.
  std::vector<std::uint64_t> blocks;
  /// A growing source that is missing, so that `shape` may be too short.
  std::optional<std::size_t> missing;
};

/// What stands in for the store of a virtual dataset, which has no elements of its own. Thread-safe.
class VirtualStore final : public TiledStore {
 public:
  VirtualStore(const StoreContext& context, FileState& file);

  /// Checks a new dataset's sources, stores them, and returns its layout.
  static format::DataLayout create(FileState& file, const format::Dataspace& space,
                                   std::span<const VirtualSource> sources);

  /// Where the sources are listed. There is no collection if there are none.
  format::GlobalHeapId heap_id() const noexcept { return heap_id_; }
  const Mappings& mappings();
  /// A folder that the program gives, in which sources are sought first.
  std::string prefix() {
    const std::lock_guard lock(mutex_);
    return prefix_;
  }
  void set_prefix(std::string prefix) {
    const std::lock_guard lock(mutex_);
    prefix_ = std::move(prefix);
  }

  /// The shape is what libhdf5 calls the last available. In a writable file, sources are looked at again if the
  /// selection runs to the end of an unlimited axis, or beyond. In a read-only file they are looked at once.
  std::shared_ptr<const Measure> measure(const DatasetAccess& access, const Selection& selection);
  bool depends_on_end(const Measure& measure, const Selection& selection);

  void read(Address /*address*/, std::span<const MutableBytes> /*parts*/) override { refuse(); }
  void write(Address /*address*/, std::span<const Bytes> /*parts*/) override { refuse(); }
  Bytes resident(Extent /*extent*/) override { return {}; }
  bool runs_on_any_thread() const override { return false; }
  std::uint64_t stored_size() override { return 0; }
  void for_each_block(BlockVisitor /*visit*/) override {}
  bool write_out(format::DataLayout& /*layout*/, Annex /*annex*/) override { return false; }

  /// For a call that would need the elements to be in this dataset.
  [[noreturn]] static void refuse();

 private:
  Address start() const override { refuse(); }

  FileState& file_;
  format::GlobalHeapId heap_id_;
  std::size_t rank_;
  /// Guards the rest. It is not held while sources are open.
  std::mutex mutex_;
  std::string prefix_;
  std::optional<Mappings> mappings_;
  std::shared_ptr<const Measure> measure_;
};

}  // namespace pentad
