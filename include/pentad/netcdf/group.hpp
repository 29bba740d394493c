#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/netcdf/variable.hpp"

namespace pentad::netcdf {

struct GroupNode;

/// A dimension as it was when it was looked up.
struct Dimension {
  /// Unique in its file.
  int id = 0;
  std::string name;
  std::uint64_t length = 0;
  bool is_unlimited = false;
};

/// Holds dimensions, variables, types and other groups, each listed in the order of their making. Names are compared in
/// Unicode's composed form.
class Group {
 public:
  /// Unique in its file. The root's is 0.
  int id() const noexcept;
  /// The root's is `/`.
  std::string name() const;
  std::string path() const;
  void rename(std::string_view name) const;
  Attributes attributes() const;

  std::optional<Group> parent() const;
  std::vector<Group> groups() const;
  std::optional<Group> find_group(std::string_view name) const;
  Group group(std::string_view name) const;
  /// Any group of the file.
  Group group(int id) const;
  Group define_group(std::string_view name) const;

  /// The group's own. Its variables may also use those of the groups around it. As in libnetcdf, a dimension whose
  /// scale has several links is listed for each, and has the name of the last.
  std::vector<int> dimension_ids() const;
  std::vector<int> unlimited_dimension_ids() const;
  /// Looks here, and then outwards.
  std::optional<Dimension> find_dimension(std::string_view name) const;
  /// Any dimension of the file.
  Dimension dimension(int id) const;
  /// `length` may be `unlimited`, which zero also stands for. Returns the ID.
  int define_dimension(std::string_view name, std::uint64_t length) const;
  void rename_dimension(int id, std::string_view name) const;

  int variable_count() const;
  std::optional<Variable> find_variable(std::string_view name) const;
  Variable variable(std::string_view name) const;
  Variable variable(int id) const;
  Variable define_variable(std::string_view name, TypeId type, std::span<const int> dimension_ids) const;
  Variable define_variable(std::string_view name, TypeId type, std::initializer_list<int> dimension_ids = {}) const {
    return define_variable(name, type, std::span(dimension_ids.begin(), dimension_ids.size()));
  }

  std::vector<TypeId> type_ids() const;
  /// Looks here, then outwards, and then in the whole file. Null if there is none.
  TypePtr find_type(std::string_view name) const;
  /// An atomic type, or any type of the file.
  TypePtr type(TypeId id) const;
  /// The same, completed so that it can describe elements.
  TypePtr use_type(TypeId id) const;
  TypeId define_compound(std::string_view name, std::size_t size) const;
  void add_field(TypeId compound, Field field) const;
  TypeId define_enumeration(std::string_view name, TypeId base) const;
  /// `value` points to an element of the base type.
  void add_member(TypeId enumeration, std::string_view name, const void* value) const;
  TypeId define_sequence(std::string_view name, TypeId base) const;
  TypeId define_opaque(std::string_view name, std::size_t size) const;

 protected:
  Group(std::shared_ptr<FileNode> file, GroupNode& node) noexcept : file_(std::move(file)), node_(&node) {}
  FileNode& file() const noexcept { return *file_; }

 private:
  std::shared_ptr<FileNode> file_;
  GroupNode* node_;
};

}  // namespace pentad::netcdf
