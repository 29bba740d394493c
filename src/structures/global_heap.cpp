#include "structures/global_heap.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

constexpr const char* what = "global heap collection";
/// libhdf5 reads a whole collection for one element.
constexpr std::uint64_t largest_shared_collection = 64 * kib;
/// A new collection is this share of what the open has added, which bounds the room that is left unused in it.
constexpr std::uint64_t added_per_collection = 32;
constexpr std::uint64_t cache_limit = 64 * mib;

std::shared_ptr<const HeapCollection> parse(Extent block, Buffer bytes, Widths widths) {
  std::vector<Bytes> objects = format::decode_collection({bytes, widths, what});
  return std::make_shared<const HeapCollection>(HeapCollection{block, std::move(bytes), std::move(objects)});
}

/// Where the free space of a stored collection begins, if objects can be added there safely.
std::optional<std::size_t> free_space_in(const HeapCollection& collection, Widths widths) {
  const std::size_t header_size = format::heap_header_size(widths);
  const std::size_t size = collection.block.size;
  std::size_t used = header_size;
  for (const Bytes object : collection.objects) {
    if (object.data() != nullptr) used += format::heap_object_footprint(object.size(), widths);
  }
  if (size < format::smallest_collection || size > largest_shared_collection || used + header_size > size ||
      collection.objects.size() + size / header_size > format::most_collection_objects ||
      !is_in_one_sector({collection.block.address + used, header_size})) {
    return std::nullopt;
  }
  Encoder mark(widths);
  format::encode_heap_object_header(mark, 0, size - used);
  return as_text(Bytes(collection.bytes).subspan(used)).starts_with(as_text(mark.view())) ? std::optional(used)
                                                                                          : std::nullopt;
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
  if (file_.is_writable() && !open_.block.exists()) {
    const std::optional<std::size_t> used = free_space_in(*collection, widths);
    if (used && block.size - *used > roomiest_.room) roomiest_ = {collection, block.size - *used};
  }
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

void GlobalHeap::offer(FunctionRef<Buffer()> sequence) {
  if (const std::lock_guard lock(mutex_); open_.block.exists() || roomiest_.collection) return;
  try {
    const Buffer stored = sequence();
    if (stored.empty()) return;
    Cursor in(stored, file_.widths(), "variable-length element");
    in.u32();
    if (const Address collection = format::decode_global_heap_id(in).collection; collection != 0) load(collection);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what is damaged can still be overwritten.
  }
}

format::GlobalHeapId GlobalHeap::add(Bytes object) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t footprint = format::heap_object_footprint(object.size(), file_.widths());
  added_ += footprint;
  if (footprint > open_.image.size() - open_.used) {
    const std::uint64_t alone = format::heap_header_size(file_.widths()) + footprint;
    const std::uint64_t usual = std::clamp<std::uint64_t>(round_up(added_ / added_per_collection, 8),
                                                          format::smallest_collection, largest_shared_collection);
    if (footprint <= roomiest_.room) {
      reopen_roomiest();
    } else if (alone >= std::max<std::uint64_t>(format::smallest_collection, usual / 4)) {
      // The open collection keeps its room for smaller ones.
      Open own = new_collection(alone);
      const format::GlobalHeapId id = add_to(own, object);
      file_.write(own.block.address, own.image);
      return id;
    } else {
      store_open();
      if (open_.published > 0) last_filled_ = parse(open_.block, std::move(open_.image), file_.widths());
      open_ = new_collection(usual);
    }
    roomiest_ = {};
  }
  open_snapshot_.reset();
  return add_to(open_, object);
}

format::GlobalHeapId GlobalHeap::add_to(Open& collection, Bytes object) const {
  Encoder header(file_.widths());
  format::encode_heap_object_header(header, ++collection.objects, object.size());
  std::byte* place = collection.image.data() + collection.used;
  copy_bytes(header.view(), place);
  copy_bytes(object, place + header.size());
  collection.used += format::heap_object_footprint(object.size(), file_.widths());
  collection.changed = true;
  return {collection.block.address, collection.objects};
}

GlobalHeap::Open GlobalHeap::new_collection(std::uint64_t size) const {
  Encoder header(file_.widths());
  format::encode_collection_header(header, size);
  Buffer image = Buffer::zeroed(size);
  copy_bytes(header.view(), image.data());
  return {.block = file_.space().allocate(size, 8), .image = std::move(image), .used = header.size()};
}

void GlobalHeap::reopen_roomiest() {
  const HeapCollection& old = *roomiest_.collection;
  const std::size_t used = old.block.size - roomiest_.room;
  open_ = {.block = old.block,
           .image = Buffer::zeroed(old.block.size),
           .used = used,
           .objects = static_cast<std::uint32_t>(old.objects.size() - 1),
           .published = used};
  copy_bytes(Bytes(old.bytes).first(used), open_.image.data());
  if (cache_.erase(old.block.address) > 0) {
    std::erase(cached_, old.block.address);
    cached_bytes_ -= old.block.size;
  }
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
