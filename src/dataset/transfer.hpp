#pragma once

#include <cstddef>
#include <cstdint>

#include "convert/conversion.hpp"
#include "dataset/plan.hpp"

// Runs one part of a plan between a chunk and the caller's memory. A `ValueError`'s index is the element's place in
// memory.
namespace pentad {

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
