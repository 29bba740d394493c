#include "jld/header.hpp"

#include <array>

#include "api/handles.hpp"
#include "base/bytes.hpp"
#include "pentad/jld.hpp"

namespace pentad::jld {

std::optional<Dialect> dialect_of(const Object& object) {
  Transaction& transaction = Handles::object(object).file().transaction;
  if (transaction.superblock().base < header_size) return std::nullopt;
  std::array<std::byte, 64> start{};
  Handles::call(object, [&] { transaction.read_user_block(0, start); });

  std::string_view text = as_text(start);
  text = text.substr(0, text.find('\0'));
  constexpr std::string_view lead = current_header.substr(0, current_header.rfind(' ') + 1);
  if (text.starts_with("HDF5-based Julia Data Format")) return Dialect::jld2;
  if (!text.starts_with(lead)) return std::nullopt;
  const std::string_view version = text.substr(lead.size());
  // JLD2 began under JLD's header.
  if (version.starts_with("0.2.")) return Dialect::jld2;
  if (version.starts_with("0.0.")) return Dialect::jld_0_0;
  return version == "0.1" || version == "0.1.0" || version == "0.1.1" ? Dialect::jld_0_1_1 : Dialect::jld;
}

bool is_julia_file(const Object& object) { return dialect_of(object).has_value(); }

bool is_reserved(std::string_view name) noexcept {
  return name == references_group || name == types_group || name == "_require" || name == "_creator";
}

}  // namespace pentad::jld
