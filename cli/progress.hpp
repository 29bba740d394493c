#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace pentad::cli {

/// One line on standard error if that is a terminal. It is erased at the end.
class ProgressBar {
 public:
  /// What is counted, in the plural.
  explicit ProgressBar(std::string_view things);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  bool is_visible() const noexcept { return is_visible_; }
  /// `share` runs from 0 to 1. Does nothing if the line has just been drawn.
  void show(double share, std::uint64_t done, std::uint64_t total);
  /// Makes way for a message.
  void erase() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view things_;
  bool is_visible_;
  Clock::time_point next_;
};

}  // namespace pentad::cli
