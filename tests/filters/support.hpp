#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/pipeline.hpp"
#include "pentad/error.hpp"

namespace pentad::test {

using Data = std::vector<std::byte>;

template <class Range>
Data bytes_of(const Range& values) {
  const Bytes bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

inline Data random_bytes(std::size_t size, unsigned alphabet = 256) {
  std::mt19937 random(size);
  Data data(size);
  for (std::byte& byte : data) byte = static_cast<std::byte>(random() % alphabet);
  return data;
}

inline Data decoded(const Pipeline& pipeline, Bytes stored, std::size_t size, std::uint32_t filter_mask = 0) {
  Data out(size, std::byte{0xa5});
  pipeline.decode(stored, filter_mask, out);
  return out;
}

inline Data round_trip(const Pipeline& pipeline, Bytes chunk) {
  const RawChunk raw = pipeline.encode(chunk);
  return decoded(pipeline, raw.bytes, chunk.size(), raw.filter_mask);
}

inline Pipeline configured(const std::vector<Filter>& filters, const Datatype& type, const Shape& shape,
                           Bytes fill = {}) {
  return Pipeline(configure_filters(filters, {type, shape, fill}));
}

inline Filter mandatory(Filter filter) {
  filter.optional = false;
  return filter;
}

template <class Action>
testing::AssertionResult fails(Errc code, std::string_view text, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    const bool matches = error.code() == code && std::string_view(error.what()).find(text) != std::string_view::npos;
    return testing::AssertionResult(matches) << "code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "no error";
}

}  // namespace pentad::test
