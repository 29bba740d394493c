#include "call.hpp"

#include <cstdlib>
#include <new>

namespace pentad::hdf5 {

herr_t unsupported(const char* feature, const std::source_location& where) {
  return api([&] { fail(Errc::unsupported, "Pentad does not support {}", feature); }, where);
}

void refuse_argument(const char* problem) { throw Error(Errc::invalid_argument, problem); }

ssize_t copy_text(std::string_view text, char* out, std::size_t room) {
  if (out != nullptr && room > 0) out[text.copy(out, room - 1)] = '\0';
  return static_cast<ssize_t>(text.size());
}

char* allocate_text(std::string_view text) {
  auto* copy = static_cast<char*>(std::malloc(text.size() + 1));
  if (copy == nullptr) throw std::bad_alloc();
  copy_text(text, copy, text.size() + 1);
  return copy;
}

herr_t visitor_result(herr_t result) {
  if (result < 0) fail(Errc::io, "the visitor failed with {}", result);
  return result;
}

}  // namespace pentad::hdf5
