#include "file/copy_data.hpp"

#include <algorithm>
#include <vector>

#include "base/process.hpp"
#include "dataset/blocks.hpp"
#include "dataset/cache_budget.hpp"
#include "dataset/new_dataset.hpp"
#include "storage/scratch_storage.hpp"

namespace pentad {
namespace {

/// Chunks that pass through should still be in the processor's cache when they are written.
constexpr std::uint64_t raw_batch = 1 * mib;
constexpr std::uint64_t least_block = 4 * mib;
/// Data in one piece is read and written in runs of about this share of its usual tile.
constexpr std::size_t runs_per_tile = 16;
/// Beyond this, a temporary file costs less than the repeated decoding.
constexpr double most_blocks_per_chunk = 1.5;

bool is_chunked(const StoredDataset& dataset) { return dataset.layout() == Layout::chunked; }

bool can_pass_through(const StoredDataset& from, const StoredDataset& to) {
  const auto is_same = [](const Filter& a, const Filter& b) { return a.id == b.id && a.parameters == b.parameters; };
  return from.element().type.is_plain() && is_chunked(from) && from.chunks() == to.chunks() &&
         std::ranges::equal(from.filters(), to.filters(), is_same);
}

void pass_through(const DataCopy& copy) {
  const std::vector<ChunkInfo> chunks = copy.from.stored_chunks();
  Buffer room;
  for (auto next = chunks.begin(); next != chunks.end();) {
    const auto first = next;
    std::uint64_t size = 0;
    while (next != chunks.end() && size < raw_batch) size += next++->size;
    const std::span batch(first, next);
    room.resize(0);
    room.resize(size);
    if (!copy.from.read_raw_chunks(batch, room)) fail(Errc::invalid_argument, "it changed while it was being copied");
    {
      const std::shared_lock gate = copy.destination.begin_change();
      Bytes rest = room;
      for (const ChunkInfo& chunk : batch) {
        copy.to.write_raw_chunk(chunk.origin, rest.first(chunk.size), chunk.filter_mask);
        rest = rest.subspan(chunk.size);
      }
    }
    copy.report(static_cast<double>(next - chunks.begin()) / static_cast<double>(chunks.size()));
  }
}

/// A dataset's stored elements, unfiltered, in a temporary file.
class Spill {
 public:
  Spill(const std::filesystem::path& folder, const StoredDataset& like, const Shape& extent, const Shape& chunks)
      : file_(OpenFile::New{}, open_scratch_storage(folder), {}) {
    const Datatype type(like.element().type.size(), OpaqueType{});
    DatasetOptions options{.chunks = chunks};
    if (!like.fill().empty()) options.fill = Scalar{type, {like.fill().begin(), like.fill().end()}};
    object_ = file_.create(new_dataset_header(file_.state(), {type}, extent, options));
  }
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill() {
    // Another thread may be spilling one of its chunks, under the gate.
    const std::lock_guard gate(file_.state().gate);
    object_->abandon();
  }

  StoredDataset& dataset() const { return static_cast<StoredDataset&>(*object_); }

 private:
  OpenFile file_;
  std::shared_ptr<StoredObject> object_;
};

/// Moves elements a block at a time. Each block is decoded on all cores, and encoded behind the reading of the next.
class Recoder {
 public:
  explicit Recoder(const DataCopy& copy)
      : copy_(copy),
        extent_(copy.to.space().shape),
        element_size_(copy.from.element().type.size()),
        from_grain_(grain_of(copy.from)),
        to_grain_(grain_of(copy.to)) {
    if (!is_chunked(copy.from)) return;
    std::uint64_t chunks = 1;
    for (std::size_t axis = 0; axis < extent_.rank(); ++axis) {
      chunks = checked_multiply(chunks, divide_up(extent_[axis], from_grain_[axis]), Errc::out_of_range);
    }
    written_ = copy.from.stored_chunks();
    is_sparse_ = written_.size() < chunks;
    if (!is_sparse_) written_.clear();
  }

  void run() {
    const Shape block = block_of(to_grain_, from_grain_);
    if (blocks_per_chunk(extent_, from_grain_, block) <= most_blocks_per_chunk) {
      return fill_copy(copy_.from, block, 0);
    }
    const Shape first_block = block_of(from_grain_, to_grain_);
    Shape pieces = block;
    for (std::size_t axis = 0; axis < pieces.rank(); ++axis) pieces[axis] = std::min(block[axis], first_block[axis]);
    const Spill spill(copy_.destination.folder(), copy_.from, extent_, pieces);
    for_each(first_block, from_grain_, [&](const Selection& selection, double done) {
      const Bytes elements = read(copy_.from, selection);
      with_context([] { return "temporary file"; }, [&] { spill.dataset().write_stored(selection, elements); });
      end_block(done / 2);
    });
    fill_copy(spill.dataset(), block, 0.5);
  }

 private:
  Shape grain_of(const StoredDataset& dataset) const {
    return is_chunked(dataset) ? dataset.chunks() : ChunkGrid::tiling(extent_, runs_per_tile * element_size_).chunk;
  }

  Shape block_of(const Shape& whole, const Shape& other) const {
    const std::uint64_t per_thread = 2 * std::max(whole.elements(), other.elements());
    const std::uint64_t busy = per_thread * thread_count();
    return choose_block({.extent = extent_,
                         .whole = whole,
                         .other = other,
                         .least = std::max(least_block / element_size_, busy),
                         .most = std::max(copy_.memory / element_size_, per_thread)});
  }

  void for_each(const Shape& block, const Shape& whole, BlockSelectionVisitor visit) const {
    if (!is_sparse_) return for_each_block_of(extent_, block, visit);
    for_each_block_of(extent_, block, whole, {from_grain_, written_}, visit);
  }

  Bytes read(StoredDataset& dataset, const Selection& selection) {
    room_.resize(0);
    room_.resize(selection.shape_in(extent_).elements() * element_size_);
    dataset.read_stored(selection, room_);
    return room_;
  }

  void fill_copy(StoredDataset& from, const Shape& block, double done_before) {
    for_each(block, to_grain_, [&](const Selection& selection, double done) {
      const Bytes elements =
          copy_.elements.copy(copy_.from.element().type, copy_.to.element().type, read(from, selection));
      {
        const std::shared_lock gate = copy_.destination.begin_change();
        copy_.to.write_stored(selection, elements);
      }
      end_block(done_before + (1 - done_before) * done);
    });
  }

  void end_block(double done) const {
    CacheBudget::instance().relieve();
    copy_.report(done);
  }

  const DataCopy& copy_;
  Shape extent_;
  std::size_t element_size_;
  Shape from_grain_;
  Shape to_grain_;
  bool is_sparse_ = false;
  std::vector<ChunkInfo> written_;
  Buffer room_;
};

}  // namespace

std::uint64_t settled_size(StoredDataset& dataset) {
  if (dataset.has_changed()) {
    dataset.file().transaction.require_writable();
    const std::shared_lock gate(dataset.file().gate);
    dataset.drain();
  }
  return std::ranges::count(dataset.space().shape, 0) > 0 ? 0 : dataset.stored_size();
}

void copy_data(const DataCopy& copy) {
  if (can_pass_through(copy.from, copy.to)) return pass_through(copy);
  Recoder(copy).run();
}

}  // namespace pentad
