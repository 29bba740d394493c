#pragma once

#include <cstddef>

#include "pentad/buffer.hpp"

// Three libraries' ways to make a zlib stream. Each keeps its state per thread, and needs `deflate_bound` bytes of
// room.
namespace pentad {

std::size_t deflate_bound(std::size_t size) noexcept;

/// The slowest, and the one that libhdf5 uses. Takes less than 2 GiB. Matches may reach back into `history`.
std::size_t deflate_with_zlib(Bytes data, int level, MutableBytes room, Bytes history = {});

/// Two to five times as fast as zlib, and mostly as good at the same level.
std::size_t deflate_with_libdeflate(Bytes data, int level, MutableBytes room);

/// Ten to thirty times as fast as zlib, and mostly about as good as its level 1. Takes less than 2 GiB.
std::size_t deflate_with_isal(Bytes data, MutableBytes room);

}  // namespace pentad
