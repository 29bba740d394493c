#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/subscript.hpp"
#include "pentad/dataset.hpp"

namespace pentad::cli {

/// Throws `UsageError` if the text is malformed.
Subscript parse_slice_option(std::string_view text);

/// What a subscript takes from a dataset or an attribute, to be read in row-major order a piece at a time, so that
/// memory stays bounded. It refers to its source.
class Excerpt {
 public:
  Excerpt(const Dataset& source, const Subscript& subscript);
  Excerpt(const Attribute& source, const Subscript& subscript);
  Excerpt(const Readable& source, const Shape& shape, const Subscript& subscript, const Shape& chunks = {})
      : Excerpt(source, subscript.resolve(shape), chunks, false) {}

  /// In the file.
  const Datatype& type() const noexcept { return type_; }
  const Shape& shape() const noexcept { return shape_; }
  bool is_null() const noexcept { return is_null_; }

  /// Passes on the elements as `type().native()`.
  void read_native(const std::function<void(Bytes)>& consume) const;
  /// Passes on the elements as `plain`, with zeros in any gaps.
  void read_as(const Datatype& plain, const std::function<void(Bytes)>& consume) const;

 private:
  /// Reads so many elements, and returns the bytes of variable-length data that they brought.
  using PieceReader = std::function<std::size_t(const Selection&, std::uint64_t elements)>;

  Excerpt(const Readable& source, std::vector<Stride> strides, Shape chunks, bool is_null);
  void for_each_piece(std::size_t element_size, bool is_size_known, const PieceReader& read) const;

  const Readable& source_;
  Datatype type_;
  std::vector<Stride> strides_;
  Shape chunks_;
  Shape shape_;
  bool is_null_;
};

}  // namespace pentad::cli
