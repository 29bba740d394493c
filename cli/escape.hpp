#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Names and strings in a file are arbitrary bytes. These make them safe for whatever reads our output.

namespace pentad::cli {

bool is_utf8(std::string_view text);

/// Spells out control characters, backslashes and bytes that are not UTF-8: `\n`, `\x1b`, `\u009b`, `\\`, `\xff`.
void append_visible(std::string& out, std::string_view text);
std::string visible(std::string_view text);

/// The same, between double quotes.
void append_quoted(std::string& out, std::string_view text);

/// A JSON string, or `{"hex": "..."}` if the text is not UTF-8.
void append_json(std::string& out, std::string_view text);

/// A JSON string and a colon. A key has to be a string, so one that is not UTF-8 goes by its `visible` form.
std::string json_key(std::string_view name);

/// A quoted CSV cell that no spreadsheet takes for a formula. Leaves control characters as they are.
void append_csv(std::string& out, std::string_view text);

/// Two digits for each byte.
void append_hex(std::string& out, std::string_view bytes);

/// These two take UTF-8.
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);

}  // namespace pentad::cli
