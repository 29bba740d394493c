#include "structures/fractal_heap.hpp"

#include <algorithm>
#include <utility>

#include "format/free_space_manager.hpp"

namespace pentad {
namespace {

constexpr const char* header_name = "fractal heap header";

Extent find_header(Transaction& file, Address address) {
  Blob start;
  file.read_start({address, 16}, start);
  return {address, format::decode_fractal_heap_header_size({start, file.widths(), header_name})};
}

format::FreeSpaceHeader load_manager(Transaction& file, Address address) {
  const Buffer bytes = file.read_block({address, format::free_space_header_size(file.widths())});
  return format::decode_free_space_header({bytes, file.widths(), "free-space header"});
}

}  // namespace

FractalHeap::FractalHeap(Transaction& file, Address header)
    : file_(file),
      header_block_(find_header(file, header)),
      header_(format::decode_fractal_heap_header({file.read_block(header_block_), file.widths(), header_name})),
      blocks_(file, header, header_) {}

FractalHeap::FractalHeap(Transaction& file, std::size_t id_size, unsigned address_bits)
    : file_(file),
      header_block_(file.space().allocate_header(format::fractal_heap_header_size(file.widths()))),
      header_{.id_size = id_size, .table = {.address_bits = address_bits}},
      blocks_(file, address(), header_),
      tail_(Extent{0, 0}),
      changed_(true) {}

Bytes FractalHeap::read(Bytes id) {
  const format::HeapId decoded = decode_heap_id(id, header_);
  if (decoded.kind == format::HeapId::Kind::managed) return blocks_.read({decoded.offset, decoded.size});
  if (decoded.kind == format::HeapId::Kind::tiny) return decoded.payload;
  const format::HugeObject object = find_huge(decoded.payload);
  return last_huge_ = load_heap_bytes(file_, header_, object.stored, object.size);
}

BTree2& FractalHeap::huge_tree() {
  if (huge_tree_) return *huge_tree_;
  const Widths widths = file_.widths();
  const std::uint8_t type = huge_tree_type(header_, widths);
  if (header_.huge_tree != no_address) return huge_tree_.emplace(file_, header_.huge_tree, type);
  const std::size_t record_size = widths.offset + widths.length * (header_.has_direct_huge_ids(widths) ? 1 : 2);
  return huge_tree_.emplace(file_, format::BTree2Header{.type = type, .record_size = record_size});
}

auto FractalHeap::seeking(const format::HugeObject& sought) const {
  return [this, sought](Bytes record) {
    const format::HugeObject object = decode_huge_object({record, file_.widths(), "B-tree record"}, header_);
    const auto order = header_.has_direct_huge_ids(file_.widths()) ? sought.stored.address <=> object.stored.address
                                                                   : sought.key <=> object.key;
    return order < 0 ? -1 : order > 0 ? 1 : 0;
  };
}

format::HugeObject FractalHeap::find_huge(Bytes payload) {
  Cursor id(payload, file_.widths(), "fractal heap ID");
  if (header_.has_direct_huge_ids(file_.widths())) return decode_huge_object(id, header_);
  const std::optional<Bytes> record =
      huge_tree().find(seeking({.key = id.uint(std::min<std::size_t>(payload.size(), 8))}));
  if (!record) id.corrupt("the heap has no such object");
  return decode_huge_object({*record, file_.widths(), "B-tree record"}, header_);
}

std::vector<Extent> FractalHeap::free_space_blocks() {
  if (tail_) return tail_record_.exists() ? std::vector{tail_record_} : std::vector<Extent>();
  if (header_.free_space_manager == no_address) return {};
  const format::FreeSpaceHeader manager = load_manager(file_, header_.free_space_manager);
  std::vector<Extent> blocks{{header_.free_space_manager, format::free_space_header_size(file_.widths())}};
  if (manager.list.exists()) blocks.push_back({manager.list.address, manager.allocated_list_size});
  return blocks;
}

std::vector<Extent> FractalHeap::recorded_free_space() {
  if (header_.free_space_manager == no_address) return {};
  const format::FreeSpaceHeader manager = load_manager(file_, header_.free_space_manager);
  if (manager.sections == 0) return {};
  return decode_free_sections({file_.read_block(manager.list), file_.widths(), "free-space list"}, manager);
}

void FractalHeap::verify_space(std::span<const std::string> ids) {
  std::vector<Extent> ranges = recorded_free_space();
  for (const Extent range : ranges) blocks_.read(range);
  for (const std::string& id : ids) {
    const format::HeapId decoded = decode_heap_id(as_bytes(id), header_);
    if (decoded.kind == format::HeapId::Kind::managed) ranges.push_back({decoded.offset, decoded.size});
  }
  std::ranges::sort(ranges, {}, &Extent::address);
  if (const auto first = std::ranges::adjacent_find(ranges, &Extent::overlaps); first != ranges.end()) {
    fail(Errc::corrupt, "damaged fractal heap at {:#x}: its space at offset {} is given out twice", address(),
         first[1].address);
  }
}

void FractalHeap::for_each_block(BlockVisitor visit) {
  visit(header_block_, header_name);
  blocks_.for_each_block(visit);
  for (const Extent block : free_space_blocks()) visit(block, "free-space manager");
  if (!huge_tree_ && header_.huge_tree == no_address) return;
  huge_tree().for_each_block(visit);
  huge_tree().for_each([&](Bytes record) {
    const format::HeapBlockPointer stored =
        decode_huge_object({record, file_.widths(), "B-tree record"}, header_).stored;
    visit({stored.address, stored.stored_size}, "huge heap object");
  });
}

bool FractalHeap::is_editable(std::size_t id_size) const {
  return header_.filters.empty() && header_.id_size == id_size && !header_.huge_ids_wrapped &&
         header_.largest_managed <= header_.table.largest_direct - header_.direct_block_overhead(file_.widths()) &&
         2 * header_.table.largest_direct >= header_.table.width * header_.table.smallest_direct &&
         is_in_one_sector(header_block_);
}

bool FractalHeap::is_mostly_garbage() {
  if (header_.allocated_space <= 16 * kib) return false;
  const std::uint64_t capacity = blocks_.capacity();
  return header_.allocated_space / 3 > capacity - std::min(capacity, header_.free_space);
}

/// Keeps the largest free range that the heap records and forgets the rest, which then counts as garbage.
void FractalHeap::take_over_free_space() {
  Extent largest{0, 0};
  for (const Extent section : recorded_free_space()) {
    if (section.size > largest.size) largest = section;
  }
  for (const Extent block : free_space_blocks()) file_.space().release(block);
  tail_ = largest;
}

void FractalHeap::insert(Bytes object, Encoder& id) {
  changed_ = true;
  if (object.size() > header_.largest_managed) {
    insert_huge(object, id);
    return;
  }
  if (!tail_) take_over_free_space();
  Extent room = tail_.value_or(Extent{0, 0});
  if (room.size < object.size()) room = blocks_.add_block(object.size());
  copy_bytes(object, blocks_.change({room.address, object.size()}).data());
  encode_managed_id(id, room.address, object.size(), header_);
  latest_ = {room.address, object.size()};
  tail_ = {room.address + object.size(), room.size - object.size()};
  ++header_.managed_count;
  header_.free_space -= std::min<std::uint64_t>(header_.free_space, object.size());
}

void FractalHeap::insert_huge(Bytes object, Encoder& id) {
  Extent block;
  file_.replace(block, object);
  const bool direct = header_.has_direct_huge_ids(file_.widths());
  const format::HugeObject huge{{block.address, block.size}, block.size, direct ? 0 : ++header_.last_huge_id};
  Encoder record(file_.widths());
  encode(record, huge, header_);
  huge_tree().put(seeking(huge), record.view());
  encode_huge_id(id, huge, header_);
  ++header_.huge_count;
  header_.huge_size += object.size();
}

bool FractalHeap::overwrite_latest(Bytes id, Bytes object) {
  if (!latest_.exists() || latest_.size != object.size()) return false;
  Encoder latest_id(file_.widths());
  encode_managed_id(latest_id, latest_.address, latest_.size, header_);
  if (!as_text(id).starts_with(as_text(latest_id.view()))) return false;
  copy_bytes(object, blocks_.change(latest_).data());
  return true;
}

void FractalHeap::remove(Bytes id) {
  changed_ = true;
  const format::HeapId decoded = decode_heap_id(id, header_);
  if (decoded.kind == format::HeapId::Kind::managed) {
    // After a crash, the header may have stopped counting objects that its owner still has.
    header_.managed_count -= std::min<std::uint64_t>(header_.managed_count, 1);
    header_.free_space += decoded.size;
  } else if (decoded.kind == format::HeapId::Kind::tiny) {
    header_.tiny_count -= std::min<std::uint64_t>(header_.tiny_count, 1);
    header_.tiny_size -= std::min<std::uint64_t>(header_.tiny_size, decoded.size);
  } else if (const format::HugeObject object = find_huge(decoded.payload);
             file_.space().is_published(object.stored.address)) {
    removed_.push_back(object);
  } else {
    erase_huge(object);
  }
}

void FractalHeap::erase_huge(const format::HugeObject& object) {
  huge_tree().erase(seeking(object));
  file_.space().release({object.stored.address, object.size});
  --header_.huge_count;
  header_.huge_size -= object.size;
  changed_ = true;
}

void FractalHeap::write_huge_tree() {
  if (huge_tree_->size() > 0) {
    header_.huge_tree = huge_tree_->write_out();
    return;
  }
  // libhdf5 deletes an empty tree whenever it closes the heap, and fails if the file is read-only.
  huge_tree_->for_each_block([&](Extent block, const char*) { file_.space().release(block); });
  huge_tree_.reset();
  header_.huge_tree = no_address;
}

bool FractalHeap::write_out() {
  latest_ = {};
  for (const format::HugeObject& object : unreferenced_) erase_huge(object);
  unreferenced_ = std::exchange(removed_, {});
  if (!std::exchange(changed_, false)) return false;

  blocks_.write_out();
  if (huge_tree_) write_huge_tree();
  if (tail_) {
    file_.space().release(std::exchange(tail_record_, {}));
    if (tail_->size > 0) {
      tail_record_ = file_.space().allocate(heap_free_space_size(header_.table, file_.widths()));
      Encoder record(file_.widths());
      encode_heap_free_space(record, tail_record_.address, *tail_, header_.table);
      file_.write(tail_record_.address, record.view());
    }
    header_.free_space_manager = tail_record_.address;
  }
  Encoder out(file_.widths());
  encode(out, header_);
  file_.publish(Step::support, address(), out.view());
  return !unreferenced_.empty();
}

}  // namespace pentad
