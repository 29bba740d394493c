#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "errors.hpp"
#include "jld_values.hpp"
#include "numpy.hpp"

namespace pentad::python {
namespace {

using jld::Kind;
using jld::Value;

/// Python hashes a key by recursion, and again each time that it is shared.
constexpr int most_parts_of_key = 256;
/// NumPy frees arrays of objects by recursion, and never frees a cycle through one.
constexpr std::size_t deepest_with_object_arrays = 200;

constinit Imported symbol_class("pentad._jld_values", "Symbol");
constinit Imported record_class("pentad._jld_values", "Record");
constinit Imported record_array_class("pentad._jld_values", "RecordArray");
constinit Imported unloadable_class("pentad._jld_values", "Unloadable");
constinit Imported undefined("pentad._jld_values", "undef");

/// Julia's strings may hold any bytes.
nb::object text_from(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

nb::object make_record(const Value& value, const nb::dict& fields) {
  return record_class.get()(text_from(value.type_name()), fields);
}

/// Invalid if NumPy has no such numbers.
nb::object number_dtype(const Datatype& type) {
  const auto found = std::ranges::find(common_numbers(), type, &std::pair<Datatype, int>::first);
  return found != common_numbers().end() ? checked(PyArray_DescrFromType(found->second)) : nb::object();
}

nb::object struct_dtype(const Datatype& type, const Value& array) {
  nb::list names;
  nb::list formats;
  nb::list offsets;
  for (const Member& member : type.as<CompoundType>()->members) {
    const nb::object format = number_dtype(member.type);
    if (!format.is_valid()) return {};
    names.append(text_from(member.name));
    formats.append(format);
    offsets.append(member.offset);
  }
  nb::dict layout;
  layout["names"] = names;
  layout["formats"] = formats;
  layout["offsets"] = offsets;
  layout["itemsize"] = type.size();
  nb::dict metadata;
  metadata["type_name"] = text_from(array[0].type_name());
  return nb::handle(reinterpret_cast<PyObject*>(&PyArrayDescr_Type))(layout, nb::arg("metadata") = metadata);
}

/// Over `data`, or with memory of its own if that is null.
nb::object column_major(PyTypeObject* type, nb::handle dtype, const Shape& shape, const void* data) {
  return checked(PyArray_NewFromDescr(type, given_away(dtype), static_cast<int>(shape.rank()),
                                      reinterpret_cast<const npy_intp*>(shape.data()), nullptr, const_cast<void*>(data),
                                      NPY_ARRAY_FARRAY, nullptr));
}

/// Takes the numbers over, with no copy. Invalid if NumPy has none like them.
nb::object packed_array(const Value& value) {
  std::optional<jld::Numbers> numbers = value.numbers();
  if (!numbers) return {};
  PyTypeObject* type = &PyArray_Type;
  nb::object dtype = number_dtype(numbers->type);
  if (!dtype.is_valid() && value.size() > 0 && value[0].kind() == Kind::record) {
    type = reinterpret_cast<PyTypeObject*>(record_array_class.get().ptr());
    dtype = struct_dtype(numbers->type, value);
  }
  if (!dtype.is_valid()) return {};
  nb::object array = column_major(type, dtype, numbers->shape, numbers->data.get());
  if (numbers->data && PyArray_SetBaseObject(as_array(array), owner_of(std::move(numbers->data)).release().ptr()) < 0)
    throw nb::python_error();
  return array;
}

nb::object number_from(const Value& value) {
  const jld::Numbers number = value.numbers().value();
  const auto* bytes = static_cast<const char*>(number.data.get());
  if (number.type == type_of<double>()) return nb::float_(value.as<double>());
  if (number.type == type_of<std::int64_t>()) return nb::int_(value.as<std::int64_t>());
  if (number.type == type_of<bool>()) return nb::bool_(value.as<bool>());
  if (const nb::object dtype = number_dtype(number.type); dtype.is_valid() && number.type.size() < 16)
    return checked(PyArray_Scalar(const_cast<char*>(bytes), as_descr(dtype), nullptr));
  if (const auto* integer = number.type.as<IntegerType>()) {
    return nb::handle(reinterpret_cast<PyObject*>(&PyLong_Type))
        .attr("from_bytes")(nb::bytes(bytes, number.type.size()), "little", nb::arg("signed") = integer->is_signed);
  }
  const Datatype part = number.type.as<CompoundType>()->members[0].type;
  const Value real = Value::number(part, bytes);
  const Value imaginary = Value::number(part, bytes + part.size());
  const auto is_exact = [&](const Value& x) { return part.as<FloatType>() || std::abs(x.as<double>()) < 0x1p53; };
  if (is_exact(real) && is_exact(imaginary))
    return checked(PyComplex_FromDoubles(real.as<double>(), imaginary.as<double>()));
  nb::dict parts;
  parts["re"] = number_from(real);
  parts["im"] = number_from(imaginary);
  return make_record(value, parts);
}

/// Invalid for the other kinds.
nb::object scalar_from(const Value& value) {
  switch (value.kind()) {
    case Kind::nothing: return nb::none();
    case Kind::undefined: return nb::borrow(undefined.get());
    case Kind::number: return number_from(value);
    case Kind::character:
    case Kind::string: return text_from(value.text());
    case Kind::symbol: return symbol_class.get()(text_from(value.text()));
    default: return {};
  }
}

/// Invalid unless Python can hash it.
nb::object key_from(const Value& value, int& budget) {
  if (--budget < 0) return {};
  if (value.kind() != Kind::tuple && value.kind() != Kind::record) return scalar_from(value);
  nb::list parts;
  nb::dict fields;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const nb::object part = key_from(value[i], budget);
    if (!part.is_valid()) return {};
    parts.append(part);
    if (value.kind() == Kind::record) fields[text_from(value.key(i).text())] = part;
  }
  return value.kind() == Kind::record ? make_record(value, fields) : nb::tuple(parts);
}

/// A container is made empty and filled later, except for a tuple, which needs its items first.
class FromJulia {
 public:
  FromJulia(const Value& root, std::vector<std::string>& unloadable) noexcept : root_(root), unloadable_(unloadable) {}

