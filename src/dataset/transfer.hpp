#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "convert/conversion.hpp"
#include "dataset/plan.hpp"

// Runs one part of a plan between a chunk and the caller's memory. A `ValueError`'s index is the element's place in
// memory.
namespace pentad {

/// Narrow chunks and lists of points make runs of an element or two, which a call would dwarf.
inline void copy_run(const std::byte* from, std::byte* to, std::size_t size) {
  if (size < 4 || size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  }
}

/// `chunk` points to the chunk's element number `first`.
void copy_to_memory(const Part& part, const std::byte* chunk, std::uint64_t first, std::byte* memory,
                    const Conversion& conversion, const ConversionContext& context = {});

void copy_to_chunk(const Part& part, const std::byte* memory, std::byte* chunk, const Conversion& conversion,
                   const ConversionContext& context = {});

/// As `copy_to_memory`, from a chunk whose elements all equal `element`.
void fill_memory(const Part& part, const std::byte* element, std::byte* memory, const Conversion& conversion);

/// An empty `element` means zeros.
void fill_elements(MutableBytes elements, Bytes element);

}  // namespace pentad
