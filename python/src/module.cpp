#define PENTAD_OWNS_NUMPY_TABLE
#include "bindings.hpp"
#include "numpy.hpp"

NB_MODULE(_core, module) {
  using namespace pentad::python;
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  // Python does not promise to free a program's objects at exit.
  nb::set_leak_warnings(false);
  module.attr("version") = PENTAD_VERSION;
  bind_errors(module);
  bind_references(module);
  bind_dtypes(module);
  bind_selections(module);
  bind_handles(module);
  bind_many(module);
  bind_netcdf(module);
  bind_jld(module);
}
