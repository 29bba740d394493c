#include "convert/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convert/move_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <limits>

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

template <class T>
T low_mask(unsigned width) {
  return std::numeric_limits<T>::max() >> (8 * sizeof(T) - width);
}

/// Adding it maps a field's values, in order, onto those from zero to its mask.
template <class T>
T bias_of(const IntegerField& field) {
  return field.is_signed ? T{1} << (field.precision - 1) : 0;
}

template <class T>
void extract_loop(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::size_t count,
                  const IntegerField field) {
  const T mask = low_mask<T>(field.precision);
  const T bias = bias_of<T>(field);
  for (std::size_t i = 0; i < count; ++i) {
    const T bits = load_unaligned<T>(from + i * sizeof(T)) >> field.offset & mask;
    store_unaligned<T>(to + i * sizeof(T), (bits ^ bias) - bias);
  }
}

template <class T>
bool insert_loop(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::size_t count,
                 const IntegerField field) {
  const T mask = low_mask<T>(field.precision);
  // With its sign flipped, a signed word compares as an unsigned one does.
  const T sign = field.is_signed ? T{1} << (8 * sizeof(T) - 1) : 0;
  const T lowest = sign - bias_of<T>(field);
  const T highest = lowest + mask;
  T misfits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const T value = load_unaligned<T>(from + i * sizeof(T)) ^ sign;
    const T clamped = std::min(std::max(value, lowest), highest);
    misfits |= clamped ^ value;
    store_unaligned<T>(to + i * sizeof(T), ((clamped ^ sign) & mask) << field.offset | static_cast<T>(field.padding));
  }
  return misfits != 0;
}

/// Calls `action` with a zero of the unsigned type that has `size` bytes.
template <class Action>
auto with_word(std::size_t size, const Action& action) {
  switch (size) {
    case 1: return action(std::uint8_t{});
    case 2: return action(std::uint16_t{});
    case 4: return action(std::uint32_t{});
    default: return action(std::uint64_t{});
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
  with_word(size, [&]<class T>(T) { gather_loop<T>(from, to, count); });
}

void extract_any(const std::byte* from, std::byte* to, std::size_t count, std::size_t size, const IntegerField& field) {
  with_word(size, [&]<class T>(T) { extract_loop<T>(from, to, count, field); });
}

bool insert_any(const std::byte* from, std::byte* to, std::size_t count, std::size_t size, const IntegerField& field) {
  return with_word(size, [&]<class T>(T) { return insert_loop<T>(from, to, count, field); });
}

}  // namespace
}  // namespace pentad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pentad {

HWY_EXPORT(swap_any);
HWY_EXPORT(gather_any);
HWY_EXPORT(extract_any);
HWY_EXPORT(insert_any);

void swap_bytes(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept {
  HWY_DYNAMIC_DISPATCH(swap_any)(from, to, count, size);
}

void extract_fields(const std::byte* from, std::byte* to, std::size_t count, std::size_t size,
                    const IntegerField& field) noexcept {
  HWY_DYNAMIC_DISPATCH(extract_any)(from, to, count, size, field);
}

bool insert_fields(const std::byte* from, std::byte* to, std::size_t count, std::size_t size,
                   const IntegerField& field) noexcept {
  return HWY_DYNAMIC_DISPATCH(insert_any)(from, to, count, size, field);
}

void gather_alternate(const std::byte* from, std::byte* to, std::size_t count, std::size_t size) noexcept {
  HWY_DYNAMIC_DISPATCH(gather_any)(from, to, count, size);
}

}  // namespace pentad
#endif
