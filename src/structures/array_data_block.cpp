#include "structures/array_data_block.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

constexpr const char* what = "array data block";
constexpr std::size_t checksum_size = 4;

}  // namespace

RecordRow::RecordRow(std::size_t count, const format::ChunkRecordFormat& format)
    : format_(format), bytes_(count * format.size()) {
  for (std::size_t index = 0; index < count; ++index) set(index, {});
}

std::optional<ChunkRecord> RecordRow::get(std::size_t index) const {
  const ChunkRecord record = format_.decode(bytes().subspan(index * format_.size()));
  return record.extent.exists() ? std::optional(record) : std::nullopt;
}

void RecordRow::set(std::size_t index, const ChunkRecord& record) {
  Encoder out(format_.widths);
  format_.encode(out, record);
  copy_bytes(out.view(), bytes_.data() + index * format_.size());
}

void RecordRow::for_each(std::uint64_t first, FunctionRef<void(std::uint64_t, const ChunkRecord&)> visit) const {
  for (std::size_t index = 0; index * format_.size() < bytes_.size(); ++index) {
    if (const std::optional<ChunkRecord> record = get(index)) visit(first + index, *record);
  }
}

std::uint64_t ArrayDataBlock::Shape::stored_size() const {
  return checked_add(checked_multiply(elements, records.size()),
                     head_size() + (is_paged() ? checksum_size * pages() : 0));
}

ArrayDataBlock::ArrayDataBlock(Transaction& file, BlockLoader& loader, const Shape& shape, Address address)
    : file_(file), loader_(loader), shape_(shape), block_{address, shape.stored_size()}, changed_(!block_.exists()) {
  if (!block_.exists()) return;
  file.require_inside(block_);
  const Buffer head = loader.load({address, shape.is_paged() ? shape.head_size() : block_.size});
  Cursor in(head, file.widths(), what);
  expect_prefix(in, shape.prefix);
  const Bytes bitmap = in.bytes(shape.bitmap_size());
  for (std::uint64_t page = 0; !bitmap.empty() && page < shape.pages(); ++page) {
    if ((bitmap[page / 8] & format::page_bit(page)) != std::byte{}) declare_page(page);
  }
  if (!shape.is_paged()) pages_[0].emplace(in.bytes(shape.elements * shape.records.size()), shape.records);
  in.expect_checksum();
}

ArrayDataBlock::~ArrayDataBlock() {
  if (spare_.exists() && file_.is_own()) file_.space().release(spare_);
}

std::size_t ArrayDataBlock::elements_in(std::uint64_t page) const {
  return std::min(shape_.page_elements(), shape_.elements - page * shape_.page_elements());
}

std::uint64_t ArrayDataBlock::page_position(std::uint64_t page) const {
  return shape_.head_size() + page * (shape_.page_elements() * shape_.records.size() + checksum_size);
}

RecordRow& ArrayDataBlock::load(Pages::value_type& page) {
  auto& [number, row] = page;
  if (row) return *row;
  const std::size_t size = elements_in(number) * shape_.records.size();
  const Buffer bytes = loader_.load({block_.address + page_position(number), size + checksum_size});
  Cursor in(bytes, file_.widths(), what);
  const Bytes records = in.bytes(size);
  in.expect_checksum();
  return row.emplace(records, shape_.records);
}

std::optional<ChunkRecord> ArrayDataBlock::get(std::uint64_t index) {
  const auto page = pages_.find(index >> shape_.page_bits);
  return page == pages_.end() ? std::nullopt : load(*page).get(index % shape_.page_elements());
}

void ArrayDataBlock::set(std::uint64_t index, const ChunkRecord& record) {
  const auto [page, is_new] = pages_.try_emplace(index >> shape_.page_bits);
  if (is_new) page->second.emplace(elements_in(page->first), shape_.records);
  load(*page).set(index % shape_.page_elements(), record);
  changed_ = true;
  if (shape_.bitmap_size() > 0) changed_pages_.insert(page->first);
}

void ArrayDataBlock::for_each(std::uint64_t first, FunctionRef<void(std::uint64_t, const ChunkRecord&)> visit) {
  for (auto& page : pages_) load(page).for_each(first + (page.first << shape_.page_bits), visit);
}

std::set<std::uint64_t> ArrayDataBlock::move() {
  Allocator& space = file_.space();
  std::set<std::uint64_t> lacking = std::exchange(stale_pages_, std::exchange(changed_pages_, {}));
  if (spare_.exists() && !space.is_pinned()) {
    std::swap(block_, spare_);
    lacking.insert(stale_pages_.begin(), stale_pages_.end());
    return lacking;
  }
  for (auto& page : pages_) {
    load(page);
    lacking.insert(page.first);
  }
  const bool keeps_old = shape_.bitmap_size() > 0 && block_.exists() && space.is_published(block_.address);
  space.release(keeps_old ? std::exchange(spare_, block_) : block_);
  block_ = space.allocate(block_.size);
  if (pages_.size() < shape_.pages()) file_.write_zeros(block_);
  return lacking;
}

void ArrayDataBlock::write_out(Address header) {
  const bool moved = std::exchange(shape_.prefix.header, header) != header;
  if (!std::exchange(changed_, false) && !moved) return;
  const std::set<std::uint64_t> lacking = move();
  Buffer bitmap = Buffer::zeroed(shape_.bitmap_size());
  for (const auto& page : pages_) {
    if (!bitmap.empty()) bitmap.data()[page.first / 8] |= format::page_bit(page.first);
  }

  Encoder out(file_.widths());
  encode(out, shape_.prefix);
  out.bytes(bitmap);
  if (!shape_.is_paged()) out.bytes(load(*pages_.begin()).bytes());
  out.checksum();
  file_.write(block_.address, out.view());
  if (!shape_.is_paged()) return;
  for (const std::uint64_t page : lacking) {
    out.clear();
    out.bytes(load(*pages_.find(page)).bytes());
    out.checksum();
    file_.write(block_.address + page_position(page), out.view());
  }
}

}  // namespace pentad
