#include "convert/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convert/cast_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "base/bytes.hpp"
#include "convert/kernels.hpp"
#include "convert/scalar_cast.hpp"

HWY_BEFORE_NAMESPACE();
namespace pentad::HWY_NAMESPACE {
namespace {

using scalar::Bfloat16;
using scalar::Half;

template <class From, class To>
bool cast_loop(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, std::size_t count) {
  scalar::Word<From> misfits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::byte* place = to + i * sizeof(To);
    store_unaligned(place, scalar::cast<To>(load_unaligned<From>(from + i * sizeof(From)), misfits));
    if constexpr (scalar::Limits<To>::digits == 64 && std::floating_point<To>) {
      constexpr std::size_t x87_size = 10;
      std::memset(place + x87_size, 0, sizeof(To) - x87_size);
    }
  }
  return misfits != 0;
}

template <class From, class To>
constexpr CastKernel kernel() {
  constexpr bool is_rare_source = std::same_as<From, Bfloat16> || std::same_as<From, long double>;
  if constexpr (std::same_as<From, To> || (is_rare_source && !std::floating_point<To>) ||
                (std::same_as<To, long double> && !std::floating_point<From>) ||
                (std::same_as<To, Bfloat16> && !std::same_as<From, float>)) {
    return nullptr;
  } else {
    return cast_loop<From, To>;
  }
}

template <class... Types>
struct KernelTable {
  template <class From>
  static constexpr std::array<CastKernel, sizeof...(Types)> row{kernel<From, Types>()...};
  static constexpr std::array rows{row<Types>...};
};

CastKernel look_up(Scalar from, Scalar to) {
  // In the order of `Scalar`.
  using Table = KernelTable<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t, std::int16_t,
                            std::int32_t, std::int64_t, Half, float, double, Bfloat16, long double>;
  return Table::rows[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)];
}

}  // namespace
}  // namespace pentad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pentad {

HWY_EXPORT(look_up);

CastKernel find_cast_kernel(Scalar from, Scalar to) { return HWY_DYNAMIC_DISPATCH(look_up)(from, to); }

}  // namespace pentad
#endif
