#include <algorithm>
#include <utility>
#include <vector>

#include "structures/array_data_block.hpp"
#include "structures/chunk_numbering.hpp"

namespace pentad {
namespace {

constexpr const char* header_name = "extensible array header";
constexpr const char* index_name = "extensible array index block";
constexpr const char* secondary_name = "extensible array secondary block";
constexpr std::size_t checksum_size = 4;

/// Every block points back to the header, so the header is published in place, in one write with the dataset's. An
/// array whose header is elsewhere moves whole, once.
class ExtensibleArrayIndex final : public ChunkIndex {
 public:
  explicit ExtensibleArrayIndex(const IndexedDataset& dataset)
      : file_(dataset.file),
        loader_(file_),
        numbering_(dataset, 1),
        records_(dataset.record_format()),
        header_block_{dataset.layout.address, format::extensible_array_header_size(file_.widths())},
        inline_(0, records_) {
    if (header_block_.exists()) {
      header_ = format::decode_extensible_array_header({file_.read_block(header_block_), file_.widths(), header_name});
      records_ = records_.sized(header_.element_size);
    } else {
      Cursor parameters(dataset.layout.index_parameters, {}, header_name);
      header_ = {records_.client(), records_.size(), parameters.u8(), parameters.u8()};
      header_.fewest_pointers = parameters.u8();
      header_.smallest_block = parameters.u8();
      header_.page_bits = parameters.u8();
    }
    check_parameters(header_);
    load_index_block();
  }

  std::optional<ChunkRecord> find(ChunkCoordinates chunk) override {
    const std::uint64_t number = numbering_.number_of(chunk);
    if (number >= header_.length) return std::nullopt;
    if (number < header_.inline_elements) return inline_.get(number);
    const Place place = place_of(number);
    ArrayDataBlock* block = data_block(place.tier, place.block);
    return block != nullptr ? block->get(place.element) : std::nullopt;
  }

  void for_each(ChunkVisitor visit) override {
    for_each_record([&](std::uint64_t number, const ChunkRecord& record) {
      if (number < header_.length) visit(numbering_.chunk_numbered(number), record);
    });
  }

  /// Records beyond the length come back once it grows.
  bool is_tidy() override {
    bool all_count = true;
    for_each_record([&](std::uint64_t number, const ChunkRecord&) { all_count &= number < header_.length; });
    return all_count;
  }

  void for_each_block(BlockVisitor visit) override {
    const auto report = [&](Extent block, const char* what) {
      if (block.exists()) visit(block, what);
    };
    report(header_block_, header_name);
    report(index_block_, index_name);
    for (const Tier& tier : tiers_) report(tier.secondary, secondary_name);
    for_each_data_block([&](ArrayDataBlock& block, std::uint64_t) { report(block.block(), "array data block"); });
  }

  void put(ChunkCoordinates chunk, const ChunkRecord& record) override {
    const std::uint64_t number = numbering_.number_of(chunk);
    if (number >> header_.index_bits != 0) {
      fail(Errc::out_of_range, "an extensible array holds 2^{} chunks at most", header_.index_bits);
    }
    if (number < header_.inline_elements) {
      inline_.set(number, record);
    } else {
      const Place place = place_of(number);
      ArrayDataBlock* block = data_block(place.tier, place.block);
      (block != nullptr ? *block : add_data_block(place)).set(place.element, record);
      tiers_[place.tier].changed = true;
    }
    header_.length = std::max(header_.length, number + 1);
    changed_ = true;
  }

  void erase(ChunkCoordinates chunk) override { put(chunk, {}); }

  bool write_out(format::DataLayout& layout, Annex annex) override {
    if (!std::exchange(changed_, false)) return false;
    if (const Extent place = annex(header_block_); place != header_block_) move_header(place);
    for (std::size_t tier = 0; tier < tiers_.size(); ++tier) write_tier(tier);
    write_index_block();
    Encoder out(file_.widths());
    encode(out, header_);
    file_.publish(Step::object, header_block_.address, out.view());
    layout.address = header_block_.address;
    return false;
  }

