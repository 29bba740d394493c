#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "model/bit_field.hpp"
#include "model/type_forms.hpp"
#include "pentad/datatype.hpp"

namespace pentad {

/// The exact value of any integer or float.
struct Number {
  enum class Kind : std::uint8_t { integer, real, infinity, nan };

  Kind kind = Kind::integer;
  bool is_negative = false;
  /// The magnitude is `significand` times two to the `exponent`. A NaN keeps its payload in the top bits.
  Uint128 significand = 0;
  std::int64_t exponent = 0;
};

std::string to_string(const Number& number);

/// Reads and writes numbers of any layout, field by field.
class NumberFormat {
 public:
  /// `type` is a float or has an `integer_form`. Throws `Errc::unsupported` if a field is too wide to compute with.
  explicit NumberFormat(const Datatype& type);

  Number decode(const std::byte* element) const;

  /// Writes the result of `Misfit::clamp`, and returns whether `Misfit::refuse` accepts it too.
  bool encode(const Number& number, std::byte* element) const;

 private:
  struct Float : FloatType, FloatRange {};

  std::size_t size_;
  std::variant<IntegerType, Float> layout_;
};

}  // namespace pentad
