#include "base/fail.hpp"

namespace pentad {

void Error::add_context(std::string_view context) {
  message_ = fmt::format("{}: {}", context, message_);
  // A NUL in a name would end `what()` before the cause.
  for (std::size_t at = 0; (at = message_.find('\0', at)) != std::string::npos;) message_.replace(at, 1, "\\0");
}

void throw_error(Errc code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

}  // namespace pentad
