#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pentad/datatype.hpp"

namespace pentad::cli {

/// How elements of a type lie in a .npy file.
class NpyLayout {
 public:
  /// The longest value of each variable-length string in a type, in the form of that type.
  struct Widths {
    explicit Widths(const Datatype& type);
    void measure(const Datatype& native, Bytes elements);

    /// NumPy has no strings of size zero.
    std::size_t longest = 1;
    std::vector<Widths> members;
  };

  /// Throws `Errc::unsupported` for what NumPy can store only by pickling or not at all.
  explicit NpyLayout(const Datatype& stored);

  /// Makes strings wide enough for these native elements. All must be measured first, unless the type is plain.
  void measure(Bytes elements) { widths_.measure(native_, elements); }

  Datatype type() const;
  /// Its size does not depend on the first extent, so that can be filled in last.
  std::string header(Shape shape) const;

 private:
  Datatype stored_;
  Datatype native_;
  Widths widths_;
};

}  // namespace pentad::cli
