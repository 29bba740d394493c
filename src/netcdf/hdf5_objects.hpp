#pragma once

#include <optional>
#include <string>
#include <vector>

#include "netcdf/nodes.hpp"
#include "pentad/group.hpp"

namespace pentad::netcdf {

/// The HDF5 objects behind a file's nodes. Each list runs parallel to that of the `FileNode`, as far as the nodes have
/// been committed.
struct Hdf5Objects {
  struct OfGroup {
    std::optional<pentad::Group> group;
    std::string link;
  };

  struct OfVariable {
    /// A read-only file lets go of it until it is used, since a file may have thousands of which few are read.
    mutable std::optional<Dataset> dataset;
    std::string link;
    /// The dataset's, which falls short of the variable's where other variables have more records.
    Shape shape;
    /// The dimension whose scale it is.
    const DimensionNode* scale_of = nullptr;
    /// Whether it needs its scales to be listed.
    bool is_detached = false;
    /// Of a dataset that was let go of. Otherwise zero.
    std::uint64_t address = 0;
  };

  struct OfDimension {
    /// The coordinate variable's dataset or a placeholder. Nothing for one that a plain dataset's shape gave rise to.
    std::optional<Dataset> scale;
    /// Null for a placeholder.
    VariableNode* coordinate = nullptr;
    /// Its name when it was last stored.
    std::string name;
    /// Whether the scale has changed in this commit.
    bool is_new = false;
    /// Whether the scale's list of its users is out of date.
    bool has_new_users = false;
  };

  const pentad::Group& group(const GroupNode& node) const { return *groups[static_cast<std::size_t>(node.id)].group; }
  const Dataset& dataset(const VariableNode& node) const {
    node.opening.ensure([&] { variables[node.serial].dataset = reopen(node); });
    return *variables[node.serial].dataset;
  }
  Dataset reopen(const VariableNode& node) const;
  Object owner(const AttributeList& list) const {
    if (list.variable == nullptr) return group(*list.group);
    const Object& found =
        variables[list.variable->serial].address != 0 ? reopen(*list.variable) : dataset(*list.variable);
    return found;
  }
  /// Nothing for an atomic type, or for one that has no name in the file.
  std::optional<Object> named_type(TypeId id) const {
    if (id < TypeId::first_user) return std::nullopt;
    return types[static_cast<std::size_t>(id) - static_cast<std::size_t>(TypeId::first_user)];
  }

  std::vector<OfGroup> groups;
  std::vector<OfVariable> variables;
  std::vector<OfDimension> dimensions;
  std::vector<std::optional<Object>> types;
};

/// Adds the nodes for all that is under the root, which `objects` holds. Attributes and encodings are deferred.
void read_definitions(FileNode& file, Hdf5Objects& objects);
void read_attributes(FileNode& file, const Hdf5Objects& objects, AttributeList& list);
void read_encoding(const Hdf5Objects& objects, VariableNode& variable);

/// The type that stands for a stored one, or null. Fixed-length text counts as `TypeId::text`.
TypePtr find_type(const FileNode& file, const Datatype& stored);
/// Adds a user-defined type for a stored one, and returns it, unless netCDF cannot describe it.
TypePtr add_type(FileNode& file, GroupNode& group, std::string name, const Datatype& stored);

/// How libnetcdf stores elements of a `Type::memory`.
Datatype stored_layout(const Datatype& memory);

void write_definitions(FileNode& file, Hdf5Objects& objects);
/// Stores what only other programs need, and is too slow to keep up to date at every commit.
void write_scale_users(FileNode& file, Hdf5Objects& objects);
void write_text(const Object& owner, std::string_view name, std::string_view text);

}  // namespace pentad::netcdf
