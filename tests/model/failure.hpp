#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "base/function_ref.hpp"
#include "pentad/error.hpp"

namespace pentad {

/// Whether `action` throws an `Error` with `code` and with `words` in its message.
inline testing::AssertionResult fails(Errc code, std::string_view words, FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace pentad

#define EXPECT_FAILURE(code, words, ...) EXPECT_TRUE(fails(Errc::code, words, [&] { static_cast<void>(__VA_ARGS__); }))
