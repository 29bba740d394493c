#include "filters/transpose.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/bytes.hpp"
#include "convert/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/transpose.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pentad::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;
using std::uint8_t;

/// A copy between `count` elements of `size` bytes and `size` planes of `count` bytes.
struct Transposition {
  const uint8_t* in;
  uint8_t* out;
  size_t count;
  size_t size;
};

#if HWY_TARGET != HWY_SCALAR

/// Byte shuffles work within blocks of this size, however wide the vector.
constexpr size_t block = 16;

template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const uint8_t* from, size_t stride) {
  if constexpr (hn::MaxLanes(D()) == block) {
    return hn::LoadU(d, from);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, from + hn::Lanes(half) / block * stride, stride),
                       load_blocks(half, from, stride));
  }
}

template <size_t index, class D>
HWY_INLINE void store_block(D d, hn::Vec<D> vector, uint8_t* to) {
  constexpr size_t half_blocks = hn::MaxLanes(D()) / block / 2;
  if constexpr (half_blocks == 0) {
    hn::StoreU(vector, d, to);
  } else if constexpr (index < half_blocks) {
    store_block<index>(hn::Half<D>(), hn::LowerHalf(hn::Half<D>(), vector), to);
  } else {
    store_block<index - half_blocks>(hn::Half<D>(), hn::UpperHalf(hn::Half<D>(), vector), to);
  }
}

/// Stores in ascending order, so that each block overwrites the unused end of the one before.
template <size_t index = 0, class D, size_t width>
HWY_INLINE void store_blocks(D d, const hn::Vec<D> (&vectors)[width], uint8_t* to, size_t stride) {
#pragma GCC unroll 16
  for (size_t i = 0; i < width; ++i) store_block<index>(d, vectors[i], to + i * stride);
  if constexpr (index + 1 < hn::MaxLanes(D()) / block) store_blocks<index + 1>(d, vectors, to + width * stride, stride);
}

/// Each round rotates the bits of a byte's position, counted through one block of every vector, left by one.
template <size_t rounds, class D, size_t width>
HWY_INLINE void riffle(D d, hn::Vec<D> (&vectors)[width]) {
  hn::Vec<D> next[width];
#pragma GCC unroll 8
  for (size_t i = 0; i < width / 2; ++i) {
    next[2 * i] = hn::InterleaveLower(d, vectors[i], vectors[i + width / 2]);
    next[2 * i + 1] = hn::InterleaveUpper(d, vectors[i], vectors[i + width / 2]);
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < width; ++i) vectors[i] = next[i];
  if constexpr (rounds > 1) riffle<rounds - 1>(d, vectors);
}

/// The byte indices that change the spacing of a block's elements from `from` to `to`.
template <class D>
hn::Vec<D> respacing(D d, size_t from, size_t to) {
  alignas(block) uint8_t indices[block] = {};
  for (size_t element = 0; element < block / std::max(from, to); ++element) {
    for (size_t byte = 0; byte < std::min(from, to); ++byte) {
      indices[element * to + byte] = static_cast<uint8_t>(element * from + byte);
    }
  }
  return hn::LoadDup128(d, indices);
}

/// Moves tiles of one vector's count of elements by `width` bytes, from element `first` on, and returns where it
/// stopped. Narrower elements are padded to `width` in the registers. Wider ones take several tiles, which may overlap.
template <bool to_planes, size_t width, class D>
size_t move_tiles(D d, const Transposition job, size_t first) {
  const size_t columns = std::min(job.size, width);
  const size_t block_stride = block / width * job.size;
  // The last block of padded elements reaches into the elements after the tile.
  const size_t reach = hn::Lanes(d) + (columns < width ? block / columns : 0);
  const auto indices = to_planes ? respacing(d, columns, width) : respacing(d, width, columns);
  for (; first + reach <= job.count; first += hn::Lanes(d)) {
    for (size_t done = 0; done < job.size; done += width) {
      const size_t column = std::min(done, job.size - columns);
      const size_t in_elements = first * job.size + column;
      const size_t in_planes = column * job.count + first;
      hn::Vec<D> vectors[width];
      if constexpr (to_planes) {
#pragma GCC unroll 16
        for (size_t i = 0; i < width; ++i) {
          vectors[i] = load_blocks(d, job.in + in_elements + i * block_stride, block * job.size);
          if constexpr (width < block) vectors[i] = hn::TableLookupBytes(vectors[i], indices);
        }
        riffle<std::countr_zero(block)>(d, vectors);
#pragma GCC unroll 16
        for (size_t i = 0; i < width; ++i) {
          if (i < columns) hn::StoreU(vectors[i], d, job.out + in_planes + i * job.count);
        }
      } else {
#pragma GCC unroll 16
        for (size_t i = 0; i < width; ++i) {
          vectors[i] = hn::LoadU(d, job.in + in_planes + std::min(i, columns - 1) * job.count);
        }
        riffle<std::countr_zero(width)>(d, vectors);
        if constexpr (width < block) {
#pragma GCC unroll 16
          for (size_t i = 0; i < width; ++i) vectors[i] = hn::TableLookupBytes(vectors[i], indices);
        }
        store_blocks(d, vectors, job.out + in_elements, block_stride);
      }
    }
  }
  return first;
}

template <bool to_planes, class D>
size_t move_vectors(D d, const Transposition job, size_t first) {
  if (job.size <= 2) return move_tiles<to_planes, 2>(d, job, first);
  if (job.size <= 4) return move_tiles<to_planes, 4>(d, job, first);
  if (job.size <= 8) return move_tiles<to_planes, 8>(d, job, first);
  return move_tiles<to_planes, block>(d, job, first);
}

