#pragma once

#include <optional>

#include "base/function_ref.hpp"
#include "convert/c_forms.hpp"
#include "pentad/datatype.hpp"
#include "residents.hpp"

// A datatype ID always describes memory: strings are `char*`, sequences `hvl_t`, and references `H5R_ref_t`
// or, if they are of the older kinds, their stored bytes.
namespace pentad::hdf5 {

struct TypeHandle final : Resident {
  static constexpr H5I_type_t id_type = H5I_DATATYPE;
  explicit TypeHandle(Datatype its_type) noexcept : type(std::move(its_type)) {}
  const Object* object() const noexcept override { return named.get(); }

  Datatype type;
  /// Set if it is a named datatype of a file.
  std::unique_ptr<const Object> named;
  bool is_locked = false;
};

inline Datatype datatype_of(hid_t id) { return handle_of<TypeHandle>(id)->type; }
inline hid_t add_type(Datatype type) { return add_id(H5I_DATATYPE, std::make_shared<TypeHandle>(std::move(type))); }
hid_t add_named_type(Object named, std::shared_ptr<Opening> opening);
/// The ID for the type of a dataset or an attribute.
hid_t add_stored_type(const Datatype& stored, std::optional<Object> named, const std::shared_ptr<Opening>& opening);

/// Equality in which the order of members does not count.
bool are_alike(const Datatype& a, const Datatype& b);

/// What an enumeration, array, sequence or complex number is made of. Null for other types.
const Datatype* base_of(const Datatype& type) noexcept;
/// The same type, made of another.
Datatype with_base(const Datatype& type, const Datatype& base);
/// Text of variable length is a string.
H5T_class_t class_of(const Datatype& type) noexcept;

/// The whole of a call that changes a type, which must not be locked.
herr_t edit_type(hid_t id, FunctionRef<Datatype(const Datatype&)> edit,
                 const std::source_location& where = std::source_location::current());

/// Throws unless the type has that layout.
template <class Layout>
const Layout& layout_of(const Datatype& type) {
  const auto* layout = type.as<Layout>();
  if (layout == nullptr) fail(Errc::type_mismatch, "the operation is not defined for {}", to_string(type));
  return *layout;
}

}  // namespace pentad::hdf5