 private:
  struct Tier {
    /// Undefined for the tiers in the index block.
    Extent secondary;
    /// Empty until loaded, and in a tier that has no blocks yet.
    std::vector<Address> addresses;
    std::vector<std::unique_ptr<ArrayDataBlock>> blocks;
    Buffer bitmap;
    bool changed = false;
  };
  struct Place {
    std::size_t tier;
    std::size_t block;
    std::uint64_t element;
  };

  Place place_of(std::uint64_t number) const {
    const std::uint64_t element = number - header_.inline_elements;
    const std::size_t tier = header_.tier_of(element);
    if (tier >= tiers_.size()) fail(Errc::corrupt, "damaged {}: it is longer than it can be", header_name);
    const auto [first, blocks, each] = header_.tier(tier);
    return {tier, (element - first) / each, (element - first) % each};
  }

  format::ArrayBlockPrefix prefix(std::string_view signature, std::optional<std::uint64_t> offset) const {
    return {signature, header_.client, header_block_.address, offset ? header_.offset_width() : 0, offset.value_or(0)};
  }

  ArrayDataBlock::Shape block_shape(std::size_t tier, std::size_t block) const {
    const auto [first, blocks, each] = header_.tier(tier);
    return {prefix("EADB", first + block * each), records_, each, header_.page_bits};
  }

  std::size_t bitmap_size(std::size_t tier) const {
    const ArrayDataBlock::Shape shape = block_shape(tier, 0);
    return shape.is_paged() ? header_.tier(tier).blocks * divide_up(shape.pages(), 8) : 0;
  }

  void load_index_block() {
    tiers_.resize(header_.tiers());
    std::size_t pointers = 0;
    for (std::size_t number = 0; number < tiers_.size(); ++number) {
      const std::size_t blocks = header_.tier(number).blocks;
      tiers_[number].secondary.size =
          prefix("", 0).size(file_.widths()) + bitmap_size(number) + blocks * file_.widths().offset + checksum_size;
      pointers += number < header_.inline_tiers() ? blocks : 1;
    }
    const std::size_t inline_size = header_.inline_elements * records_.size();
    index_block_ = {header_.index_block, prefix("", {}).size(file_.widths()) + inline_size +
                                             pointers * file_.widths().offset + checksum_size};
    if (!index_block_.exists()) {
      inline_ = RecordRow(header_.inline_elements, records_);
      header_.realized_elements = header_.inline_elements;
      for (std::size_t number = 0; number < header_.inline_tiers(); ++number) start_tier(number);
      return;
    }
    const Buffer bytes = loader_.load(index_block_);
    Cursor in(bytes, file_.widths(), index_name);
    expect_prefix(in, prefix("EAIB", {}));
    inline_ = RecordRow(in.bytes(inline_size), records_);
    for (std::size_t number = 0; number < tiers_.size(); ++number) {
      if (number < header_.inline_tiers()) {
        for (Address& address : start_tier(number).addresses) address = in.address();
      } else {
        tiers_[number].secondary.address = in.address();
      }
    }
    in.expect_checksum();
  }

  Tier& start_tier(std::size_t number) {
    Tier& tier = tiers_[number];
    tier.addresses.assign(header_.tier(number).blocks, no_address);
    tier.blocks.resize(tier.addresses.size());
    tier.bitmap = Buffer::zeroed(bitmap_size(number));
    return tier;
  }

  Tier& load_tier(std::size_t number) {
    Tier& tier = tiers_[number];
    if (!tier.addresses.empty() || !tier.secondary.exists()) return tier;
    const Buffer bytes = loader_.load(tier.secondary);
    Cursor in(bytes, file_.widths(), secondary_name);
    Cursor body = in.take(bytes.size() - checksum_size);
    in.expect_checksum();
    expect_prefix(body, prefix("EASB", 0));
    start_tier(number);
    copy_bytes(body.bytes(tier.bitmap.size()), tier.bitmap.data());
    for (Address& address : tier.addresses) address = body.address();
    return tier;
  }

