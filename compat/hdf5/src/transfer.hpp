#pragma once

#include "base/function_ref.hpp"
#include "pentad/memory.hpp"
#include "residents.hpp"
#include "space.hpp"

// Moves elements between a program's memory and a dataset or an attribute.
namespace pentad::hdf5 {

/// The stored side of a transfer.
struct Stored {
  const Datatype& type;
  std::uint64_t count;
  FunctionRef<void(const Target&)> read;
  const std::shared_ptr<Opening>& opening;
};

struct Memory {
  const Datatype& type;
  /// Null if the elements lie end to end.
  const Space* space;
  hid_t transfer_list;
};

void read_elements(const Stored& stored, const Memory& memory, void* data);
/// Members of compounds that the memory lacks keep their stored values.
void write_elements(const Stored& stored, const Memory& memory, const void* data,
                    FunctionRef<void(const Source&)> write);

}  // namespace pentad::hdf5
