#pragma once

#include <string>
#include <string_view>

#include "api/whereabouts.hpp"
#include "base/function_ref.hpp"
#include "residents.hpp"

// From IDs and names to the engine's objects, and back.
namespace pentad {
class ObjectHeader;
struct FileState;
}  // namespace pentad

namespace pentad::hdf5 {

struct LinkAccessList;
struct ObjectCreationList;

inline constexpr Task open_object{&H5E_SYM_g, &H5E_CANTOPENOBJ_g, "unable to open object"};
inline constexpr Task inspect_object{&H5E_OHDR_g, &H5E_CANTGET_g, "unable to get information"};
inline constexpr Task iterate{&H5E_SYM_g, &H5E_BADITER_g, "iteration failed"};

/// An object, and the opening that it was reached through.
class Place {
 public:
  /// The object that an ID stands for.
  explicit Place(hid_t id);
  /// The object at a path from there.
  Place(hid_t id, const char* path, hid_t link_access = H5P_DEFAULT);
  /// An object that was reached from `start`.
  Place(const Place& start, Object object)
      : start_(start.start_), link_access_(start.link_access_), found_(std::move(object)) {}

  const Object& object() const noexcept { return found_ ? *found_ : *start_->object(); }
  /// That of the ID. An external link may have led to another file since.
  const std::shared_ptr<Opening>& opening() const noexcept { return start_->opening(); }
  unsigned long file_number() const;
  void refresh() const { start_->refresh(); }

  Place at(std::string_view path) const;
  /// Nothing if the path leads nowhere.
  std::optional<Place> find(std::string_view path) const;

  /// The object for an ID to hold, and the opening to keep it. One in another file gets an opening of its own.
  std::pair<Object, std::shared_ptr<Opening>> for_new_id() const;
  /// A new ID of the object's own kind. The list is for a dataset.
  hid_t open(hid_t access = H5P_DEFAULT) const;
  /// The same, if it is of that kind.
  hid_t open_as(ObjectKind kind, hid_t access = H5P_DEFAULT) const;

 private:
  std::shared_ptr<Resident> start_;
  /// Null for the defaults.
  std::shared_ptr<const LinkAccessList> link_access_;
  std::optional<Object> found_;
};

/// Throws unless the group for a new link exists, or the list asks for missing groups to be made.
void check_link_creation(const Place& start, std::string_view path, hid_t link_creation);

/// Makes an object at `path`, or without a link if that is null.
Place create_at(const Place& start, const char* path, hid_t link_creation, const ObjectCreationList& creation,
                FunctionRef<ObjectHeader(FileState&)> make);
/// Sets what a list reports about an existing object.
void describe_creation(const Object& object, ObjectCreationList& creation);

/// Fills in the `H5O_INFO_` fields that are asked for, and leaves zeros in the others.
H5O_info1_t object_info(const Place& place, unsigned fields);

/// Flushes the file that holds the object.
void flush_file_of(const Object& object);

/// Which entries of a sorted listing a call by index means.
struct Ordering {
  Ordering(H5_index_t index, H5_iter_order_t direction);
  /// Throws if there is no such entry.
  std::size_t position(hsize_t step, std::size_t count) const;
  /// Starts at `*step`, if that is given, and leaves it at the next entry. Returns the visitor's last result.
  herr_t iterate(std::size_t count, hsize_t* step, FunctionRef<herr_t(std::size_t position)> visit) const;

  Order order;
  bool is_reversed;
};

}  // namespace pentad::hdf5
