#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "interpreter.hpp"
#include "pentad/jld/value.hpp"

// Julia's values as Python's, and back. Neither way recurses with the depth of the data. The caller holds Python's
// lock.
namespace pentad::python {

/// Adds to `unloadable` the type name of each value that cannot be loaded.
nb::object from_julia(const jld::Value& value, std::vector<std::string>& unloadable);

/// Its values refer to the memory of arrays, which it keeps alive. An object that is met again gives the same value.
class ToJulia {
 public:
  jld::Value operator()(nb::handle object);

 private:
  struct Container;

  /// Nothing if it is a container that has not been met, which is then opened.
  std::optional<jld::Value> value_or_open(nb::handle object, std::vector<Container>& open);
  jld::Value from_numbers(nb::handle array);

  /// Empty while the container is open.
  std::unordered_map<PyObject*, std::optional<jld::Value>> met_;
  nb::list kept_;
};

/// The numbers that both NumPy and Julia have, with NumPy's number for each.
const std::vector<std::pair<Datatype, int>>& common_numbers();

}  // namespace pentad::python
