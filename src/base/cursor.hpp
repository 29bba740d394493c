#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace pentad {

/// A position in a file, counted from its superblock's base.
using Address = std::uint64_t;
inline constexpr Address no_address = std::numeric_limits<Address>::max();

/// Addresses are mostly aligned, so their low bits alone would crowd a hash table.
struct AddressHash {
  std::size_t operator()(Address address) const noexcept {
    const std::uint64_t mixed = address * 0x9e3779b97f4a7c15;
    return mixed ^ mixed >> 32;
  }
};

struct Extent {
  Address address = no_address;
  std::uint64_t size = 0;

  bool exists() const noexcept { return address != no_address; }
  Address end() const noexcept { return address + size; }
  bool overlaps(const Extent& other) const noexcept { return address < other.end() && other.address < end(); }
  bool contains(const Extent& other) const noexcept { return address <= other.address && other.end() <= end(); }
  bool operator==(const Extent&) const = default;
};

/// The bytes that a file gives to each address and each length.
struct Widths {
  std::size_t offset = 8;
  std::size_t length = 8;
};

/// Reads little-endian fields from untrusted bytes. Running past the end throws `Errc::corrupt`.
class Cursor {
 public:
  /// `what` names the structure in errors.
  Cursor(Bytes bytes, Widths widths, const char* what) noexcept : bytes_(bytes), widths_(widths), what_(what) {}

  Widths widths() const noexcept { return widths_; }
  std::size_t position() const noexcept { return position_; }
  std::size_t remaining() const noexcept { return bytes_.size() - position_; }

  Bytes bytes(std::uint64_t count) {
    if (count > remaining()) ends_early();
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }
  Bytes rest() { return bytes(remaining()); }
  void skip(std::uint64_t count) { bytes(count); }
  /// A cursor over the next `count` bytes.
  Cursor take(std::uint64_t count) { return {bytes(count), widths_, what_}; }

  std::uint8_t u8() { return std::to_integer<std::uint8_t>(bytes(1)[0]); }
  std::uint16_t u16() { return load_unaligned<std::uint16_t>(bytes(2).data()); }
  std::uint32_t u32() { return load_unaligned<std::uint32_t>(bytes(4).data()); }
  std::uint64_t u64() { return load_unaligned<std::uint64_t>(bytes(8).data()); }
  std::uint64_t uint(std::size_t width) { return width <= 8 ? load_uint(bytes(width).data(), width) : wide(width); }

  /// A field in which all ones mean undefined or unlimited. That comes back as 64 ones.
  std::uint64_t uint_or_all_ones(std::size_t width) {
    const std::uint64_t value = uint(width);
    return width < 8 && value == (std::uint64_t{1} << (8 * width)) - 1 ? no_address : value;
  }
  Address address() { return uint_or_all_ones(widths_.offset); }
  std::uint64_t length() { return uint(widths_.length); }

  /// Text up to a NUL, which is skipped too.
  std::string_view c_string();
  /// A field of `size` bytes whose text ends at the first NUL, if there is one.
  std::string_view padded_string(std::size_t size) {
    const std::string_view field = as_text(bytes(size));
    return field.substr(0, field.find('\0'));
  }

  void expect_signature(std::string_view signature);
  /// Reads a version byte, which must be in the range given.
  std::uint8_t version(unsigned oldest, unsigned newest) {
    const std::uint8_t found = u8();
    if (found < oldest || found > newest) corrupt("unknown version {}", found);
    return found;
  }
  /// Reads the checksum of everything before it.
  void expect_checksum();

  template <class... Args>
  [[noreturn, gnu::cold]] void corrupt(fmt::format_string<const Args&...> format, const Args&... arguments) const {
    throw_corrupt(format, fmt::make_format_args(arguments...));
  }

 private:
  [[noreturn]] void ends_early() const;
  [[noreturn]] void throw_corrupt(fmt::string_view format, fmt::format_args arguments) const;
  std::uint64_t wide(std::size_t width);

  Bytes bytes_;
  std::size_t position_ = 0;
  Widths widths_;
  const char* what_;
};

}  // namespace pentad
