#include "storage/callback_storage.hpp"

#include <exception>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace pentad {

CallbackStorage::CallbackStorage(ReadCallbacks callbacks) : callbacks_(std::move(callbacks)) {
  if (!callbacks_.read) fail(Errc::invalid_argument, "the read callback is not set");
}

void CallbackStorage::read(std::uint64_t offset, std::span<const MutableBytes> parts) const {
  if (parts.size() == 1) {
    call(offset, parts[0]);
    return;
  }
  // A call may be a network request, which costs far more than a copy.
  std::size_t total = 0;
  for (const MutableBytes part : parts) total += part.size();
  Buffer joined(total);
  call(offset, joined);
  const std::byte* next = joined.data();
  for (const MutableBytes part : parts) {
    copy_bytes({next, part.size()}, part.data());
    next += part.size();
  }
}

void CallbackStorage::call(std::uint64_t offset, MutableBytes out) const {
  require_inside(offset, out.size(), size());
  const std::lock_guard lock(one_call_);
  try {
    callbacks_.read(offset, out);
  } catch (const std::exception& error) {
    fail(Errc::io, "the read callback failed for {} bytes at {:#x}: {}", out.size(), offset, error.what());
  }
}

}  // namespace pentad
