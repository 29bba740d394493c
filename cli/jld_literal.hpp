#pragma once

#include "output.hpp"
#include "pentad/jld/value.hpp"
#include "printer.hpp"

namespace pentad::cli {

/// Writes the value on one line, as Julia would or as JSON. A shared value is written wherever it occurs, so this
/// throws `Errc::unsupported` if sharing would make the text all but endless, or if JSON is asked to hold a cycle.
void write_literal(const jld::Value& value, Syntax syntax, Output& output);

}  // namespace pentad::cli
