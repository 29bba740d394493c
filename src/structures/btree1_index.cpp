#include "structures/btree1.hpp"
#include "structures/chunk_index.hpp"

namespace pentad {
namespace {

class BTree1Index final : public ChunkIndex {
 public:
  explicit BTree1Index(const IndexedDataset& dataset)
      : chunk_shape_(dataset.layout.chunk),
        element_size_(dataset.layout.element_size),
        tree_(dataset.file,
              {.type = format::BTree1Shape::Type::chunks,
               .key_size = format::chunk_key_size(chunk_shape_.rank()),
               .capacity = 2 * std::size_t{dataset.file.ranks().chunk},
               .widths = dataset.file.widths()},
              dataset.layout.address) {}

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    const Seeking seeking{chunk, chunk_shape_};
    const std::optional<BTree1::Entry> entry = tree_.find(seeking);
    return entry && seeking(entry->key) == 0 ? std::optional(record_of(*entry)) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    Shape chunk = chunk_shape_;
    tree_.for_each([&](BTree1::Entry entry) {
      for (std::size_t axis = 0; axis < chunk.rank(); ++axis) {
        const std::uint64_t position = format::chunk_key_position(entry.key, axis);
        if (position % chunk_shape_[axis] != 0) fail(Errc::corrupt, "damaged chunk index: a chunk is off the grid");
        chunk[axis] = position / chunk_shape_[axis];
      }
      visit(chunk, record_of(entry));
    });
  }

  void for_each_block(BlockVisitor visit) override { tree_.for_each_block(visit); }
  bool is_tidy() override { return tree_.has_true_siblings(); }

  void verify() override {
    tree_.verify_closing_keys([&](Bytes key, BTree1::Entry last) {
      for (std::size_t axis = 0; axis < chunk_shape_.rank(); ++axis) {
        const std::uint64_t bound = format::chunk_key_position(key, axis) / chunk_shape_[axis];
        const std::uint64_t chunk = format::chunk_key_position(last.key, axis) / chunk_shape_[axis];
        if (bound != chunk) return bound > chunk;
      }
      return format::chunk_key_position(key, chunk_shape_.rank()) >= element_size_;
    });
  }

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override {
    Encoder key({});
    key.u32(record.extent.size);
    key.u32(record.filter_mask);
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) key.u64(chunk[axis] * chunk_shape_[axis]);
    key.u64(0);
    tree_.put(Seeking{chunk, chunk_shape_}, {key.view(), record.extent.address});
  }

  void erase(ChunkCoordinates chunk) override { tree_.erase(Seeking{chunk, chunk_shape_}); }

  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    const auto successor = [&](Bytes last, MutableBytes out) {
      Encoder key({});
      key.u64(0);
      for (std::size_t axis = 0; axis < chunk_shape_.rank(); ++axis) {
        key.u64(format::chunk_key_position(last, axis) + chunk_shape_[axis]);
      }
      key.u64(element_size_);
      copy_bytes(key.view(), out.data());
    };
    // The position on the first axis, which follows the size and the mask. libhdf5 wants it on the grid.
    Encoder ceiling({});
    ceiling.u64(unlimited - unlimited % chunk_shape_[0]);
    layout.address = tree_.write_out({successor, ceiling.view(), 8});
    return tree_.has_stand_ins();
  }

 private:
  struct Seeking {
    int operator()(Bytes key) const {
      for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
        const std::uint64_t sought = chunk[axis] * chunk_shape[axis];
        const std::uint64_t position = format::chunk_key_position(key, axis);
        if (sought != position) return sought < position ? -1 : 1;
      }
      return 0;
    }

    ChunkCoordinates chunk;
    const Shape& chunk_shape;
  };

  static ChunkRecord record_of(const BTree1::Entry& entry) {
    return {{entry.address, format::chunk_key_stored_size(entry.key)}, format::chunk_key_filter_mask(entry.key)};
  }

  Shape chunk_shape_;
  std::uint64_t element_size_;
  BTree1 tree_;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_btree1_index(const IndexedDataset& dataset) {
  return std::make_unique<BTree1Index>(dataset);
}

}  // namespace pentad
