#include "api/handles.hpp"
#include "arrays.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "model/storage_type.hpp"
#include "numpy.hpp"
#include "objects/header_details.hpp"
#include "selections.hpp"

namespace pentad::python {
namespace {

constinit Imported empty_class("pentad._values", "Empty");

nb::object read_null(const ElementForm& form, nb::handle key) {
  const Index index(key, {});
  return empty_class.get()(form.dtype());
}

nb::object read_selected(const Dataset& dataset, const ElementForm& form, const Index& index,
                         const Decoding& decoding = {}) {
  const auto read = [&](const Target& target) { interruptibly([&] { dataset.read_into(target, index.selection()); }); };
  return index.to_result(with_file_errors([&] { return read_array(form, index.shape(), read, decoding); }));
}

nb::object read_with(const Opened& opened, const ElementForm& form, nb::handle key, const Decoding& decoding = {}) {
  const std::optional<Shape> extent = opened.shape();
  if (!extent) return read_null(form, key);
  const Index index = index_into(opened.dataset(), key, *extent);
  nb::object array = read_selected(opened.dataset(), form, index, decoding);
  return extent->empty() && index.has_ellipsis() ? array : array_or_scalar(std::move(array));
}

/// `Dataset.__getitem__`.
nb::object read(const Handle& self, nb::handle key) {
  if (names_fields(key)) return nb::find(self).attr("_read_fields")(key);
  const auto opened = self.opened();
  return read_with(*opened, opened->form(), key);
}

/// Elements that are arrays stay so, whatever the dtype of their own elements.
nb::object arrays_like(nb::handle dtype, const Datatype& stored) {
  const auto* array = stored.as<ArrayType>();
  if (array == nullptr || PyDataType_HASSUBARRAY(as_descr(dtype))) return nb::borrow(dtype);
  return array_dtype(arrays_like(dtype, array->element), array->shape);
}

ElementForm form_for(const Dataset& dataset, nb::handle dtype) {
  const Datatype stored = dataset.type();
  return {arrays_like(dtype, stored), &stored};
}

nb::object read_as(const Handle& self, nb::handle key, nb::handle dtype) {
  const auto opened = self.opened();
  return read_with(*opened, form_for(opened->dataset(), to_dtype(dtype)), key);
}

nb::object read_text(const Handle& self, nb::handle key, const char* encoding, const char* errors) {
  const auto opened = self.opened();
  const ElementForm form = form_for(opened->dataset(), checked(PyArray_DescrFromType(NPY_OBJECT)));
  return read_with(*opened, form, key, {encoding, errors});
}

void read_direct(const Handle& self, nb::handle dest, nb::handle source_sel, nb::handle dest_sel) {
  if (!PyArray_Check(dest.ptr()) || !PyArray_ISWRITEABLE(as_array(dest)) || !PyArray_IS_C_CONTIGUOUS(as_array(dest))) {
    raise(PyExc_TypeError, "read_direct needs a writable, C-contiguous array");
  }
  const auto opened = self.opened();
  const Dataset& dataset = opened->dataset();
  const std::optional<Shape> extent = opened->shape();
  if (!extent) raise(PyExc_TypeError, "an empty dataset has no elements to read");
  const Index from = index_into(dataset, source_sel.is_none() ? Py_Ellipsis : source_sel, *extent);
  const Shape room = shape_of(dest);
  const Index to(dest_sel.is_none() ? Py_Ellipsis : dest_sel, room);
  const ElementForm form = form_for(dataset, dtype_of_array(dest));

  const bool has_same_elements = !form.is_staged() && form.dtype().is(dtype_of_array(dest));
  if (has_same_elements && from.is_straight() && to.is_straight() && from.shape() == to.shape()) {
    const Target target{.type = form.type(),
                        .data = data_of(dest),
                        .shape = room,
                        .part = dest_sel.is_none() ? nullptr : &to.selection(),
                        .misfit = form.reading_misfit(),
                        .keeps_gaps = has_gaps(form.type())};
    const auto fill = [&] { interruptibly([&] { dataset.read_into(target, from.selection()); }); };
    return with_file_errors([&] { unlocked(fill); });
  }
  const nb::object values = read_selected(dataset, form, from);
  require_broadcast(shape_of(values), to.result_shape());
  dest[dest_sel.is_none() ? Py_Ellipsis : dest_sel] = values;
}

nb::object view(const Handle& self) {
  const auto opened = self.opened();
  const Dataset& dataset = opened->dataset();
  const ElementForm& form = opened->form();
  if (!opened->shape()) raise(PyExc_TypeError, "an empty dataset has no elements to view");
  if (form.is_staged() || !Conversion(dataset.type(), form.type()).is_copy()) {
    raise(PyExc_OSError, "{} is not stored as NumPy holds it, so read it instead", to_string(dataset.type()));
  }
  Shape shape;
  std::shared_ptr<const void> mapping = unlocked([&] { return Handles::map(dataset, shape); });
  const void* data = mapping.get();
  return array_over(data, form.dtype(), shape, owner_of(std::move(mapping)), false);
}

nb::object fill_value(const Handle& self) {
  const auto opened = self.opened();
  const Dataset& dataset = opened->dataset();
  const auto convert = [&](const Target& target) {
    Handles::call(dataset, [&] {
      StoredDataset& stored = Handles::dataset(dataset);
      // As in h5py, it is the one on record, even if the dataset's maker asked for it never to be used.
      const Buffer recorded = fill_record_of(stored).value;
      const Bytes element = recorded.size() == dataset.type().size() ? Bytes(recorded) : Bytes();
      read_repeated({stored.file(), dataset.type(), {}, {}}, element, target);
    });
  };
  return array_or_scalar(read_array(opened->form(), {}, convert));
}

}  // namespace

void bind_reading(HandleClass& handle) {
  handle.def("_read", read, nb::arg().none(), "Reads what a NumPy index, field names or a region reference selects.")
      .def("_read_as", read_as, nb::arg().none(), nb::arg())
      .def("_read_text", read_text, nb::arg().none(), nb::arg(), nb::arg())
      .def("_read_direct", read_direct, nb::arg("dest"), nb::arg("source_sel") = nb::none(),
           nb::arg("dest_sel") = nb::none(),
           "Reads into `dest[dest_sel]`, converting to its dtype, with no array between.")
      .def("_view", view)
      .def("_fill_value", fill_value);
}

}  // namespace pentad::python
