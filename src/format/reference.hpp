#pragma once

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "base/function_ref.hpp"
#include "format/global_heap.hpp"
#include "pentad/options.hpp"
#include "pentad/reference.hpp"

// Format specification, appendix D, "Reference Encoding". What does not fit in the element is in the global heap.
namespace pentad::format {

Reference decode_reference(Cursor in, ReferenceType::Form form, FunctionRef<Bytes(GlobalHeapId)> load);

/// Writes the start of an element, whose other bytes are zeros. Throws `Errc::type_mismatch`, naming the type to use,
/// if `form` cannot hold all of the reference.
void encode(Encoder& out, const Reference& reference, ReferenceType::Form form, Format format,
            FunctionRef<GlobalHeapId(Bytes)> store);

}  // namespace pentad::format
