#include "convert/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convert/move_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/bytes.hpp"
#include "convert/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pentad::HWY_NAMESPACE {
namespace {

std::uint16_t reversed(std::uint16_t value) { return __builtin_bswap16(value); }
std::uint32_t reversed(std::uint32_t value) { return __builtin_bswap32(value); }
std::uint64_t reversed(std::uint64_t value) { return __builtin_bswap64(value); }

template <class T>
void swap_loop(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    store_unaligned(to + i * sizeof(T), reversed(load_unaligned<T>(from + i * sizeof(T))));
  }
}

template <class T>
void gather_loop(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    store_unaligned(to + i * sizeof(T), load_unaligned<T>(from + 2 * i * sizeof(T)));
  }
}

void swap_any(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) {
  switch (size) {
    case 2: return swap_loop<std::uint16_t>(from, to, count);
    case 4: return swap_loop<std::uint32_t>(from, to, count);
    default: return swap_loop<std::uint64_t>(from, to, count);
  }
}

void gather_any(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) {
  switch (size) {
    case 1: return gather_loop<std::uint8_t>(from, to, count);
    case 2: return gather_loop<std::uint16_t>(from, to, count);
    case 4: return gather_loop<std::uint32_t>(from, to, count);
    default: return gather_loop<std::uint64_t>(from, to, count);
  }
}

}  // namespace
}  // namespace pentad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pentad {

HWY_EXPORT(swap_any);
HWY_EXPORT(gather_any);

void swap_bytes(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept {
  HWY_DYNAMIC_DISPATCH(swap_any)(from, to, count, size);
}

void gather_alternate(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept {
  HWY_DYNAMIC_DISPATCH(gather_any)(from, to, count, size);
}

}  // namespace pentad
#endif
