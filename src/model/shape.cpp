#include "pentad/shape.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace pentad {

std::uint64_t Shape::elements_despite_overflow() const {
  if (std::ranges::find(*this, 0U) != end()) return 0;
  fail(Errc::out_of_range, "the shape {} has more elements than 64 bits can count", to_string(*this));
}

Shape detail::outer_axes(const Shape& shape, const Shape& inner) {
  if (inner.rank() > shape.rank() || !std::equal(inner.begin(), inner.end(), shape.end() - inner.rank())) {
    fail(Errc::invalid_argument, "the shape {} does not end in {}", to_string(shape), to_string(inner));
  }
  return Shape(std::span(shape).first(shape.rank() - inner.rank()));
}

std::string to_string(const Shape& shape) {
  std::string text = "[";
  for (const std::uint64_t extent : shape) {
    if (text.size() > 1) text += ", ";
    text += extent == unlimited ? "unlimited" : std::to_string(extent);
  }
  return text + "]";
}

}  // namespace pentad
