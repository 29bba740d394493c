#include "element_form.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "arrays.hpp"
#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "model/storage_type.hpp"
#include "model/type_forms.hpp"
#include "numpy.hpp"
#include "references.hpp"

namespace pentad::python {
namespace {

constinit Imported exact_array("pentad._values", "exact_array");

bool is_text(const Datatype& type) {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr ? sequence->is_string : type.type_class() == TypeClass::string;
}

/// Whether `from` is an integer, and `to` a float whose range takes in every one of them.
bool only_rounds(const Datatype& from, const Datatype& to) {
  const auto* number = to.as<FloatType>();
  return from.type_class() == TypeClass::integer && number != nullptr &&
         std::cmp_greater_equal(FloatRange(*number).max_exponent, 8 * from.size());
}

const Datatype* member_of(const Datatype* type, std::string_view name) {
  const auto* compound = type != nullptr ? type->as<CompoundType>() : nullptr;
  if (compound == nullptr) return nullptr;
  const auto found = std::ranges::find(compound->members, name, &Member::name);
  return found != compound->members.end() ? &found->type : nullptr;
}

template <class Layout>
const Datatype* element_of(const Datatype* type) {
  const auto* layout = type != nullptr ? type->as<Layout>() : nullptr;
  return layout != nullptr ? &layout->element : nullptr;
}

SequenceView copy_into(Arena& arena, const void* data, std::size_t size) {
  if (size == 0) return {};
  return {std::memcpy(arena.allocate(size), data, size), size};
}

/// Holds the allocator of an array of NumPy's variable-width strings.
auto lock_strings(nb::handle array) {
  const auto* dtype = reinterpret_cast<PyArray_StringDTypeObject*>(dtype_of_array(array).ptr());
  return std::unique_ptr<npy_string_allocator, void (*)(npy_string_allocator*)>(NpyString_acquire_allocator(dtype),
                                                                                NpyString_release_allocator);
}

npy_packed_static_string* string_at(nb::handle array, std::size_t index) {
  return reinterpret_cast<npy_packed_static_string*>(data_of(array) + index * PyArray_ITEMSIZE(as_array(array)));
}

}  // namespace

ElementForm::ElementForm(const Datatype& stored) : ElementForm(dtype_of(stored), &stored) {}

ElementForm::ElementForm(nb::handle dtype, const Datatype* stored) : dtype_(nb::borrow(dtype)) {
  const PyArray_Descr* descr = as_descr(dtype);
  if (descr->type_num == NPY_VSTRING) {
    kind_ = Kind::numpy_text;
    type_ = Datatype::variable_string().native();
  } else if (descr->type_num == NPY_OBJECT) {
    describe_object(stored);
  } else if (PyDataType_HASFIELDS(descr)) {
    describe_fields(stored);
  } else if (PyDataType_HASSUBARRAY(descr)) {
    describe_array(stored);
  } else if (stored != nullptr && stored->type_class() == TypeClass::opaque && stored->size() == item_size(dtype) &&
             (descr->type_num == NPY_VOID || dtype.equal(dtype_of(*stored)))) {
    // The dtype need not repeat the tag.
    type_ = *stored;
  } else {
    type_ = stored_type_of(dtype);
    if (stored != nullptr && only_rounds(*stored, type_)) reading_misfit_ = Misfit::clamp;
    if (stored != nullptr && only_rounds(type_, *stored)) writing_misfit_ = Misfit::clamp;
  }
}

void ElementForm::describe_object(const Datatype* stored) {
  nb::object hinted = dtype_;
  if (PyDataType_METADATA(as_descr(dtype_)) == nullptr && stored != nullptr) {
    if (stored->type_class() == TypeClass::string)
      hinted = dtype_of(Datatype::variable_string(stored->as<StringType>()->charset));
    if (stored->type_class() == TypeClass::sequence || stored->type_class() == TypeClass::reference) {
      hinted = dtype_of(*stored);
    }
  }
  const Datatype meant = stored_type_of(hinted);
  if (const auto* reference = meant.as<ReferenceType>()) {
    kind_ = reference->form == ReferenceType::Form::region ? Kind::region_reference : Kind::reference;
    type_ = meant.native();
  } else if (is_text(meant)) {
    kind_ = Kind::text;
    type_ = meant.native();
  } else {
    kind_ = Kind::sequence;
    parts_.push_back({ElementForm(to_dtype(hint_of(hinted, "vlen")), element_of<SequenceType>(stored))});
    type_ = {sizeof(SequenceView), SequenceType{.element = parts_[0].form.type_, .access = &sequence_view_access}};
  }
}

void ElementForm::describe_fields(const Datatype* stored) {
  if (PyDataType_REFCHK(as_descr(dtype_))) kind_ = Kind::parts;
  CompoundType layout;
  std::size_t end = 0;
  const nb::handle fields = PyDataType_FIELDS(as_descr(dtype_));
  for (const nb::handle key : nb::handle(PyDataType_NAMES(as_descr(dtype_)))) {
    const nb::object field = fields[key];
    std::string name = member_name_from(key);
    ElementForm form(field[0], member_of(stored, name));
    const auto offset = nb::cast<std::size_t>(field[1]);
    layout.members.push_back({std::move(name), is_staged() ? end : offset, form.type_});
    if (is_staged()) parts_.push_back({std::move(form), offset, end});
    end += round_up(layout.members.back().type.size(), alignof(Reference));
  }
  type_ = {is_staged() ? end : item_size(dtype_), std::move(layout)};
}

void ElementForm::describe_array(const Datatype* stored) {
  const PyArray_ArrayDescr& array = *PyDataType_SUBARRAY(as_descr(dtype_));
  const Shape shape = shape_from(array.shape);
  ElementForm element(reinterpret_cast<PyObject*>(array.base), element_of<ArrayType>(stored));
  type_ = Datatype::array(element.type_, shape);
  if (!element.is_staged()) return;
  kind_ = Kind::parts;
  parts_.push_back({.form = std::move(element), .count = shape.elements()});
}

/// Where the dtype is itself an array, NumPy has turned that into further axes.
std::size_t ElementForm::count_in(nb::handle array) const {
  return PyArray_NBYTES(as_array(array)) / item_size(dtype_);
}

void ElementForm::box(const std::byte* staged, nb::handle array, const Decoding& decoding) const {
  const std::size_t count = count_in(array);
  if (kind_ == Kind::plain) return copy_bytes({staged, count * type_.size()}, data_of(array));
  if (kind_ == Kind::parts && PyArray_TYPE(as_array(array)) == NPY_VSTRING) {
    return parts_[0].form.box(staged, array, decoding);
  }
  if (kind_ == Kind::numpy_text) {
    const auto allocator = lock_strings(array);
    for (std::size_t i = 0; i < count; ++i) {
      const SequenceView& text = reinterpret_cast<const SequenceView*>(staged)[i];
      const char* bytes = text.size > 0 ? static_cast<const char*>(text.data) : "";
      if (NpyString_pack(allocator.get(), string_at(array, i), bytes, text.size) < 0) throw std::bad_alloc();
    }
    return;
  }
  const std::size_t size = item_size(dtype_);
  for (std::size_t i = 0; i < count; ++i) box_one(staged + i * type_.size(), data_of(array) + i * size, decoding);
}

void ElementForm::box_one(const std::byte* staged, std::byte* item, const Decoding& decoding) const {
  if (kind_ == Kind::plain) return copy_bytes({staged, type_.size()}, item);
  if (kind_ != Kind::parts) return store_unaligned<void*>(item, box_object(staged, decoding).release().ptr());
  for (const Part& part : parts_) {
    for (std::size_t i = 0; i < part.count; ++i) {
      part.form.box_one(staged + part.staged_offset + i * part.form.type_.size(),
                        item + part.item_offset + i * item_size(part.form.dtype_), decoding);
    }
  }
}

nb::object ElementForm::box_object(const std::byte* staged, const Decoding& decoding) const {
  if (kind_ == Kind::reference || kind_ == Kind::region_reference) {
    const auto& reference = *reinterpret_cast<const Reference*>(staged);
    const bool is_region = reference.region || kind_ == Kind::region_reference;
    return is_region ? nb::cast(RegionReference{reference}) : nb::cast(Reference(reference));
  }
  const auto& view = *reinterpret_cast<const SequenceView*>(staged);
  if (kind_ == Kind::sequence) {
    nb::object array = new_array(parts_[0].form.dtype_, Shape(view.size));
    parts_[0].form.box(static_cast<const std::byte*>(view.data), array, decoding);
    return array;
  }
  const char* text = view.size > 0 ? static_cast<const char*>(view.data) : "";
  if (decoding.encoding == nullptr) return nb::bytes(text, view.size);
  return checked(PyUnicode_Decode(text, static_cast<Py_ssize_t>(view.size), decoding.encoding, decoding.errors));
}

const std::byte* ElementForm::unbox(nb::handle array, Arena& arena) const {
  const std::size_t count = count_in(array);
  if (kind_ == Kind::parts && PyArray_TYPE(as_array(array)) == NPY_VSTRING) return parts_[0].form.unbox(array, arena);
  const MutableBytes staged = construct_native(type_, count, arena);
  if (kind_ == Kind::plain) {
    copy_bytes({data_of(array), staged.size()}, staged.data());
  } else if (kind_ == Kind::numpy_text) {
    const auto allocator = lock_strings(array);
    for (std::size_t i = 0; i < count; ++i) {
      npy_static_string text{};
      const int state = NpyString_load(allocator.get(), string_at(array, i), &text);
      const auto* dtype = reinterpret_cast<PyArray_StringDTypeObject*>(dtype_of_array(array).ptr());
      if (state < 0 || (state == 1 && dtype->na_object != nullptr && dtype->has_string_na == 0)) {
        raise(PyExc_ValueError, "element {} is a missing string, which HDF5 cannot store", i);
      }
      if (state == 1) text = dtype->default_string;
      reinterpret_cast<SequenceView*>(staged.data())[i] = copy_into(arena, text.buf, text.size);
    }
  } else {
    const std::size_t size = item_size(dtype_);
    for (std::size_t i = 0; i < count; ++i) unbox_one(data_of(array) + i * size, &staged[i * type_.size()], arena);
  }
  return staged.data();
}

void ElementForm::unbox_one(const std::byte* item, std::byte* staged, Arena& arena) const {
  if (kind_ == Kind::plain) return copy_bytes({item, type_.size()}, staged);
  if (kind_ == Kind::parts) {
    for (const Part& part : parts_) {
      for (std::size_t i = 0; i < part.count; ++i) {
        part.form.unbox_one(item + part.item_offset + i * item_size(part.form.dtype_),
                            staged + part.staged_offset + i * part.form.type_.size(), arena);
      }
    }
    return;
  }
  // An element that was never set stays empty or null. Among strings, `None` is a missing value, which "" would hide.
  const nb::object value = nb::borrow(static_cast<PyObject*>(load_unaligned<void*>(item)));
  if (!value.is_valid() || (value.is_none() && kind_ != Kind::text)) return;
  if (kind_ == Kind::text || kind_ == Kind::sequence) {
    *reinterpret_cast<SequenceView*>(staged) =
        kind_ == Kind::text ? unbox_text(value, arena) : unbox_sequence(value, arena);
  } else if (nb::isinstance<Reference>(value)) {
    *reinterpret_cast<Reference*>(staged) = nb::cast<const Reference&>(value);
  } else {
    raise(PyExc_TypeError, "{} cannot be stored as a reference", class_name(value));
  }
}

SequenceView ElementForm::unbox_text(nb::handle value, Arena& arena) const {
  nb::object held = nb::borrow(value);
  if (!PyUnicode_Check(value.ptr()) && !PyBytes_Check(value.ptr())) {
    raise(PyExc_TypeError, "{} cannot be stored as a string", class_name(value));
  }
  if (PyUnicode_Check(value.ptr()) && !PyUnicode_IS_ASCII(value.ptr())) {
    const bool is_utf8 = type_.as<SequenceType>()->text.charset == Charset::utf8;
    held = checked(PyUnicode_AsEncodedString(value.ptr(), is_utf8 ? "utf-8" : "ascii", nullptr));
  }
  const std::string_view text = name_from(held);
  return copy_into(arena, text.data(), text.size());
}

SequenceView ElementForm::unbox_sequence(nb::handle value, Arena& arena) const {
  const ElementForm& element = parts_[0].form;
  const bool is_ready = PyArray_Check(value.ptr()) && PyArray_NDIM(as_array(value)) == 1 &&
                        PyArray_IS_C_CONTIGUOUS(as_array(value)) && dtype_of_array(value).equal(element.dtype_);
  const nb::object array = is_ready ? nb::borrow(value) : exact_array.get()(value, element.dtype_);
  const std::size_t count = element.count_in(array);
  if (PyArray_NDIM(as_array(array)) > 0 && std::cmp_not_equal(count, PyArray_DIM(as_array(array), 0))) {
    raise(PyExc_TypeError, "a variable-length element has one axis, not the shape {}", to_string(shape_of(array)));
  }
  return {element.unbox(array, arena), count};
}

}  // namespace pentad::python
