#pragma once

#include "excerpt.hpp"
#include "output.hpp"
#include "references.hpp"

// The formats in which a whole array is written. None of them flushes the output.

namespace pentad::cli {

void write_text(const Excerpt& excerpt, References& references, Output& output);
void write_json(const Excerpt& excerpt, References& references, Output& output);

/// Strings keep their control characters only if `is_verbatim`, which is not for a terminal.
void write_csv(const Excerpt& excerpt, References& references, bool is_verbatim, Output& output);

/// Throws `Errc::unsupported`, before it writes anything, for what NumPy can store only by pickling or not at all.
void write_npy(const Excerpt& excerpt, Output& output);

}  // namespace pentad::cli
