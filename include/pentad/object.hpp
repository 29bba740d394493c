#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/link.hpp"
#include "pentad/memory.hpp"
#include "pentad/reference.hpp"

namespace pentad {

class Attribute;
class Dataset;
class FileAccess;
class Group;
class StoredAttribute;
class StoredObject;

enum class ObjectKind : std::uint8_t { group, dataset, datatype };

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
  void remove_attribute(std::string_view name) const;

  /// The object that a reference read from this file points to.
  Object follow(const Reference& reference) const;

  friend bool operator==(const Object& a, const Object& b) noexcept { return a.object_ == b.object_; }

 protected:
  Object(std::shared_ptr<FileAccess> access, std::shared_ptr<StoredObject> object, std::string path) noexcept
      : access_(std::move(access)), object_(std::move(object)), path_(std::move(path)) {}

 private:
  friend class Handles;

  // The file comes first so that it outlives the object.
  std::shared_ptr<FileAccess> access_;
  std::shared_ptr<StoredObject> object_;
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
