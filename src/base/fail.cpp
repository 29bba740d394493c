#include "base/fail.hpp"

namespace pentad {

void Error::add_context(std::string_view context) { message_ = fmt::format("{}: {}", context, message_); }

void throw_error(Errc code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

}  // namespace pentad
