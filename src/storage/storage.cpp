#include "storage/storage.hpp"

#include "base/fail.hpp"

namespace pentad {

std::shared_ptr<const std::byte> Storage::map(std::uint64_t /*offset*/, std::size_t /*size*/) {
  fail(Errc::unsupported, "this kind of file cannot be mapped");
}

void Storage::write(std::uint64_t /*offset*/, std::span<const Bytes> /*parts*/) {
  fail(Errc::read_only, "this kind of file cannot be written");
}

void Storage::resize(std::uint64_t /*size*/) { fail(Errc::read_only, "this kind of file cannot be resized"); }

void require_inside(std::uint64_t offset, std::uint64_t size, std::uint64_t file_size) {
  if (offset > file_size || size > file_size - offset) {
    fail(Errc::truncated, "{} bytes at {:#x} lie beyond the end of the file, which is cut short or damaged", size,
         offset);
  }
}

}  // namespace pentad
