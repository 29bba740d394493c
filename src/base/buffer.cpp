#include "pentad/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <new>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/huge_pages.hpp"

namespace pentad {
namespace {

// The sanitizers see overruns and stale pointers only in memory that comes straight from malloc.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t smallest_managed = std::numeric_limits<std::size_t>::max();
#else
constexpr std::size_t smallest_managed = 16 * kib;
#endif

constexpr std::size_t cache_line = 64;

/// Freed chunk-sized buffers, kept for reuse. It takes no lock, so it is safe across `fork`.
class Spares {
 public:
  static constexpr std::size_t largest = 16 * mib;

  /// The next of four steps per power of two.
  static std::size_t capacity_for(std::size_t size) { return round_up(size, std::size_t{1} << (floor_log2(size) - 2)); }

  std::byte* take(std::size_t capacity) {
    for (auto& slot : slots_for(capacity)) {
      if (slot.load(std::memory_order_relaxed) == nullptr) continue;
      if (std::byte* spare = slot.exchange(nullptr, std::memory_order_acquire)) {
        held_.fetch_sub(capacity, std::memory_order_relaxed);
        return spare;
      }
    }
    return nullptr;
  }

  bool keep(std::byte* data, std::size_t capacity) {
    if (held_.load(std::memory_order_relaxed) + capacity > limit) return false;
    for (auto& slot : slots_for(capacity)) {
      std::byte* vacant = nullptr;
      if (slot.load(std::memory_order_relaxed) == nullptr &&
          slot.compare_exchange_strong(vacant, data, std::memory_order_release)) {
        held_.fetch_add(capacity, std::memory_order_relaxed);
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr std::size_t limit = 48 * mib;
  using Slots = std::array<std::atomic<std::byte*>, 48>;

  Slots& slots_for(std::size_t capacity) {
    const unsigned power = floor_log2(capacity);
    return slots_[4 * (power - floor_log2(16 * kib)) + (capacity >> (power - 2) & 3)];
  }

  std::array<Slots, 4 * (floor_log2(largest) - floor_log2(16 * kib)) + 1> slots_{};
  std::atomic<std::size_t> held_ = 0;
};

constinit Spares spares;

std::byte* map_huge_pages(std::size_t capacity) {
  const std::size_t padded = capacity + huge_page;
  void* mapped = mmap(nullptr, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t lead = round_up(address, huge_page) - address;
  std::byte* data = static_cast<std::byte*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(data + capacity, huge_page - lead);
  madvise(data, capacity, MADV_HUGEPAGE);
  return data;
}

}  // namespace

Buffer::Buffer(std::size_t size) : size_(size), capacity_(size) {
  if (size == 0) return;
  if (size > std::numeric_limits<std::size_t>::max() / 2) throw std::bad_alloc();
  if (size < smallest_managed) {
    data_ = static_cast<std::byte*>(std::malloc(size));
  } else {
    const bool recycled = size <= Spares::largest;
    capacity_ = recycled ? Spares::capacity_for(size) : round_up(size, huge_page);
    if (recycled) data_ = spares.take(capacity_);
    if (data_ != nullptr) return;
    data_ = capacity_ >= huge_page ? map_huge_pages(capacity_)
                                   : static_cast<std::byte*>(std::aligned_alloc(cache_line, capacity_));
  }
  if (data_ == nullptr) throw std::bad_alloc();
}

void Buffer::release() noexcept {
  const bool managed = capacity_ >= smallest_managed;
  if (managed && capacity_ <= Spares::largest && spares.keep(data_, capacity_)) return;
  if (managed && capacity_ >= huge_page) {
    munmap(data_, capacity_);
  } else {
    std::free(data_);
  }
}

Buffer Buffer::copy_of(Bytes bytes) {
  Buffer copy(bytes.size());
  copy_bytes(bytes, copy.data());
  return copy;
}

Buffer Buffer::zeroed(std::size_t size) {
  Buffer buffer(size);
  zero_bytes(buffer);
  return buffer;
}

void Buffer::resize(std::size_t size) {
  if (size > capacity_) {
    Buffer larger(std::max(size, 2 * capacity_));
    copy_bytes(*this, larger.data());
    swap(larger);
  }
  size_ = size;
}

std::byte* Arena::allocate(std::size_t size, std::size_t alignment) {
  std::size_t start = (used_ + alignment - 1) & ~(alignment - 1);
  if (blocks_.empty() || start > blocks_.back().size() || size > blocks_.back().size() - start) {
    const std::size_t usual = blocks_.empty() ? 256 : std::min(2 * blocks_.back().size(), 4 * mib);
    blocks_.emplace_back(std::max(size, usual));
    start = 0;
  }
  used_ = start + size;
  return blocks_.back().data() + start;
}

}  // namespace pentad
