#include "structures/array_data_block.hpp"
#include "structures/chunk_numbering.hpp"

namespace pentad {
namespace {

constexpr const char* what = "fixed array header";

/// The array has one data block, which points back to the header. So a change moves both.
class FixedArrayIndex final : public ChunkIndex {
 public:
  explicit FixedArrayIndex(const IndexedDataset& dataset)
      : file_(dataset.file),
        loader_(file_),
        numbering_(dataset, 0),
        records_(dataset.record_format()),
        header_block_{dataset.layout.address, format::fixed_array_header_size(file_.widths())} {
    if (header_block_.exists()) {
      header_ = format::decode_fixed_array_header({file_.read_block(header_block_), file_.widths(), what});
      records_ = records_.sized(header_.element_size);
    } else {
      header_ = {records_.client(), records_.size(), Cursor(dataset.layout.index_parameters, {}, what).u8(),
                 numbering_.count()};
    }
    if (header_.elements < numbering_.count() || header_.page_bits > 32) {
      fail(Errc::corrupt, "damaged {}: it does not suit the dataset", what);
    }
  }

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    return has_data() ? data().get(numbering_.number_of(chunk)) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    if (!has_data()) return;
    data().for_each(
        0, [&](std::uint64_t number, const ChunkRecord& record) { visit(numbering_.chunk_numbered(number), record); });
  }

  void for_each_block(BlockVisitor visit) override {
    if (header_block_.exists()) visit(header_block_, what);
    if (header_.data_block != no_address) visit(data().block(), "array data block");
  }

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override {
    data().set(numbering_.number_of(chunk), record);
  }
  void erase(ChunkCoordinates chunk) override { put(chunk, {}); }

  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    if (data_ && data_->has_changed()) {
      file_.space().release(header_block_);
      header_block_ = file_.space().allocate(header_block_.size);
      data_->write_out(header_block_.address);
      header_.data_block = data_->block().address;
      Encoder out(file_.widths());
      encode(out, header_);
      file_.write(header_block_.address, out.view());
    }
    layout.address = header_block_.address;
    return false;
  }

 private:
  bool has_data() const { return data_ || header_.data_block != no_address; }

  ArrayDataBlock& data() {
    if (data_) return *data_;
    const ArrayDataBlock::Shape shape{.prefix = {"FADB", header_.client, header_block_.address},
                                      .records = records_,
                                      .elements = header_.elements,
                                      .page_bits = header_.page_bits,
                                      .has_bitmap = true};
    return data_.emplace(file_, loader_, shape, header_.data_block);
  }

  Transaction& file_;
  BlockLoader loader_;
  ChunkNumbering numbering_;
  format::ChunkRecordFormat records_;
  Extent header_block_;
  format::FixedArrayHeader header_;
  std::optional<ArrayDataBlock> data_;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_fixed_array_index(const IndexedDataset& dataset) {
  return std::make_unique<FixedArrayIndex>(dataset);
}

}  // namespace pentad
