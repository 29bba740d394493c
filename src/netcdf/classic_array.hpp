#pragma once

#include <cstdint>

#include "pentad/memory.hpp"
#include "storage/storage.hpp"

namespace pentad::netcdf {

/// The elements of one variable in a classic file.
///
/// Fill values are written as late as possible, so that data which is written in order reaches the file only once.
struct ClassicArray {
  /// The selected elements must be settled. Thread-safe.
  void read(const Storage& storage, const Shape& shape, const Target& memory, const Selection& selection) const;
  /// The storage must be long enough for `shape`. Writes nothing if a value does not fit.
  void write(Storage& storage, const Shape& shape, const Source& memory, const Selection& selection);
  /// Gives the fill value to the unwritten elements among the first `count`.
  void settle(Storage& storage, std::uint64_t count);

  /// Of an element, counted in row-major order.
  std::uint64_t address_of(std::uint64_t element) const {
    return begin + element / slab_elements * slab_stride + element % slab_elements * type.size();
  }

  /// Big-endian.
  Datatype type;
  std::uint64_t begin = 0;
  /// The elements of one record, or all of a fixed variable.
  std::uint64_t slab_elements = 1;
  /// How many bytes apart its slabs start.
  std::uint64_t slab_stride = 0;
  /// One stored element, or empty if the variable is not filled.
  Buffer fill;
  /// How many leading elements have been written or filled.
  std::uint64_t settled = 0;
};

}  // namespace pentad::netcdf
