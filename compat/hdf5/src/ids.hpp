#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "call.hpp"

// The table of IDs. Thread-safe, and no operation's cost depends on how many there are.
namespace pentad::hdf5 {

/// What an ID stands for. A call under way keeps it alive after the ID is gone.
class Handle {
 public:
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  virtual ~Handle() = default;

  /// Runs when the ID has lost its last reference.
  virtual void close() {}
};

inline constexpr unsigned id_type_shift = 56;

/// Far from libhdf5's, so that an ID that was kept from a run on the other library is refused and not mistaken.
inline constexpr unsigned first_predefined = 1U << 25;

/// Predefined IDs are constants, since some programs keep them from one run to the next. They are never closed.
constexpr hid_t predefined_id(H5I_type_t type, unsigned index) {
  return hid_t{type} << id_type_shift | (first_predefined + index);
}

/// Says nothing of whether the ID is open.
constexpr H5I_type_t type_of_id(hid_t id) { return id > 0 ? static_cast<H5I_type_t>(id >> id_type_shift) : H5I_BADID; }

hid_t add_id(H5I_type_t type, std::shared_ptr<Handle> handle);
/// Null unless the ID is open.
std::shared_ptr<Handle> find_id(hid_t id) noexcept;
/// Returns the new number of references, and closes the handle if that is zero.
int add_references(hid_t id, int change);
/// Drops one reference to an ID that must be of the given type.
void close_id(hid_t id, H5I_type_t type);
/// Drops all references, if there are any.
void remove_id(hid_t id);

[[noreturn]] void refuse_id(hid_t id, H5I_type_t wanted);

/// The handle of an ID of the type `T::id_type`.
template <class T>
std::shared_ptr<T> handle_of(hid_t id) {
  std::shared_ptr<Handle> handle = type_of_id(id) == T::id_type ? find_id(id) : nullptr;
  if (!handle) refuse_id(id, T::id_type);
  return std::static_pointer_cast<T>(std::move(handle));
}

/// An ID that is lent to a program's callback.
class LentId {
 public:
  explicit LentId(hid_t id) noexcept : id_(id) {}
  LentId(const LentId&) = delete;
  LentId& operator=(const LentId&) = delete;
  ~LentId();

  operator hid_t() const noexcept { return id_; }

 private:
  hid_t id_;
};

// Each is defined beside the IDs that it serves, and returns null for an index that names none.
Handle* predefined_type(unsigned index);
Handle* predefined_property_class(unsigned index);
Handle* predefined_property_list(unsigned index);
Handle* predefined_driver(unsigned index);
Handle* predefined_error_text(unsigned index);

}  // namespace pentad::hdf5
