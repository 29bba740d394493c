#include "convert/copy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/bytes.hpp"
#include "convert/kernels.hpp"

namespace pentad {
namespace {

/// Below this many runs, a call to a vector loop or to `memcpy` costs more than it saves.
constexpr std::size_t many_runs = 32;

template <std::size_t Size>
void copy_exact(StridedInput from, StridedOutput to, std::size_t count) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) std::memcpy(to.data + i * to.stride, from.data + i * from.stride, Size);
}

/// Runs of `Size` to twice `Size` bytes, each as a head and a tail that may overlap.
template <std::size_t Size>
void copy_ends(StridedInput from, StridedOutput to, std::size_t count, std::size_t run_size) {
  const std::size_t tail = run_size - Size;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(to.data + i * to.stride, from.data + i * from.stride, Size);
    std::memcpy(to.data + i * to.stride + tail, from.data + i * from.stride + tail, Size);
  }
}

void copy_each(StridedInput from, StridedOutput to, std::size_t count, std::size_t run_size) {
  switch (run_size) {
    case 0: return;
    case 1: return copy_exact<1>(from, to, count);
    case 2: return copy_exact<2>(from, to, count);
    case 4: return copy_exact<4>(from, to, count);
    case 8: return copy_exact<8>(from, to, count);
    case 16: return copy_exact<16>(from, to, count);
    default: break;
  }
  if (run_size <= 4) return copy_ends<2>(from, to, count, run_size);
  if (run_size <= 8) return copy_ends<4>(from, to, count, run_size);
  if (run_size <= 16) return copy_ends<8>(from, to, count, run_size);
  if (run_size <= 32) return copy_ends<16>(from, to, count, run_size);
  if (run_size <= 64) return copy_ends<32>(from, to, count, run_size);
  if (run_size <= 128) return copy_ends<64>(from, to, count, run_size);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(to.data + i * to.stride, from.data + i * from.stride, run_size);
}

/// Needs at least `many_runs`.
void fill(Bytes run, std::byte* to, std::size_t count) {
  const std::size_t total = count * run.size();
  if (std::ranges::all_of(run, [&](std::byte byte) { return byte == run[0]; })) {
    std::memset(to, std::to_integer<int>(run[0]), total);
    return;
  }
  copy_each({run.data(), 0}, {to, run.size()}, many_runs, run.size());
  // The start of the output is the pattern. It doubles for as long as it stays in the first-level cache.
  for (std::size_t pattern = many_runs * run.size(), done = pattern; done < total;) {
    const std::size_t size = std::min(pattern, total - done);
    std::memcpy(to + done, to, size);
    done += size;
    if (done <= 16 * kib) pattern = done;
  }
}

}  // namespace

void copy_strided(StridedInput from, StridedOutput to, std::size_t count, std::size_t run_size) noexcept {
  if (to.stride == run_size) {
    if (from.stride == run_size) return copy_bytes({from.data, count * run_size}, to.data);
    if (count >= many_runs && from.stride == 0) return fill({from.data, run_size}, to.data, count);
    if (count >= many_runs && from.stride == 2 * run_size && run_size <= 8 && std::has_single_bit(run_size)) {
      return gather_alternate(from.data, to.data, count, run_size);
    }
  }
  copy_each(from, to, count, run_size);
}

}  // namespace pentad
