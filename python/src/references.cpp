#include "references.hpp"

#include "bindings.hpp"

namespace pentad::python {

void bind_references(nb::module_& module) {
  nb::class_<Reference>(module, "Reference", "Points to an object. Index a group of the same file with it.")
      .def(nb::init<>())
      .def("__bool__", [](const Reference& self) { return static_cast<bool>(self); })
      .def("__repr__",
           [](const Reference& self) { return self ? "<HDF5 object reference>" : "<HDF5 object reference (null)>"; });
  nb::class_<RegionReference, Reference>(module, "RegionReference", "Points to part of a dataset. Index that with it.")
      .def(nb::init<>())
      .def("__repr__", [](const RegionReference& self) {
        return self ? "<HDF5 region reference>" : "<HDF5 region reference (null)>";
      });
}

}  // namespace pentad::python