#endif

template <bool to_planes>
void transpose_bytes(const Transposition job) {
  size_t first = 0;
#if HWY_TARGET != HWY_SCALAR
  first = move_vectors<to_planes>(hn::ScalableTag<uint8_t>(), job, first);
  if (first + block <= job.count) first = move_vectors<to_planes>(hn::Full128<uint8_t>(), job, first);
#endif
  if (first == job.count) return;
  for (size_t byte = 0; byte < job.size; ++byte) {
    for (size_t element = first; element < job.count; ++element) {
      const size_t in_elements = element * job.size + byte;
      const size_t in_planes = byte * job.count + element;
      job.out[to_planes ? in_planes : in_elements] = job.in[to_planes ? in_elements : in_planes];
    }
  }
}

/// Exchanges bit `k` of row `i` with bit `i` of row `k`, in each byte of one vector per row.
template <class D>
HWY_INLINE void transpose_bit_tile(D d, const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride) {
  hn::Vec<D> rows[8];
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) rows[i] = hn::LoadU(d, in + i * in_stride);
#pragma GCC unroll 3
  for (int distance = 1; distance < 8; distance *= 2) {
    const auto low_bits = hn::Set(d, distance == 1 ? 0x55 : distance == 2 ? 0x33 : 0x0f);
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      if ((i & distance) != 0) continue;
      const auto change = hn::And(hn::Xor(hn::ShiftRightSame(rows[i], distance), rows[i + distance]), low_bits);
      rows[i] = hn::Xor(rows[i], hn::ShiftLeftSame(change, distance));
      rows[i + distance] = hn::Xor(rows[i + distance], change);
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) hn::StoreU(rows[i], d, out + i * out_stride);
}

void transpose_bit_rows(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride, size_t length) {
  const hn::ScalableTag<uint8_t> wide;
  const hn::CappedTag<uint8_t, 8> narrow;
  size_t at = 0;
  for (; at + hn::Lanes(wide) <= length; at += hn::Lanes(wide)) {
    transpose_bit_tile(wide, in + at, in_stride, out + at, out_stride);
  }
  for (; at + hn::Lanes(narrow) <= length; at += hn::Lanes(narrow)) {
    transpose_bit_tile(narrow, in + at, in_stride, out + at, out_stride);
  }
  for (; at < length; ++at) transpose_bit_tile(hn::CappedTag<uint8_t, 1>(), in + at, in_stride, out + at, out_stride);
}

void to_byte_planes(const uint8_t* in, uint8_t* out, size_t count, size_t size) {
  transpose_bytes<true>({in, out, count, size});
}

void from_byte_planes(const uint8_t* in, uint8_t* out, size_t count, size_t size) {
  transpose_bytes<false>({in, out, count, size});
}

// Taken as one wide element, a group of eight elements has byte planes in which the eight bytes whose bits must be
// exchanged lie at the same place in eight rows.
void to_bit_planes(const uint8_t* in, uint8_t* scratch, uint8_t* out, size_t groups, size_t size) {
  to_byte_planes(in, scratch, groups, 8 * size);
  for (size_t byte = 0; byte < size; ++byte) {
    transpose_bit_rows(scratch + byte * groups, size * groups, out + 8 * byte * groups, groups, groups);
  }
}

void from_bit_planes(const uint8_t* in, uint8_t* scratch, uint8_t* out, size_t groups, size_t size) {
  for (size_t byte = 0; byte < size; ++byte) {
    transpose_bit_rows(in + 8 * byte * groups, groups, scratch + byte * groups, size * groups, groups);
  }
  from_byte_planes(scratch, out, groups, 8 * size);
}

}  // namespace
}  // namespace pentad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pentad {
namespace {

HWY_EXPORT(to_byte_planes);
HWY_EXPORT(from_byte_planes);
HWY_EXPORT(to_bit_planes);
HWY_EXPORT(from_bit_planes);

const std::uint8_t* raw(Bytes bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }
std::uint8_t* raw(std::byte* bytes) { return reinterpret_cast<std::uint8_t*>(bytes); }

template <class Kernel>
void transpose_whole_elements(Kernel kernel, Bytes in, std::size_t element_size, std::byte* out) {
  const std::size_t count = element_size > 1 ? in.size() / element_size : 0;
  if (count > 0) kernel(raw(in), raw(out), count, element_size);
  copy_bytes(in.subspan(count * element_size), out + count * element_size);
}

}  // namespace

void shuffle_bytes(Bytes in, std::size_t element_size, std::byte* out) {
  transpose_whole_elements(HWY_DYNAMIC_DISPATCH(to_byte_planes), in, element_size, out);
}

void unshuffle_bytes(Bytes in, std::size_t element_size, std::byte* out) {
  transpose_whole_elements(HWY_DYNAMIC_DISPATCH(from_byte_planes), in, element_size, out);
}

void shuffle_bits(Bytes in, std::size_t element_size, std::byte* scratch, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(to_bit_planes)(raw(in), raw(scratch), raw(out), in.size() / element_size / 8, element_size);
}

void unshuffle_bits(Bytes in, std::size_t element_size, std::byte* scratch, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(from_bit_planes)(raw(in), raw(scratch), raw(out), in.size() / element_size / 8, element_size);
}

}  // namespace pentad
#endif
