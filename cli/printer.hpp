#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "pentad/datatype.hpp"
#include "references.hpp"

namespace pentad::cli {

enum class Syntax : std::uint8_t { text, json };

/// Appends one element, on one line and with no control characters.
using Printer = std::function<void(std::string& out, const std::byte* element)>;

using TextPrinter = void (*)(std::string& out, std::string_view text);

/// For elements of a native type. The printer refers to `references`.
Printer make_printer(const Datatype& type, Syntax syntax, References& references);

/// Prints a value's name, or with `number` a value that has none.
Printer make_enum_printer(const EnumType& type, Printer number, TextPrinter append_name);

/// Prints row-major elements of `size` bytes as nested lists. `shape` has no zeros.
Printer make_array_printer(Printer element, std::size_t size, const Shape& shape);

}  // namespace pentad::cli
