#include <algorithm>

#include "arrays.hpp"
#include "base/bytes.hpp"
#include "errors.hpp"
#include "model/selection_forms.hpp"
#include "numpy.hpp"
#include "selections.hpp"

namespace pentad::python {
namespace {

constinit Imported array_for("pentad._values", "array_for");
constinit Imported broadcast_to("numpy", "broadcast_to");

/// A value that is repeated over a selection is spread over this much memory, or one chunk.
constexpr std::uint64_t largest_tile = 8 * mib;

/// The value as an array that the engine can convert to `dtype`. Numbers for numbers run no Python code.
nb::object array_to_write(nb::handle value, nb::handle dtype) {
  const PyArray_Descr* wanted = as_descr(dtype);
  if (nb::object numbers = as_numbers(value);
      numbers.is_valid() && PyDataType_ISNUMBER(wanted) && PyDataType_METADATA(wanted) == nullptr) {
    if (!PyDataType_ISBOOL(wanted) || PyArray_ISBOOL(as_array(numbers))) return numbers;
  }
  return array_for.get()(value, dtype);
}

bool lacks_fields(nb::handle array, nb::handle dtype) {
  const PyArray_Descr* given = PyArray_DESCR(as_array(array));
  if (given == as_descr(dtype) || PyDataType_NAMES(given) == nullptr) return false;
  for (const nb::handle name : nb::handle(PyDataType_NAMES(as_descr(dtype)))) {
    if (PyDict_Contains(PyDataType_FIELDS(given), name.ptr()) == 0) return true;
  }
  return false;
}

/// The axes that an element which is an array adds to the data.
Shape element_axes(const Datatype& type) {
  Shape axes;
  for (const auto* array = type.as<ArrayType>(); array != nullptr; array = array->element.as<ArrayType>()) {
    axes.append(array->shape);
  }
  return axes;
}

void write_array(const Dataset& dataset, nb::handle array, const Selection& selection) {
  const Datatype stored = dataset.type();
  const ArraySource values(array, &stored);
  with_file_errors([&] { unlocked([&] { dataset.write(values.source(), selection); }); });
}

/// Writes a broadcast array piece by piece, so that it is never all in memory. It is split only along the axes on which
/// it repeats, so the first piece holds every value, and any that does not fit is refused before anything is written.
class TiledWrite {
 public:
  TiledWrite(const Dataset& dataset, const Index& index, nb::handle values)
      : dataset_(dataset), selection_(index.selection()), values_(values), slices_(selection_.slices()) {
    const Shape chunks = dataset.chunks();
    std::uint64_t bytes = shape_of(values).elements() * PyArray_ITEMSIZE(as_array(values));
    for (std::size_t axis = 0; axis < slices_.size(); ++axis) {
      if (!slices_[axis].keeps_axis) continue;
      const std::size_t place = axes_.size();
      const std::uint64_t length = index.shape()[place];
      std::uint64_t tile = length;
      if (bytes > largest_tile && PyArray_STRIDE(as_array(values), place) == 0 && slices_[axis].block == 1) {
        const std::uint64_t unit = chunks.empty() ? 1 : chunks[axis];
        tile = std::min(length, std::max<std::uint64_t>(largest_tile / (bytes / length) / unit, 1) * unit);
        bytes = bytes / length * tile;
      }
      axes_.push_back({axis, length, tile});
    }
  }

  void run(std::size_t place = 0) {
    if (place == axes_.size()) return write_tile();
    const auto [axis, length, tile] = axes_[place];
    const Slice whole = slices_[axis];
    for (std::uint64_t first = 0; first < length; first += tile) {
      tile_shape_.push_back(std::min(tile, length - first));
      if (const std::vector<std::uint64_t>* indices = selection_.indices_along(axis)) {
        list_ = {axis, {&(*indices)[first], &(*indices)[first] + tile_shape_.back()}};
      } else if (tile < length) {
        slices_[axis].start = whole.start + first * whole.step;
        slices_[axis].stop = slices_[axis].start + (tile_shape_.back() - 1) * whole.step + 1;
      }
      run(place + 1);
      tile_shape_.pop_back();
    }
    slices_[axis] = whole;
  }

 private:
  struct Axis {
    std::size_t in_dataset;
    std::uint64_t length;
    std::uint64_t tile;
  };

  void write_tile() {
    if (PyErr_CheckSignals() < 0) throw nb::python_error();
    if (!tile_.is_valid() || tile_shape_ != held_shape_) {
      nb::list key;
      for (const std::uint64_t length : tile_shape_) key.append(nb::slice(length));
      key.append(nb::ellipsis());
      tile_ = checked(PyArray_NewCopy(as_array(nb::object(values_[nb::tuple(key)])), NPY_CORDER));
      held_shape_ = tile_shape_;
    }
    const Selection slices(slices_);
    write_array(dataset_, tile_, list_ ? slices.along(list_->axis, list_->indices) : slices);
  }

  const Dataset& dataset_;
  const Selection& selection_;
  nb::handle values_;
  std::vector<Axis> axes_;
  Slices slices_;
  std::optional<Selection::IndexList> list_;
  Shape tile_shape_;
  nb::object tile_;
  Shape held_shape_;
};

/// `Dataset.__setitem__`.
void write(const Handle& self, nb::handle key, nb::handle value) {
  const auto opened = self.opened();
  const Dataset& dataset = opened->dataset();
  const nb::handle dtype = opened->form().dtype();
  nb::object array = names_fields(key) ? nb::object() : array_to_write(value, dtype);
  if (!array.is_valid() || (PyDataType_HASFIELDS(as_descr(dtype)) && lacks_fields(array, dtype))) {
    nb::find(self).attr("_write_fields")(key, value);
    return;
  }
  const std::optional<Shape> extent = opened->shape();
  if (!extent) raise(PyExc_TypeError, "an empty dataset has no elements to write");
  const Index index = index_into(dataset, key, *extent);

  const Shape given = shape_of(array);
  Shape wanted = index.result_shape();
  wanted.append(element_axes(dataset.type()));
  if (given == wanted) return write_array(dataset, index.from_result(array), index.selection());

  require_broadcast(given, wanted);
  while (PyArray_NDIM(as_array(array)) > std::ssize(wanted)) array = array[nb::make_tuple(0, nb::ellipsis())];
  array = index.from_result(broadcast_to.get()(array, shape_to_python(wanted)));
  if (index.selection().slices().empty() || wanted.elements() * dataset.type().size() <= largest_tile) {
    return write_array(dataset, array, index.selection());
  }
  TiledWrite(dataset, index, array).run();
}

void append(const Handle& self, nb::handle value, std::size_t axis) {
  const auto opened = self.opened();
  const Dataset& dataset = opened->dataset();
  const Datatype stored = dataset.type();
  const ArraySource values(array_to_write(value, opened->form().dtype()), &stored);
  with_file_errors([&] { unlocked([&] { dataset.append(values.source(), axis); }); });
}

}  // namespace

void bind_writing(HandleClass& handle) {
  handle
      .def("_write", write, nb::arg().none(), nb::arg().none(), "Writes a value, broadcast over what the key selects.")
      .def("_append", append);
}

}  // namespace pentad::python
