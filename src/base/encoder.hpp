#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "base/checksum.hpp"
#include "base/cursor.hpp"
#include "pentad/small_vector.hpp"

namespace pentad {

/// Encoded bytes. Most structures fit without an allocation.
using Blob = SmallVector<std::byte, 320>;

/// Writes little-endian fields: the counterpart of `Cursor`.
class Encoder {
 public:
  explicit Encoder(Widths widths) noexcept : widths_(widths) {}

  Widths widths() const noexcept { return widths_; }
  std::size_t size() const noexcept { return out_.size(); }
  Bytes view() const noexcept { return out_; }
  void clear() noexcept { out_.clear(); }

  void bytes(Bytes bytes) { copy_bytes(bytes, out_.extend(bytes.size())); }
  void text(std::string_view text) { bytes(as_bytes(text)); }
  void c_string(std::string_view value) {
    text(value);
    u8(0);
  }
  void zeros(std::size_t count) { zero_bytes({out_.extend(count), count}); }
  void pad_to(std::size_t total) { zeros(total - size()); }

  /// These throw `Errc::out_of_range` if the value does not fit the field.
  void u8(std::uint64_t value) { uint(value, 1); }
  void u16(std::uint64_t value) { uint(value, 2); }
  void u32(std::uint64_t value) { uint(value, 4); }
  void u64(std::uint64_t value) { uint(value, 8); }
  void uint(std::uint64_t value, std::size_t width) {
    if (width < 8 && value >> (8 * width) != 0) {
      fail(Errc::out_of_range, "{} does not fit the {} bytes that the file format has for it", value, width);
    }
    store_uint(out_.extend(std::min<std::size_t>(width, 8)), value, std::min<std::size_t>(width, 8));
    if (width > 8) zeros(width - 8);
  }
  void uint_or_all_ones(std::uint64_t value, std::size_t width) {
    if (value == no_address) {
      std::memset(out_.extend(width), 0xff, width);
    } else {
      uint(value, width);
    }
  }
  void address(Address value) { uint_or_all_ones(value, widths_.offset); }
  void length(std::uint64_t value) { uint(value, widths_.length); }

  /// Adds the checksum of everything so far.
  void checksum() { u32(lookup3(out_)); }

 private:
  Blob out_;
  Widths widths_;
};

}  // namespace pentad
