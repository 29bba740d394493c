#include <algorithm>

#include "structures/chunk_index.hpp"

namespace pentad {
namespace {

/// The layout message itself says where the only chunk is.
class SingleChunkIndex final : public ChunkIndex {
 public:
  explicit SingleChunkIndex(const IndexedDataset& dataset)
      : origin_(Shape::filled(dataset.layout.chunk.rank(), 0)), is_filtered_(dataset.is_filtered) {
    const format::DataLayout& layout = dataset.layout;
    const std::uint64_t size = layout.size != format::unknown_size ? layout.size : dataset.record_format().chunk_size;
    record_ = {{layout.address, size}, layout.filter_mask};
  }

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    require_only(chunk);
    return record_.extent.exists() ? std::optional(record_) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    if (record_.extent.exists()) visit(origin_, record_);
  }

  void for_each_block(BlockVisitor /*visit*/) override {}

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override {
    require_only(chunk);
    record_ = record;
  }

  void erase(ChunkCoordinates chunk) override { put(chunk, {}); }

  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    layout.address = record_.extent.address;
    layout.size = is_filtered_ ? record_.extent.size : format::unknown_size;
    layout.filter_mask = record_.filter_mask;
    return false;
  }

 private:
  void require_only(ChunkCoordinates chunk) const {
    if (!std::ranges::equal(chunk, origin_)) fail(Errc::corrupt, "damaged layout: one chunk cannot hold the dataset");
  }

  Shape origin_;
  bool is_filtered_;
  ChunkRecord record_;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_single_chunk_index(const IndexedDataset& dataset) {
  return std::make_unique<SingleChunkIndex>(dataset);
}

}  // namespace pentad