  nb::object run() {
    nb::object result = make_new(root_);
    if (!unfilled_.empty() && !PyTuple_Check(result.ptr())) made_.emplace(root_.identity(), result);
    while (!unfilled_.empty()) {
      const Unfilled next = std::move(unfilled_.back());
      unfilled_.pop_back();
      fill(next);
    }
    return result;
  }

 private:
  struct Unfilled {
    Value value;
    /// A list, a dict or an array of objects.
    nb::object target;
    /// For a dict, in the order of the value's items.
    nb::object keys;
    bool takes_keys = false;
  };

  nb::object make(const Value& value) {
    const void* identity = value.identity();
    if (identity == nullptr || value.kind() <= Kind::number) return make_new(value);
    if (const auto known = made_.find(identity); known != made_.end()) return known->second;
    return made_[identity] = make_new(value);
  }

  nb::object make_new(const Value& value) {
    switch (value.kind()) {
      case Kind::array: return make_array(value);
      case Kind::tuple: return make_tuple(value);
      case Kind::dictionary: return make_dictionary(value);
      case Kind::record: return make_struct(value);
      case Kind::unsupported: return unloadable_class.get()(text_from(unloadable_.emplace_back(value.type_name())));
      default: return scalar_from(value);
    }
  }

  nb::object fill_later(Unfilled unfilled) { return unfilled_.emplace_back(std::move(unfilled)).target; }

  nb::object make_array(const Value& value) {
    if (nb::object packed = packed_array(value); packed.is_valid()) return packed;
    if (value.shape().rank() == 1) return fill_later({value, nb::list()});
    if (!is_shallow_) is_shallow_ = root_.depth().value_or(SIZE_MAX) <= deepest_with_object_arrays;
    if (*is_shallow_) {
      const nb::object dtype = checked(PyArray_DescrFromType(NPY_OBJECT));
      return fill_later({value, column_major(&PyArray_Type, dtype, value.shape(), nullptr)});
    }
    nb::dict fields;
    fields["size"] = shape_to_python(value.shape());
    fields["elements"] = fill_later({value, nb::list()});
    return make_record(value, fields);
  }

  nb::object make_tuple(const Value& outermost) {
    std::vector<std::pair<Value, nb::list>> open{{outermost, nb::list()}};
    made_.emplace(outermost.identity(), nb::object());
    for (;;) {
      const auto [value, items] = open.back();
      if (items.size() == value.size()) {
        nb::object tuple = made_[value.identity()] = nb::tuple(items);
        open.pop_back();
        if (open.empty()) return tuple;
        open.back().second.append(tuple);
        continue;
      }
      const Value item = value[items.size()];
      if (item.kind() == Kind::tuple && (item.identity() == nullptr || made_.try_emplace(item.identity()).second)) {
        open.emplace_back(item, nb::list());
      } else if (const nb::object made = make(item); made.is_valid()) {
        open.back().second.append(made);
      } else {
        throw Error(Errc::corrupt, "a tuple holds itself");
      }
    }
  }

  /// One whose keys Python cannot hash, or tell apart, becomes a record of two lists.
  nb::object make_dictionary(const Value& value) {
    nb::list keys;
    nb::dict entries;
    for (std::size_t i = 0; i < value.size(); ++i) {
      int budget = most_parts_of_key;
      const nb::object key = key_from(value.key(i), budget);
      if (!key.is_valid()) break;
      keys.append(key);
      entries[key] = nb::none();
    }
    if (entries.size() == value.size()) return fill_later({value, entries, keys});
    nb::dict fields;
    fields["keys"] = fill_later({.value = value, .target = nb::list(), .takes_keys = true});
    fields["values"] = fill_later({value, nb::list()});
    return make_record(value, fields);
  }

  nb::object make_struct(const Value& value) {
    nb::list names;
    for (std::size_t i = 0; i < value.size(); ++i) names.append(text_from(value.key(i).text()));
    return make_record(value, nb::borrow<nb::dict>(fill_later({value, nb::dict(), names})));
  }

  void fill(const Unfilled& unfilled) {
    const auto& [value, target, keys, takes_keys] = unfilled;
    const std::size_t count = value.size();
    for (std::size_t i = 0; i < count; ++i) {
      nb::object item = make(takes_keys ? value.key(i) : value[i]);
      if (keys.is_valid()) {
        target[keys[i]] = item;
      } else if (PyList_Check(target.ptr())) {
        nb::borrow<nb::list>(target).append(item);
      } else {
        Py_XSETREF(reinterpret_cast<PyObject**>(data_of(target))[i], item.release().ptr());
      }
    }
  }

  const Value& root_;
  std::vector<std::string>& unloadable_;
  /// An entry is invalid while its tuple is being made.
  std::unordered_map<const void*, nb::object> made_;
  std::vector<Unfilled> unfilled_;
  std::optional<bool> is_shallow_;
};

}  // namespace

nb::object from_julia(const Value& value, std::vector<std::string>& unloadable) {
  return FromJulia(value, unloadable).run();
}

}  // namespace pentad::python
