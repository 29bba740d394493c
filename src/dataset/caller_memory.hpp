#pragma once

#include "base/function_ref.hpp"
#include "convert/conversion.hpp"
#include "objects/file_state.hpp"
#include "pentad/memory.hpp"

// Reduces whatever memory a caller describes to what the engine works with: plain elements, dense or evenly strided,
// that any thread can convert. Anything else passes through a buffer of stored elements.
namespace pentad {

template <class Byte>
struct PlainMemory {
  /// From stored elements to these when reading, and the other way when writing.
  const Conversion& conversion;
  Byte* data;
  /// As in `PlanRequest`.
  const Shape* strides = nullptr;
};
using PlainOutput = PlainMemory<std::byte>;
using PlainInput = PlainMemory<const std::byte>;

/// The elements that a call is about.
struct SelectedElements {
  FileState& file;
  const Datatype& type;
  const Shape& extent;
  const Selection& selection;
};

/// Checks the selection against the target, and calls `read` unless it is empty.
void read_into_target(const SelectedElements& selected, const Target& target,
                      FunctionRef<void(const PlainOutput&)> read);

/// Checks the selection against the source, and that every value fits. Then calls `write` unless the selection is
/// empty.
void write_from_source(const SelectedElements& selected, const Source& source,
                       FunctionRef<void(const PlainInput&)> write);

/// Reads from stored elements that are all in memory, such as an attribute's.
void read_resident(const SelectedElements& selected, Bytes elements, const Target& target);

/// All of a source's elements in the stored form `type`.
Buffer to_stored(FileState& file, const Datatype& type, const Source& source);

/// The shape of what a source gives to elements of `type`, whose arrays take up its last axes.
Shape shape_as(const Source& source, const Datatype& type);

}  // namespace pentad
