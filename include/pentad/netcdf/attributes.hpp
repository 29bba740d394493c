#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/memory.hpp"
#include "pentad/netcdf/type.hpp"

namespace pentad::netcdf {

struct AttributeList;
struct FileNode;

/// An immutable list of elements in the layout of `Type::memory`. Cheap to copy.
class Elements final : public Readable {
 public:
  /// Copies `count` elements of a complete type, with all that they point to.
  Elements(TypePtr type, const void* data, std::size_t count);
  /// Converts `source` to the type.
  Elements(TypePtr type, const Source& source);
  /// Reads all `count` elements of `stored`.
  Elements(TypePtr type, const Readable& stored, std::size_t count);

  const TypePtr& netcdf_type() const noexcept { return type_; }
  Datatype type() const override { return type_->memory; }
  std::size_t size() const noexcept { return count_; }
  const std::byte* data() const noexcept { return data_.get(); }
  /// The characters of text, or the first of some strings. Throws for any other type.
  std::string_view text() const;

  /// Strings and sequences in the copy come from `malloc`, and are the caller's to free.
  void copy_to(void* out) const;
  using Readable::read_into;
  /// The selection must be everything, or one slice without blocks.
  void read_into(const Target& memory, const Selection& selection = {}) const override;

 private:
  std::byte* allocate();

  TypePtr type_;
  std::size_t count_;
  std::shared_ptr<const std::byte> data_;
};

struct Attribute {
  std::string name;
  /// Its place in the list, or -1 for one such as `_NCProperties` that is found only by name.
  int index = 0;
  Elements value;
};

/// The attributes of a variable or a group, in the order of their making.
class Attributes {
 public:
  int size() const;
  Attribute at(int index) const;
  Attribute at(std::string_view name) const;
  std::optional<Attribute> find(std::string_view name) const;

  /// Adds the attribute, or replaces the one of that name. The type comes from this file's `Group::use_type`.
  void set(std::string_view name, Elements value) const;
  /// One string becomes text. Numbers and lists of strings keep their type.
  void set(std::string_view name, const Input& value) const;
  void rename(std::string_view name, std::string_view new_name) const;
  void remove(std::string_view name) const;

 private:
  friend class Group;
  friend class Variable;
  Attributes(std::shared_ptr<FileNode> file, AttributeList& list) noexcept : file_(std::move(file)), list_(&list) {}

  std::shared_ptr<FileNode> file_;
  AttributeList* list_;
};

}  // namespace pentad::netcdf
