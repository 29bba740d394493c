#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace pentad::cli {

/// The command could not be started.
class LaunchError : public std::runtime_error {
 public:
  LaunchError(const std::string& message, int status) : runtime_error(message), status_(status) {}

  /// What a shell would exit with.
  int status() const { return status_; }

 private:
  int status_;
};

/// `pentad run`: becomes `command`, with Pentad's libraries in place of libhdf5 for it and its children.
[[noreturn]] void run_command(std::vector<std::string> command);

}  // namespace pentad::cli
