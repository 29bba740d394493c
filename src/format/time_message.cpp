#include "format/time_message.hpp"

#include <ctime>
#include <string>
#include <utility>

namespace pentad::format {

std::uint32_t decode_modification_time(Cursor in) {
  in.skip(4);
  return in.u32();
}

std::uint32_t decode_old_modification_time(Cursor in) {
  const std::string text(as_text(in.bytes(14)));
  std::tm fields{};
  if (strptime(text.c_str(), "%Y%m%d%H%M%S", &fields) == nullptr) return 0;
  const std::time_t time = timegm(&fields);
  return std::in_range<std::uint32_t>(time) ? static_cast<std::uint32_t>(time) : 0;
}

}  // namespace pentad::format
