#pragma once

#include "pentad/error.hpp"

namespace pentad {

/// For a destructor that failed to close a file. See `set_close_failure_handler`.
void report_close_failure(const Error& error, bool is_unwinding) noexcept;

}  // namespace pentad
