#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace pentad::cli {

ProgressBar::ProgressBar(std::string_view things) : things_(things), is_visible_(::isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double share, std::uint64_t done, std::uint64_t total) {
  constexpr int width = 30;
  if (!is_visible_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  const std::string bar(share > 0 ? static_cast<std::size_t>(width * std::min(share, 1.0)) : 0, '#');
  const std::string line =
      fmt::format("\r[{:<{}}] {:3.0f}%  {} of {} {}\x1b[K", bar, width, 100 * share, done, total, things_);
  std::fputs(line.c_str(), stderr);
}

void ProgressBar::erase() noexcept {
  if (std::exchange(next_, {}) != Clock::time_point()) std::fputs("\r\x1b[K", stderr);
}

}  // namespace pentad::cli
