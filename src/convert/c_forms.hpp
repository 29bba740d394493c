#pragma once

#include <cstddef>

#include "pentad/datatype.hpp"

// Types as libhdf5 shows them to programs: strings are `char*`, sequences `CSequence`, and references their stored
// bytes. h5py's dtypes take their offsets from these.
namespace pentad {

Datatype c_string_type(StringType text);
Datatype c_sequence_type(const Datatype& element);

/// Each keeps a compound's gaps, and moves its members by as much as those before them have grown.
Datatype memory_form(const Datatype& stored);
Datatype stored_form(const Datatype& memory, std::size_t offset_width);

}  // namespace pentad
