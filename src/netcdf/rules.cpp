#include "netcdf/rules.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

namespace pentad::netcdf {
namespace {

Errc general_code(Rule rule) {
  switch (rule) {
    case Rule::read_only:
    case Rule::cannot_write: return Errc::read_only;
    case Rule::name_in_use: return Errc::already_exists;
    case Rule::no_attribute:
    case Rule::no_variable:
    case Rule::no_group:
    case Rule::bad_group_id:
    case Rule::bad_dimension: return Errc::not_found;
    case Rule::bad_type: return Errc::type_mismatch;
    case Rule::not_netcdf: return Errc::corrupt;
    case Rule::variable_too_large:
    case Rule::dimension_too_large: return Errc::out_of_range;
    default: return Errc::invalid_argument;
  }
}

bool is_ascii(unsigned char byte) { return byte < 0x80; }
bool is_control(unsigned char byte) { return byte < 0x20 || byte == 0x7f; }

bool may_lead(unsigned char byte) {
  const int lower = byte | 0x20;
  return !is_ascii(byte) || byte == '_' || (byte >= '0' && byte <= '9') || (lower >= 'a' && lower <= 'z');
}

std::optional<std::string> compose(std::string_view name) {
  if (std::ranges::all_of(name, is_ascii)) return std::string(name);
  utf8proc_uint8_t* out = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), static_cast<utf8proc_ssize_t>(name.size()),
                   &out, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(out, std::free);
  if (size < 0) return std::nullopt;
  return std::string(out, out + size);
}

}  // namespace

Error::Error(Rule rule, std::string message) : pentad::Error(general_code(rule), std::move(message)), rule_(rule) {}

void throw_broken(Rule rule, fmt::string_view format, fmt::format_args arguments) {
  throw Error(rule, fmt::vformat(format, arguments));
}

std::string composed(std::string_view name) {
  std::optional<std::string> result = compose(name);
  return result ? std::move(*result) : std::string(name);
}

std::string checked_name(std::string_view name) {
  std::optional<std::string> result = compose(name);
  if (!result || name.empty() || !may_lead(name.front()) || name.back() == ' ' ||
      name.find('/') != std::string_view::npos || std::ranges::any_of(name, is_control)) {
    refuse(Rule::bad_name, "\"{}\" is not a valid netCDF name", name);
  }
  if (std::max(name.size(), result->size()) > longest_name) {
    refuse(Rule::name_too_long, "a name can have {} bytes at most", longest_name);
  }
  return std::move(*result);
}

}  // namespace pentad::netcdf
