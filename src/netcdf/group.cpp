#include <algorithm>

#include "netcdf/encoding.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

constexpr std::size_t max_classic_rank = 1024;

Dimension snapshot(const DimensionNode& node) { return {node.id, node.name, node.length, node.is_unlimited}; }

std::string free_dimension_name(const GroupNode& group, std::string_view name) {
  std::string checked = checked_name(name);
  if (group.dimensions.find(checked) != nullptr) refuse(Rule::name_in_use, "a dimension is named {} already", name);
  return checked;
}

std::uint64_t longest_dimension(Format format) {
  switch (format) {
    case Format::cdf1: return INT32_MAX - 3;
    case Format::cdf2: return UINT32_MAX - 3;
    case Format::netcdf4_classic: return UINT32_MAX;
    default: return INT64_MAX;
  }
}

bool is_within(const GroupNode* group, const GroupNode* outer) {
  while (group != nullptr && group != outer) group = group->parent;
  return group != nullptr;
}

}  // namespace

int Group::id() const noexcept { return node_->id; }
Attributes Group::attributes() const { return {file_, node_->attributes}; }

std::string Group::name() const {
  const auto lock = inspect(*file_);
  return node_->name;
}

std::string Group::path() const {
  const auto lock = inspect(*file_);
  std::string path;
  for (const GroupNode* group = node_; group->parent != nullptr; group = group->parent)
    path.insert(0, "/" + group->name);
  return path.empty() ? "/" : path;
}

void Group::rename(std::string_view name) const {
  const auto lock = redefine(*file_);
  file_->require_hdf5("groups");
  if (node_->parent == nullptr) refuse(Rule::bad_group_id, "the root group cannot be renamed");
  node_->parent->groups.rename(*node_, free_member_name(*node_->parent, name));
}

std::optional<Group> Group::parent() const {
  if (node_->parent == nullptr) return std::nullopt;
  return Group(file_, *node_->parent);
}

std::vector<Group> Group::groups() const {
  const auto lock = inspect(*file_);
  std::vector<Group> children;
  for (GroupNode* child : node_->groups) children.push_back({file_, *child});
  return children;
}

std::optional<Group> Group::find_group(std::string_view name) const {
  const auto lock = inspect(*file_);
  GroupNode* found = node_->groups.find(composed(name));
  if (found == nullptr) return std::nullopt;
  return Group(file_, *found);
}

Group Group::group(std::string_view name) const {
  std::optional<Group> found = find_group(name);
  if (!found) refuse(Rule::no_group, "{}: no group named {}", file_->name, name);
  return std::move(*found);
}

Group Group::group(int id) const {
  const auto lock = inspect(*file_);
  const auto place = static_cast<std::size_t>(id);
  if (place >= file_->groups.size()) refuse(Rule::bad_group_id, "{}: no group has the ID {}", file_->name, id);
  return {file_, file_->groups[place]};
}

Group Group::define_group(std::string_view name) const {
  const auto lock = redefine(*file_);
  file_->require_enhanced("groups");
  return {file_, file_->add_group(node_, free_member_name(*node_, name))};
}

std::vector<int> Group::dimension_ids() const {
  const auto lock = inspect(*file_);
  std::vector<int> ids;
  for (const DimensionNode* dimension : node_->dimensions) ids.push_back(dimension->id);
  std::ranges::sort(ids);
  return ids;
}

std::vector<int> Group::unlimited_dimension_ids() const {
  const auto lock = inspect(*file_);
  std::vector<int> ids;
  for (const DimensionNode* dimension : node_->dimensions) {
    if (dimension->is_unlimited) ids.push_back(dimension->id);
  }
  return ids;
}

std::optional<Dimension> Group::find_dimension(std::string_view name) const {
  const std::string sought = composed(name);
  const auto lock = inspect(*file_);
  for (const GroupNode* group = node_; group != nullptr; group = group->parent) {
    if (const DimensionNode* found = group->dimensions.find(sought)) return snapshot(*found);
  }
  return std::nullopt;
}

Dimension Group::dimension(int id) const {
  const auto lock = inspect(*file_);
  return snapshot(file_->dimension(id));
}

int Group::define_dimension(std::string_view name, std::uint64_t length) const {
  const auto lock = redefine(*file_);
  const bool is_unlimited = length == 0 || length == unlimited;
  if (is_unlimited && file_->format != Format::netcdf4 &&
      std::ranges::any_of(file_->dimensions, &DimensionNode::is_unlimited)) {
    refuse(Rule::second_unlimited, "{}: the classic model has only one unlimited dimension", file_->name);
  }
  if (!is_unlimited && length > longest_dimension(file_->format)) {
    refuse(Rule::dimension_too_large, "{}: its format has no dimensions as long as {}", file_->name, length);
  }
  return file_->add_dimension(*node_, free_dimension_name(*node_, name), is_unlimited ? 0 : length, is_unlimited).id;
}

void Group::rename_dimension(int id, std::string_view name) const {
  const auto lock = redefine(*file_);
  DimensionNode& dimension = file_->dimension(id);
  dimension.group->dimensions.rename(dimension, free_dimension_name(*dimension.group, name));
}

int Group::variable_count() const {
  const auto lock = inspect(*file_);
  return node_->variables.size();
}

std::optional<Variable> Group::find_variable(std::string_view name) const {
  const auto lock = inspect(*file_);
  VariableNode* found = node_->variables.find(composed(name));
  if (found == nullptr) return std::nullopt;
  return Variable(file_, *found);
}

Variable Group::variable(std::string_view name) const {
  std::optional<Variable> found = find_variable(name);
  if (!found) refuse(Rule::no_variable, "{}: no variable named {}", file_->name, name);
  return std::move(*found);
}

Variable Group::variable(int id) const {
  const auto lock = inspect(*file_);
  if (id < 0 || id >= node_->variables.size()) {
    refuse(Rule::no_variable, "{}: no variable has the ID {}", file_->name, id);
  }
  return {file_, node_->variables[id]};
}

Variable Group::define_variable(std::string_view name, TypeId type, std::span<const int> dimension_ids) const {
  const auto lock = redefine(*file_);
  const bool hdf5 = is_hdf5(file_->format);
  if (dimension_ids.size() > (hdf5 ? max_rank : max_classic_rank)) {
    refuse(Rule::too_many_dimensions, "{} has too many dimensions", name);
  }
  std::string checked = free_member_name(*node_, name);
  file_->require_storable(type);
  std::vector<DimensionNode*> dimensions;
  for (const int id : dimension_ids) {
    DimensionNode& dimension = file_->dimension(id);
    if (!is_within(node_, dimension.group)) {
      refuse(Rule::bad_dimension, "the dimension {} is not in the group of {}, or around it", dimension.name, name);
    }
    if (dimension.is_unlimited && !dimensions.empty() && !hdf5) {
      refuse(Rule::unlimited_not_first, "in a classic file the unlimited dimension of {} must be its first", name);
    }
    dimensions.push_back(&dimension);
  }
  VariableNode& variable = file_->add_variable(*node_, std::move(checked), file_->complete_type(type));
  variable.set_dimensions(std::move(dimensions));
  variable.is_filled = file_->is_filled || type >= TypeId::string;
  if (hdf5 && std::ranges::any_of(variable.dimensions, &DimensionNode::is_unlimited)) use_chunks(variable);
  return {file_, variable};
}

}  // namespace pentad::netcdf
