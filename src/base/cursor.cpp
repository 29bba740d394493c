#include "base/cursor.hpp"

#include <algorithm>

#include "base/checksum.hpp"

namespace pentad {

std::string_view Cursor::c_string() {
  const std::size_t size = as_text(bytes_.subspan(position_)).find('\0');
  if (size == std::string_view::npos) ends_early();
  return as_text(bytes(size + 1).first(size));
}

void Cursor::expect_signature(std::string_view signature) {
  if (as_text(bytes(signature.size())) != signature) corrupt("its signature is not {}", signature);
}

void Cursor::expect_checksum() {
  const std::uint32_t computed = lookup3(bytes_.first(position_));
  if (u32() != computed) corrupt("its checksum does not match");
}

void Cursor::ends_early() const { corrupt("it ends early"); }

void Cursor::throw_corrupt(fmt::string_view format, fmt::format_args arguments) const {
  fail(Errc::corrupt, "damaged {}: {}", what_, fmt::vformat(format, arguments));
}

std::uint64_t Cursor::wide(std::size_t width) {
  const std::uint64_t low = u64();
  const auto is_extension = [low](std::byte high) {
    return high == std::byte{0} || (high == std::byte{0xff} && low == no_address);
  };
  if (!std::ranges::all_of(bytes(width - 8), is_extension)) corrupt("a number exceeds 64 bits");
  return low;
}

}  // namespace pentad
