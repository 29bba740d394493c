#pragma once

#include "interpreter.hpp"

// The areas of the module `pentad._core`, each of which adds its own names.
namespace pentad::python {

void bind_errors(nb::module_& module);
void bind_references(nb::module_& module);
void bind_dtypes(nb::module_& module);
void bind_selections(nb::module_& module);
void bind_handles(nb::module_& module);
void bind_many(nb::module_& module);
void bind_netcdf(nb::module_& module);
void bind_jld(nb::module_& module);

}  // namespace pentad::python
