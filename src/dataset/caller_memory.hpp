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

/// Reads as if every element were `element`, which is empty for zeros.
void read_repeated(const SelectedElements& selected, Bytes element, const Target& target);

/// For a caller that passes memory on in pieces. These check it against the selection, resize a target that asks for
/// it, and return memory that has one element, of `type`, for each one selected.
Target fit_target(const SelectedElements& selected, const Target& target, Datatype& type);
Source fit_source(const SelectedElements& selected, const Source& source, Datatype& type);

/// All of a source's elements in the stored form `type`.
Buffer to_stored(FileState& file, const Datatype& type, const Source& source);

/// The shape of what a source gives to elements of `type`, whose arrays take up its last axes.
Shape shape_as(const Source& source, const Datatype& type);

}  // namespace pentad
