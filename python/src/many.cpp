#include "pentad/many.hpp"

#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "arrays.hpp"
#include "bindings.hpp"
#include "convert/conversion.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "model/storage_type.hpp"
#include "model/subscript.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

constinit Imported main_thread("threading", "main_thread");

Paths paths_from(const nb::list& names) {
  Paths paths;
  for (const nb::handle name : names) {
    // This loop runs on one core, and encoding a name would take a fiftieth of the time of reading its file.
    const bool is_ascii = PyUnicode_Check(name.ptr()) && PyUnicode_IS_ASCII(name.ptr());
    const std::string_view text = is_ascii ? name_from(name) : std::string_view();
    is_ascii&& text.find('\0') == std::string_view::npos ? paths.push_back(text) : paths.push_back(path_from(name));
  }
  return paths;
}

/// The engine has one code for a missing file and for a missing dataset, and Python two classes.
[[noreturn]] void raise_error(const Error& error) {
  if (error.code() == Errc::not_found && !std::string_view(error.what()).ends_with("no such file")) {
    raise(PyExc_KeyError, "{}", error.what());
  }
  raise_file_error(error);
}

nb::object exception_from(const Error& error) {
  try {
    raise_error(error);
  } catch (const nb::python_error& raised) {
    return nb::borrow(raised.value());
  }
}

/// Turns what was read into arrays, in the dtype that the caller named or else in that of each file.
class Arrays {
 public:
  explicit Arrays(nb::handle dtype) {
    if (dtype.is_none()) return;
    const Datatype text = Datatype::variable_string();
    type_ = form_.emplace(to_dtype(dtype), &text).type();
  }

  /// Only before the first array.
  std::optional<Datatype> wanted_type() const { return form_ ? std::optional(type_) : std::nullopt; }

  /// The first `shared_axes` count files, and so are never column-major.
  nb::object take(ManyValues&& values, std::size_t shared_axes) {
    if (!form_ || values.type != type_) {
      form_.emplace(values.type);
      type_ = values.type;
    }
    const ElementForm& form = *form_;
    if (form.type() != values.type) unlocked([&] { convert(values, form.type()); });
    Shape shape = values.shape;
    if (values.is_column_major) std::reverse(shape.begin() + shared_axes, shape.end());

    nb::object array;
    if (form.is_staged()) {
      array = new_array(form.dtype(), shape);
      form.box(values.bytes.data(), array, {"utf-8", "surrogateescape"});
    } else {
      array = array_over(values.bytes.data(), form.dtype(), shape, owner_of(std::move(values.arena)), true);
    }
    if (!values.is_column_major || shape.rank() < shared_axes + 2) return array;
    SmallVector<npy_intp, 8> axes;
    axes.resize(static_cast<std::size_t>(PyArray_NDIM(as_array(array))));
    std::iota(axes.begin(), axes.end(), 0);
    std::reverse(axes.begin() + shared_axes, axes.begin() + shape.rank());
    PyArray_Dims order{axes.data(), static_cast<int>(axes.size())};
    return checked(PyArray_Transpose(as_array(array), &order));
  }

 private:
  /// For the few native types that NumPy lays out in another way, such as strings padded with spaces.
  static void convert(Values& values, const Datatype& type) {
    Values converted{type, values.shape};
    const std::uint64_t count = values.shape.elements();
    const MutableBytes bytes = construct_native(type, count, converted.arena);
    Conversion(values.type, type)
        .run({values.bytes.data(), values.type.size()}, {bytes.data(), type.size()}, count,
             {.arena = &converted.arena});
    converted.bytes = bytes;
    values = std::move(converted);
  }

  std::optional<ElementForm> form_;
  /// The type for which the form was made.
  Datatype type_;
};

ManyOptions options_for(std::string_view subscript, const Arrays& arrays) {
  return {
      .select = [parsed = Subscript(subscript)](const Shape& shape) { return parsed.select(shape); },
      .type = arrays.wanted_type(),
      .keep_column_major = true,
      .check_in =
          [main = nb::cast<unsigned long>(main_thread.get()().attr("ident"))] {
            // No other thread handles signals.
            if (PyThread_get_thread_ident() != main) return;
            const nb::gil_scoped_acquire lock;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
          },
  };
}

