#include "transaction/transaction.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/process.hpp"
#include "transaction/locate_superblock.hpp"

namespace pentad {

std::optional<Durability> durability_from_environment() {
  const std::string_view setting = environment("PENTAD_DURABILITY");
  if (setting.empty()) return std::nullopt;
  if (setting == "process") return Durability::process;
  if (setting == "power") return Durability::power;
  fail(Errc::invalid_argument, R"(PENTAD_DURABILITY is "{}", but must be "process" or "power")", setting);
}

Transaction::Transaction(std::unique_ptr<Storage> storage, bool writable, std::optional<Durability> durability)
    : file_(std::move(storage), writable),
      superblock_(locate_superblock(file_)),
      chosen_durability_(durability),
      is_precious_(true),
      is_new_(false),
      generation_(fork_generation()) {
  const std::uint32_t flags = superblock_.version >= 3 ? superblock_.flags : 0;
  is_followed_ = !writable && (flags & format::Superblock::open_for_swmr) != 0;
  if (is_followed_) file_.stop_caching();
  if (!writable) return;
  if (flags == 0) {
    start_allocator(superblock_.end, true);
    return;
  }
  // libhdf5 holds no lock on a live file, so only the flag tells of its writer, dead or alive.
  if (file_.storage().may_be_open_elsewhere()) {
    fail(Errc::locked,
         "the file is locked: it is marked as being written, and another program may have it open; if its writer has "
         "died, h5clear -s removes the mark");
  }
  // The writer may have left structures past the recorded end.
  superblock_.end = std::max(superblock_.end, file_.storage().size() - superblock_.base);
  start_allocator(superblock_.end, true);
  set_flags(0);
}

Transaction::Transaction(std::unique_ptr<Storage> storage, const format::Superblock& superblock,
                         std::optional<Durability> durability)
    : file_(std::move(storage), true),
      superblock_(superblock),
      chosen_durability_(durability),
      is_precious_(false),
      is_new_(true),
      generation_(fork_generation()) {
  Encoder image(widths());
  encode(image, superblock_);
  superblock_.root = superblock_.size = image.size();
  start_allocator(sector_size, false);
  // A placeholder lets later writes join it, so that a small file is written with one call.
  write(0, Buffer::zeroed(sector_size));
}

void Transaction::start_allocator(Address end, bool published) {
  if (!chosen_durability_) chosen_durability_ = durability_from_environment();
  const std::size_t width = std::min(widths().offset, widths().length);
  const Address limit = width < 8 ? (Address{1} << (8 * width)) - 1 : std::numeric_limits<std::int64_t>::max();
  allocator_ = std::make_unique<Allocator>(end, published, limit - std::min(limit, superblock_.base));
}

void Transaction::refuse_outside(Extent extent) const {
  if (!extent.exists()) fail(Errc::corrupt, "the file is damaged: an address that it needs is undefined");
  fail(Errc::corrupt, "the file is damaged or cut short: {} bytes at {:#x} lie beyond its end", extent.size,
       extent.address);
}

void Transaction::read_small(Address address, MutableBytes out) {
  require_inside({address, out.size()});
  if (!out.empty()) file_.read_small(superblock_.base + address, out);
  const Extent wanted{address, out.size()};
  for (auto block = std::make_reverse_iterator(overlay_.lower_bound(wanted.end()));
       block != overlay_.rend() && wanted.overlaps({block->first, block->second.size()}); ++block) {
    copy_overlap(block->first, block->second, address, out);
  }
}

Buffer Transaction::read_block(Extent extent) {
  require_inside(extent);
  Buffer block(extent.size);
  read_small(extent.address, block);
  return block;
}

void Transaction::read_start(Extent extent, Blob& out) {
  if (const Address limit = end(); extent.address < limit) extent.size = std::min(extent.size, limit - extent.address);
  read_small(extent.address, {out.extend(extent.size), extent.size});
}

void Transaction::read(Address address, std::span<const MutableBytes> parts) {
  Extent extent{address, 0};
  for (const MutableBytes part : parts) extent.size += part.size();
  require_inside(extent);
  file_.read(superblock_.base + address, parts);
}

Bytes Transaction::resident(Extent extent) const {
  const Bytes all = storage().resident();
  if (all.empty()) return {};
  require_inside(extent);
  return all.subspan(superblock_.base + extent.address, extent.size);
}

std::shared_ptr<const std::byte> Transaction::map(Extent extent) {
  require_inside(extent);
  const std::uint64_t offset = superblock_.base + extent.address;
  if (!is_writable()) return storage().map(offset, extent.size);

  require_writable();
  or_fail([&] {
    file_.drain();
    if (storage().size() < offset + extent.size) file_.resize(offset + extent.size);
  });
  std::shared_ptr<const std::byte> mapping = storage().map(offset, extent.size);
  const std::byte* data = mapping.get();
  return {data, [mapping = std::move(mapping), pin = allocator_->pin()](const std::byte*) {}};
}

void Transaction::go_live() {
  if (superblock_.version < 3) {
    fail(Errc::invalid_argument, "only a file that was created in the 1.10 format can be read while it is written");
  }
  if (live_pin_) return;
  live_pin_ = allocator_->pin();
  set_flags(format::Superblock::open_for_write | format::Superblock::open_for_swmr);
  storage().admit_readers();
}

bool Transaction::is_own() const noexcept { return generation_ == fork_generation(); }

void Transaction::require_writable() const {
  if (!is_writable()) fail(Errc::read_only, "the file is open for reading only");
  if (!is_own()) fail(Errc::read_only, "the file was opened before a fork, so only the parent process can write it");
  if (has_failed()) {
    const std::lock_guard lock(mutex_);
    fail(Errc::io, "the file stays as it was last flushed, because an earlier write failed: {}", failure_);
  }
}

void Transaction::record_failure(const std::exception& cause) noexcept {
  const std::lock_guard lock(mutex_);
  if (!failed_.exchange(true)) failure_ = cause.what();
}

void Transaction::write(Address address, std::span<const Bytes> parts) {
  require_writable();
  or_fail([&] { file_.write(superblock_.base + address, parts); });
}

void Transaction::write_zeros(Extent extent) {
  require_writable();
  or_fail([&] { file_.write_zeros({superblock_.base + extent.address, extent.size}); });
}

void Transaction::write_user_block(std::uint64_t offset, Bytes bytes) {
  require_writable();
  or_fail([&] { file_.write(offset, {&bytes, 1}); });
}

void Transaction::replace(Extent& block, Bytes bytes) {
  allocator_->release(std::exchange(block, {}));
  block = allocator_->allocate(bytes.size());
  write(block.address, bytes);
}

void Transaction::publish(Step step, Address address, Bytes bytes) {
  if (!allocator_->is_published(address)) {
    write(address, bytes);
    return;
  }
  const std::lock_guard lock(mutex_);
  Publication* behind = publications_.empty() ? nullptr : &publications_.back();
  if (behind != nullptr && behind->step == step && behind->address == address + bytes.size() &&
      is_in_one_sector({address, bytes.size() + behind->bytes.size()})) {
    behind->address = address;
    behind->bytes.insert(behind->bytes.begin(), bytes.begin(), bytes.end());
  } else {
    publications_.push_back({step, address, {bytes.begin(), bytes.end()}});
  }
}

Address Transaction::rounded_end() const { return round_up(allocator_->end(), page_size_); }

void Transaction::store_superblock() {
  const format::SuperblockUpdate update = format::encode_update(superblock_);
  write(update.address, update.bytes.view());
}

bool Transaction::guards_against_power_cuts() const {
  return chosen_durability_ ? *chosen_durability_ == Durability::power : is_precious_;
}

void Transaction::end_step() {
  file_.drain();
  if (guards_against_power_cuts()) storage().barrier();
}

void Transaction::publish_round() {
  require_writable();
  or_fail([&] {
    const Address end = rounded_end();
    const bool grows = end > superblock_.end;
    superblock_.end = std::max(superblock_.end, end);
    // A new file has nothing to lose, so its superblock goes out with the rest.
    if (is_new_) store_superblock();
    file_.drain();
    if (storage().size() < superblock_.base + end) file_.resize(superblock_.base + end);
    allocator_->mark_published();
    if (guards_against_power_cuts()) external_files_.barrier();
    if (!grows && publications_.empty()) return;
    end_step();
    if (!std::exchange(is_new_, false) && grows) {
      store_superblock();
      end_step();
    }

    std::ranges::stable_sort(publications_, {}, &Publication::step);
    for (auto next = publications_.begin(); next != publications_.end(); ++next) {
      // Merged with its neighbours, a publication could be torn with them.
      write(next->address, next->bytes);
      file_.drain();
      if (next + 1 == publications_.end() || next[1].step != next->step) end_step();
    }
    publications_.clear();
  });
}

void Transaction::finish_commit(bool sync) {
  or_fail([&] {
    if (sync) {
      external_files_.barrier();
      storage().barrier();
      is_precious_ = true;
    }
    allocator_->reclaim();
  });
}

void Transaction::set_flags(std::uint32_t flags) {
  superblock_.flags = flags;
  or_fail([&] {
    store_superblock();
    end_step();
  });
}

void Transaction::trim() {
  const Address end = rounded_end();
  if (end >= superblock_.end || allocator_->is_pinned()) return;
  superblock_.end = end;
  store_superblock();
  end_step();
  file_.resize(superblock_.base + end);
}

void Transaction::close() {
  if (is_writable() && is_own() && !has_failed()) {
    try {
      or_fail([&] { trim(); });
      if (live_pin_) set_flags(0);
    } catch (const Error&) {
      file_.close();
      throw;
    }
  }
  file_.close();
}

}  // namespace pentad
