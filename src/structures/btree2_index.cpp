#include <algorithm>

#include "structures/btree2.hpp"
#include "structures/chunk_index.hpp"

namespace pentad {
namespace {

constexpr std::uint8_t unfiltered_chunks_type = 10;

/// A record is a `ChunkRecord` and then the chunk's coordinates, 8 bytes each.
class BTree2Index final : public ChunkIndex {
 public:
  explicit BTree2Index(const IndexedDataset& dataset)
      : rank_(dataset.layout.chunk.rank()), format_(dataset.record_format()) {
    const auto type = static_cast<std::uint8_t>(unfiltered_chunks_type + format_.client());
    if (dataset.layout.address != no_address) {
      tree_ = std::make_unique<BTree2>(dataset.file, dataset.layout.address, type);
      format_ = format_.sized(tree_->record_size() - std::min(tree_->record_size(), 8 * rank_));
      return;
    }
    Cursor parameters(dataset.layout.index_parameters, {}, "layout message");
    const format::BTree2Header header{.type = type,
                                      .node_size = parameters.u32(),
                                      .record_size = format_.size() + 8 * rank_,
                                      .split_percent = parameters.u8(),
                                      .merge_percent = parameters.u8()};
    if (header.node_size < 2 * header.record_size) parameters.corrupt("its B-tree nodes are too small");
    tree_ = std::make_unique<BTree2>(dataset.file, header);
  }

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    const std::optional<Bytes> record = tree_->find(Seeking{chunk});
    return record ? std::optional(format_.decode(*record)) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    Shape chunk = Shape::filled(rank_, 0);
    tree_->for_each([&](Bytes record) {
      std::memcpy(chunk.data(), record.last(8 * rank_).data(), 8 * rank_);
      visit(chunk, format_.decode(record));
    });
  }

  void for_each_block(BlockVisitor visit) override { tree_->for_each_block(visit); }

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override {
    Encoder out(format_.widths);
    format_.encode(out, record);
    out.bytes(std::as_bytes(chunk));
    tree_->put(Seeking{chunk}, out.view());
  }

  void erase(ChunkCoordinates chunk) override { tree_->erase(Seeking{chunk}); }
  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    layout.address = tree_->write_out();
    return false;
  }

 private:
  struct Seeking {
    int operator()(Bytes record) const {
      const std::byte* coordinates = record.last(8 * chunk.size()).data();
      for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
        const auto found = load_unaligned<std::uint64_t>(coordinates + 8 * axis);
        if (chunk[axis] != found) return chunk[axis] < found ? -1 : 1;
      }
      return 0;
    }

    ChunkCoordinates chunk;
  };

  std::size_t rank_;
  format::ChunkRecordFormat format_;
  std::unique_ptr<BTree2> tree_;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_btree2_index(const IndexedDataset& dataset) {
  return std::make_unique<BTree2Index>(dataset);
}

}  // namespace pentad
