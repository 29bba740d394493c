#include "escape.hpp"

#include <algorithm>
#include <array>

namespace pentad::cli {
namespace {

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// The bytes in the character that `text` starts with, or 0 if it is malformed, overlong, a surrogate or too large.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return 0;
  char32_t code = lead & (0x7fU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!is_continuation(byte)) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  return code >= smallest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

enum class Dialect { bare, quoted, json };

void append_escaped(std::string& out, std::string_view text, Dialect dialect) {
  const char quote = dialect == Dialect::bare ? '\\' : '"';
  const auto is_ordinary = [quote](char byte) { return byte >= ' ' && byte <= '~' && byte != '\\' && byte != quote; };
  while (true) {
    const auto ordinary = static_cast<std::size_t>(std::ranges::find_if_not(text, is_ordinary) - text.begin());
    out += text.substr(0, ordinary);
    text.remove_prefix(ordinary);
    if (text.empty()) return;

    const std::string_view character = text.substr(0, std::max<std::size_t>(character_size(text), 1));
    text.remove_prefix(character.size());
    if (const std::size_t known = std::string_view("\n\r\t\\\"").find(character[0]); known != std::string_view::npos) {
      out += {'\\', "nrt\\\""[known]};
    } else if (character.size() == 1) {
      out += dialect == Dialect::json ? "\\u00" : "\\x";
      append_hex(out, character);
    } else if (character < "\u00a0") {
      // The second byte of a C1 control is its code.
      out += "\\u00";
      append_hex(out, character.substr(1));
    } else {
      out += character;
    }
  }
}

void append_between_quotes(std::string& out, std::string_view text, Dialect dialect) {
  out += '"';
  append_escaped(out, text, dialect);
  out += '"';
}

/// Spreadsheets may trim white space first, and some take the full-width signs as well.
bool looks_like_formula(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text[0]) <= ' ') text.remove_prefix(1);
  constexpr std::array<std::string_view, 8> signs{"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
  return std::ranges::any_of(signs, [&](std::string_view sign) { return text.starts_with(sign); });
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

void append_visible(std::string& out, std::string_view text) { append_escaped(out, text, Dialect::bare); }

std::string visible(std::string_view text) {
  std::string out;
  append_visible(out, text);
  return out;
}

void append_quoted(std::string& out, std::string_view text) { append_between_quotes(out, text, Dialect::quoted); }

void append_json(std::string& out, std::string_view text) {
  if (is_utf8(text)) {
    append_between_quotes(out, text, Dialect::json);
  } else {
    out += R"({"hex": ")";
    append_hex(out, text);
    out += "\"}";
  }
}

std::string json_key(std::string_view name) {
  std::string key;
  append_json(key, is_utf8(name) ? std::string(name) : visible(name));
  return key + ": ";
}

void append_csv(std::string& out, std::string_view text) {
  out += looks_like_formula(text) ? "\"'" : "\"";
  for (const char byte : text) out.append(byte == '"' ? 2 : 1, byte);
  out += '"';
}

void append_hex(std::string& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const char byte : bytes) out += {digits[(byte >> 4) & 0xf], digits[byte & 0xf]};
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  const auto is_beyond = [&](char byte) { return !is_continuation(byte) && count-- == 0; };
  return {text.begin(), std::ranges::find_if(text, is_beyond)};
}

}  // namespace pentad::cli
