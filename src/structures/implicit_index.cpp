#include "structures/chunk_numbering.hpp"

namespace pentad {
namespace {

/// All chunks lie side by side, unfiltered. If one has to move, the index becomes a fixed array.
class ImplicitIndex final : public ChunkIndex {
 public:
  explicit ImplicitIndex(const IndexedDataset& dataset)
      : file_(dataset.file),
        layout_(dataset.layout),
        max_shape_(dataset.max_shape),
        numbering_(dataset, 0),
        chunk_size_(dataset.record_format().chunk_size) {
    if (dataset.is_filtered) fail(Errc::corrupt, "damaged layout: filtered chunks need an index");
    if (is_allocated()) file_.require_inside({layout_.address, checked_multiply(numbering_.count(), chunk_size_)});
  }

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    if (array_) return array_->find(chunk);
    return is_allocated() ? std::optional(record_of(numbering_.number_of(chunk))) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    if (array_) return array_->for_each(visit);
    for (std::uint64_t number = 0; is_allocated() && number < numbering_.count(); ++number) {
      visit(numbering_.chunk_numbered(number), record_of(number));
    }
  }

  void for_each_block(BlockVisitor visit) override {
    if (array_) array_->for_each_block(visit);
  }

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override { array().put(chunk, record); }
  void erase(ChunkCoordinates chunk) override { array().erase(chunk); }

  bool write_out(format::DataLayout& layout, Annex annex) override {
    if (!array_) return false;
    choose_newer_index(layout, max_shape_, false);
    return array_->write_out(layout, annex);
  }

 private:
  bool is_allocated() const { return layout_.address != no_address; }
  ChunkRecord record_of(std::uint64_t number) const { return {{layout_.address + number * chunk_size_, chunk_size_}}; }

  ChunkIndex& array() {
    if (array_) return *array_;
    format::DataLayout layout = layout_;
    layout.address = no_address;
    choose_newer_index(layout, max_shape_, false);
    std::unique_ptr<ChunkIndex> array = open_chunk_index({file_, layout, max_shape_, false});
    for_each([&](ChunkCoordinates chunk, const ChunkRecord& record) { array->put(chunk, record); });
    return *(array_ = std::move(array));
  }

  Transaction& file_;
  format::DataLayout layout_;
  Shape max_shape_;
  ChunkNumbering numbering_;
  std::uint64_t chunk_size_;
  std::unique_ptr<ChunkIndex> array_;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_implicit_index(const IndexedDataset& dataset) {
  return std::make_unique<ImplicitIndex>(dataset);
}

}  // namespace pentad
