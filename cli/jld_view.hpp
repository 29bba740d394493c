#pragma once

#include <functional>

#include "excerpt.hpp"
#include "listing.hpp"
#include "pentad/jld.hpp"

// JLD and JLD2 files in Julia's terms.

namespace pentad::cli {

/// Whether the object, which was opened by `path`, is a variable of such a file or a group of them.
bool is_julia_variable(const Object& object, std::string_view path);

/// Puts Julia's type and axes in place of the dataset's.
void restate_for_julia(const Dataset& dataset, DatasetFacts& facts);

/// What the subscript takes from a variable. Its axes are Julia's, and it counts from 0 like any other subscript.
class JuliaExcerpt {
 public:
  JuliaExcerpt(const Object& variable, const Subscript& subscript);

  /// Whether the usual text of an array suits it: it is real numbers, or one string.
  bool is_plain_text() const;
  jld::Value value() const;
  /// Passes it on in row-major order. Throws `Errc::unsupported` unless it is numbers or strings.
  void as_array(const std::function<void(const Excerpt&)>& use) const;

 private:
  Object variable_;
  jld::Value whole_;
  std::vector<Stride> strides_;
};

}  // namespace pentad::cli
