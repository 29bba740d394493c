#include "structures/global_heap.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

constexpr const char* what = "global heap collection";
/// libhdf5 reads a whole collection for one element.
constexpr std::uint64_t largest_shared_collection = 64 * kib;
constexpr std::uint64_t cache_limit = 64 * mib;

std::shared_ptr<const HeapCollection> parse(Extent block, Buffer bytes, Widths widths) {
  std::vector<Bytes> objects = format::decode_collection({bytes, widths, what});
  return std::make_shared<const HeapCollection>(HeapCollection{block, std::move(bytes), std::move(objects)});
}

}  // namespace

Bytes HeapCollection::object(std::uint32_t index) const {
  if (index >= objects.size() || objects[index].data() == nullptr) {
    fail(Errc::corrupt, "damaged {} at {:#x}: it has no object {}", what, block.address, index);
  }
  return objects[index];
}

std::shared_ptr<const HeapCollection> GlobalHeap::load(Address address) {
  const std::lock_guard lock(mutex_);
  const Widths widths = file_.widths();
  if (open_.block.exists() && address == open_.block.address) {
    if (!open_snapshot_)
      open_snapshot_ = parse(open_.block, Buffer::copy_of(Bytes(open_.image).first(open_.used)), widths);
    return open_snapshot_;
  }
  if (const auto found = cache_.find(address); found != cache_.end()) return found->second;
  if (last_filled_ && address == last_filled_->block.address) return last_filled_;

  Blob start;
  file_.read_start({address, format::heap_header_size(widths)}, start);
  const Extent block{address, format::decode_collection_size({start, widths, what})};
  std::shared_ptr<const HeapCollection> collection = parse(block, file_.read_block(block), widths);
  remember(collection);
  return collection;
}

void GlobalHeap::remember(std::shared_ptr<const HeapCollection> collection) {
  const Extent block = collection->block;
  // Evicting by address is as good as at random, which keeps part of a scan that is larger than the cache.
  while (cached_bytes_ + block.size > cache_limit && !cached_.empty()) {
    Address& victim = cached_[block.address / format::smallest_collection % cached_.size()];
    cached_bytes_ -= cache_.at(victim)->block.size;
    cache_.erase(victim);
    victim = cached_.back();
    cached_.pop_back();
  }
  cached_.push_back(block.address);
  cached_bytes_ += block.size;
  cache_.emplace(block.address, std::move(collection));
}

void GlobalHeap::forget() {
  const std::lock_guard lock(mutex_);
  cache_.clear();
  cached_.clear();
  cached_bytes_ = 0;
}

format::GlobalHeapId GlobalHeap::add(Bytes object) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t footprint = format::heap_object_footprint(object.size(), file_.widths());
  if (footprint > open_.image.size() - open_.used) start_collection(footprint);

  Encoder header(file_.widths());
  format::encode_heap_object_header(header, ++open_.objects, object.size());
  std::byte* place = open_.image.data() + open_.used;
  copy_bytes(header.view(), place);
  copy_bytes(object, place + header.size());
  open_.used += footprint;
  open_.changed = true;
  open_snapshot_.reset();
  return {open_.block.address, open_.objects};
}

void GlobalHeap::start_collection(std::uint64_t footprint) {
  store_open();
  if (open_.published > 0) last_filled_ = parse(open_.block, std::move(open_.image), file_.widths());
  const std::uint64_t size = std::max(next_size_, format::heap_header_size(file_.widths()) + footprint);
  next_size_ = std::min(2 * next_size_, largest_shared_collection);
  Encoder header(file_.widths());
  format::encode_collection_header(header, size);
  Buffer image = Buffer::zeroed(size);
  copy_bytes(header.view(), image.data());
  open_ = {.block = file_.space().allocate(size, 8), .image = std::move(image), .used = header.size()};
}

void GlobalHeap::mark_free_space() {
  Encoder header(file_.widths());
  const std::size_t free = open_.image.size() - open_.used;
  format::encode_heap_object_header(header, 0, free);
  if (free >= header.size()) copy_bytes(header.view(), open_.image.data() + open_.used);
}

void GlobalHeap::store_open() {
  if (!std::exchange(open_.changed, false)) return;
  mark_free_space();
  const Bytes image = open_.image;
  if (open_.published == 0) {
    file_.write(open_.block.address, image);
  } else {
    const std::size_t header_size = format::heap_header_size(file_.widths());
    const std::size_t behind = open_.published + header_size;
    file_.write(open_.block.address + behind,
                image.first(std::min(open_.used + header_size, image.size())).subspan(behind));
    file_.publish(Step::collection, open_.block.address + open_.published, image.subspan(open_.published, header_size));
  }
}

void GlobalHeap::write_out() {
  const std::lock_guard lock(mutex_);
  store_open();
  open_.published = open_.used;
  // If the next header could be torn, the collection takes nothing more.
  if (open_.block.exists() &&
      !is_in_one_sector({open_.block.address + open_.used, format::heap_header_size(file_.widths())})) {
    open_.image.resize(open_.used);
  }
}

}  // namespace pentad
