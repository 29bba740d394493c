#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/link.hpp"
#include "pentad/location.hpp"
#include "pentad/memory.hpp"
#include "pentad/reference.hpp"

namespace pentad {

class Attribute;
class Dataset;
class Group;
class StoredAttribute;

/// A handle to a group, a dataset or a named datatype. Handles are cheap to copy, keep their file open, and may be used
/// from any thread at once. Every call throws `Error` when it fails.
class Object {
 public:
  ObjectKind kind() const noexcept;
  /// The path by which this handle was opened. Empty if it came from a reference.
  const std::string& path() const noexcept { return path_; }
  /// The name of the file that holds the object, which differs from the one opened beyond an external link.
  const std::string& file_name() const noexcept;
  /// Identifies the object within its file, whichever link led to it.
  std::uint64_t address() const noexcept;

  /// These throw `Errc::type_mismatch` if the object is of another kind.
  Group as_group() const;
  Dataset as_dataset() const;
  Datatype as_datatype() const;

  Attribute attribute(std::string_view name) const;
  bool has_attribute(std::string_view name) const;
  std::vector<Attribute> attributes(Order order = Order::natural) const;

  /// Adds the attribute, or replaces the one of that name.
  void set_attribute(std::string_view name, const Input& value) const;
  /// The same, converting the value to `stored_type`.
  void set_attribute(std::string_view name, const Input& value, const Datatype& stored_type) const;
  /// The same, with a named datatype of this file.
  void set_attribute(std::string_view name, const Input& value, const Object& named_type) const;
  /// Adds an attribute that has a type and no value.
  void set_null_attribute(std::string_view name, const Datatype& type) const;
  void rename_attribute(std::string_view name, std::string_view new_name) const;
  void remove_attribute(std::string_view name) const;

  /// How many hard links lead to the object.
  std::uint32_t link_count() const;
  /// Whether the file records the order in which the object's attributes were made.
  bool tracks_attribute_order() const;

  /// An element that points to this object. It does not keep the object from being deleted.
  Reference reference() const noexcept;
  /// The object that a reference read from this file points to.
  Object follow(const Reference& reference) const;

  /// In a live file, makes this handle show what the writer has flushed since. Its copies stay as they are, and no
  /// other thread may be using it. Does nothing in other files.
  void refresh();

  /// Whether both are handles to one object.
  bool operator==(const Object& other) const noexcept;

 protected:
  Object(Location&& location, std::string path) noexcept : location_(std::move(location)), path_(std::move(path)) {}

 private:
  friend class Handles;

  Location location_;
  std::string path_;
};

/// An attribute as it was when it was looked up.
class Attribute final : public Readable {
 public:
  const std::string& name() const noexcept;
  Datatype type() const override;
  /// `[0]` if the attribute `is_null`.
  Shape shape() const;
  /// Whether it has a type but no value at all.
  bool is_null() const;
  /// The named datatype that it uses, if any.
  std::optional<Object> named_type() const;
  /// An element that points to this attribute, to be stored as `Datatype::reference()`.
  Reference reference() const {
    return {.address = owner_.address(), .attribute = name(), .origin = owner_.reference().origin};
  }

  using Readable::read_into;
  void read_into(const Target& memory, const Selection& selection = {}) const override;

 private:
  friend class Object;
  Attribute(Object owner, std::shared_ptr<const StoredAttribute> stored) noexcept
      : owner_(std::move(owner)), stored_(std::move(stored)) {}

  Object owner_;
  std::shared_ptr<const StoredAttribute> stored_;
};

}  // namespace pentad