  /// Null if there is no such block.
  ArrayDataBlock* data_block(std::size_t number, std::size_t index) {
    Tier& tier = load_tier(number);
    if (tier.addresses.empty()) return nullptr;
    std::unique_ptr<ArrayDataBlock>& block = tier.blocks[index];
    if (block || tier.addresses[index] == no_address) return block.get();
    const ArrayDataBlock::Shape shape = block_shape(number, index);
    block = std::make_unique<ArrayDataBlock>(file_, loader_, shape, tier.addresses[index]);
    for (std::uint64_t page = 0; shape.is_paged() && page < shape.pages(); ++page) {
      const std::uint64_t bit = index * shape.pages() + page;
      if ((tier.bitmap.data()[bit / 8] & format::page_bit(bit)) != std::byte{}) block->declare_page(page);
    }
    return block.get();
  }

  ArrayDataBlock& add_data_block(const Place& place) {
    Tier& tier = tiers_[place.tier];
    if (tier.addresses.empty()) {
      start_tier(place.tier);
      ++header_.secondary_blocks;
      header_.secondary_bytes += tier.secondary.size;
    }
    const ArrayDataBlock::Shape shape = block_shape(place.tier, place.block);
    ++header_.data_blocks;
    header_.data_bytes += shape.stored_size();
    header_.realized_elements += shape.elements;
    return *(tier.blocks[place.block] = std::make_unique<ArrayDataBlock>(file_, loader_, shape, no_address));
  }

  void for_each_data_block(FunctionRef<void(ArrayDataBlock&, std::uint64_t first)> visit) {
    for (std::size_t number = 0; number < tiers_.size(); ++number) {
      const auto [first, blocks, each] = header_.tier(number);
      for (std::size_t index = 0; index < load_tier(number).blocks.size(); ++index) {
        if (ArrayDataBlock* block = data_block(number, index))
          visit(*block, header_.inline_elements + first + index * each);
      }
    }
  }

  void for_each_record(FunctionRef<void(std::uint64_t, const ChunkRecord&)> visit) {
    inline_.for_each(0, visit);
    for_each_data_block([&](ArrayDataBlock& block, std::uint64_t first) { block.for_each(first, visit); });
  }

  void move_header(Extent place) {
    for_each_data_block([](ArrayDataBlock&, std::uint64_t) {});
    for (Tier& tier : tiers_) tier.changed = !tier.addresses.empty();
    file_.space().release(std::exchange(header_block_, place));
  }

  void write_tier(std::size_t number) {
    Tier& tier = tiers_[number];
    if (!std::exchange(tier.changed, false)) return;
    const std::uint64_t pages = tier.bitmap.empty() ? 0 : block_shape(number, 0).pages();
    for (std::size_t index = 0; index < tier.blocks.size(); ++index) {
      ArrayDataBlock* block = tier.blocks[index].get();
      if (block == nullptr) continue;
      block->write_out(header_block_.address);
      tier.addresses[index] = block->block().address;
      for (std::uint64_t page = 0; page < pages; ++page) {
        const std::uint64_t bit = index * pages + page;
        if (block->has_page(page)) tier.bitmap.data()[bit / 8] |= format::page_bit(bit);
      }
    }
    if (number < header_.inline_tiers()) return;
    Encoder out(file_.widths());
    encode(out, prefix("EASB", header_.tier(number).first_element));
    out.bytes(tier.bitmap);
    for (const Address address : tier.addresses) out.address(address);
    out.checksum();
    file_.replace(tier.secondary, out.view());
  }

  void write_index_block() {
    Encoder out(file_.widths());
    encode(out, prefix("EAIB", {}));
    out.bytes(inline_.bytes());
    for (std::size_t number = 0; number < tiers_.size(); ++number) {
      if (number < header_.inline_tiers()) {
        for (const Address address : tiers_[number].addresses) out.address(address);
      } else {
        out.address(tiers_[number].secondary.address);
      }
    }
    out.checksum();
    file_.replace(index_block_, out.view());
    header_.index_block = index_block_.address;
  }

  Transaction& file_;
  BlockLoader loader_;
  ChunkNumbering numbering_;
  format::ChunkRecordFormat records_;
  Extent header_block_;
  format::ExtensibleArrayHeader header_;
  Extent index_block_;
  RecordRow inline_;
  std::vector<Tier> tiers_;
  bool changed_ = false;
};

}  // namespace

std::unique_ptr<ChunkIndex> open_extensible_array_index(const IndexedDataset& dataset) {
  return std::make_unique<ExtensibleArrayIndex>(dataset);
}

}  // namespace pentad
