#pragma once

#include "convert/targets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <optional>
#include <string>
#include <vector>

#include "convert/conversion.hpp"
#include "model/failure.hpp"
#include "pentad/describe.hpp"

namespace pentad {

/// Converts adjacent elements, whose bytes are given as `From` and returned as `To`.
template <class To, class From>
std::vector<To> convert(const Conversion& conversion, const std::vector<From>& input,
                        const ConversionContext& context = {}) {
  const std::size_t count = input.size() * sizeof(From) / conversion.from_size();
  std::vector<To> output(count * conversion.to_size() / sizeof(To));
  conversion.run({reinterpret_cast<const std::byte*>(input.data()), conversion.from_size()},
                 {reinterpret_cast<std::byte*>(output.data()), conversion.to_size()}, count, context);
  return output;
}

template <class To, class From>
To convert_one(const Conversion& conversion, From input) {
  return convert<To>(conversion, std::vector<From>{input}).at(0);
}

/// The element that `action` refuses, if any.
inline std::optional<std::size_t> refused_index(FunctionRef<void()> action) {
  try {
    action();
  } catch (const ValueError& error) {
    return error.index;
  }
  return std::nullopt;
}

/// Runs `test` with each instruction set that this machine has.
inline void on_every_target(FunctionRef<void()> test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace pentad