/// Returns the array, and how many rows each file gave.
nb::tuple read_joined(const nb::list& names, nb::handle name, std::string_view subscript, nb::handle dtype,
                      bool concatenate, nb::handle on_error) {
  Paths paths = paths_from(names);
  std::string dataset(name_from(name));
  Arrays arrays(dtype);
  const auto length = static_cast<npy_intp>(paths.size());
  const nb::object counts = checked(PyArray_ZEROS(1, &length, NPY_INT64, 0));

  ManyOptions options = options_for(subscript, arrays);
  options.join = concatenate ? Join::concatenate : Join::stack;
  options.on_read = [rows = reinterpret_cast<std::uint64_t*>(data_of(counts))](std::size_t index, std::uint64_t count) {
    rows[index] = count;
  };
  if (!on_error.is_none()) {
    options.on_bad_file = [&](std::size_t index, const Error& error) {
      const nb::gil_scoped_acquire lock;
      on_error(index, exception_from(error));
    };
  }
  try {
    ManyValues values =
        unlocked([&] { return read_many_values(std::move(paths), std::move(dataset), std::move(options)); });
    return nb::make_tuple(arrays.take(std::move(values), 1), counts);
  } catch (const Error& error) {
    raise_error(error);
  }
}

class Reader {
 public:
  Reader(const nb::list& names, nb::handle name, std::string_view subscript, nb::handle dtype, std::uint64_t read_ahead)
      : arrays_(dtype) {
    ManyOptions options = options_for(subscript, arrays_);
    options.read_ahead = read_ahead;
    options.on_bad_file = [](std::size_t index, const Error& error) { throw BadFile(index, error); };
    reader_.emplace(paths_from(names), std::string(name_from(name)), std::move(options));
  }

  /// A file's index with its array or its exception, or `None` at the end.
  nb::object next() {
    const Use use(is_in_use_);
    if (!reader_) return nb::none();
    ManyReader& reader = *reader_;
    try {
      std::optional<FileValues> values = unlocked([&] { return reader.next(); });
      if (!values) return nb::none();
      const std::size_t index = values->index;
      return nb::make_tuple(index, array_or_scalar(arrays_.take(std::move(*values), 0)));
    } catch (const BadFile& bad) {
      return nb::make_tuple(bad.index, exception_from(bad));
    }
  }

  void close() {
    const Use use(is_in_use_);
    unlocked([&] { reader_.reset(); });
  }

 private:
  struct BadFile : Error {
    BadFile(std::size_t its_index, const Error& error) : Error(error), index(its_index) {}
    std::size_t index;
  };

  /// Keeps other threads out while this one is without Python's lock.
  class Use {
   public:
    explicit Use(bool& is_in_use) : is_in_use_(is_in_use) {
      if (std::exchange(is_in_use, true)) raise(PyExc_ValueError, "the iterator is already in use");
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { is_in_use_ = false; }

   private:
    bool& is_in_use_;
  };

  Arrays arrays_;
  std::optional<ManyReader> reader_;
  bool is_in_use_ = false;
};

nb::list find(nb::handle place) {
  const std::string path = path_from(place);
  const Paths paths = with_file_errors([&] { return unlocked([&] { return find_files(path); }); });
  nb::list names;
  for (std::size_t index = 0; index < paths.size(); ++index) names.append(path_to_python(paths[index]));
  return names;
}

}  // namespace

void bind_many(nb::module_& module) {
  module.def("find_files", find);
  module.def("read_many", read_joined, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none());
  nb::class_<Reader>(module, "ManyReader")
      .def(nb::init<const nb::list&, nb::handle, std::string_view, nb::handle, std::uint64_t>(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none(), nb::arg())
      .def("next", &Reader::next)
      .def("close", &Reader::close);
}

}  // namespace pentad::python
