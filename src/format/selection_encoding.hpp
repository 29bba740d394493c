#pragma once

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "pentad/options.hpp"
#include "pentad/selection.hpp"

// Format specification, appendix D, "Dataspace Encoding": the selections in references and virtual datasets.
namespace pentad::format {

/// Everything comes back as no slices, and nothing as an empty region. A regular hyperslab is one slice per axis, with
/// no stop if it is unlimited, so its counts cost no memory.
Selection decode_selection(Cursor& in);

/// Takes the forms that `decode_selection` returns. It uses the oldest encoding that holds the selection, unless that
/// would be very long and `format` has a shorter one.
void encode(Encoder& out, const Selection& selection, Format format);

/// Zero for everything and for nothing.
std::size_t rank_of(const Selection& selection);

}  // namespace pentad::format
