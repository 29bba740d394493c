#include "netcdf/nodes.hpp"

#include <algorithm>

#include "file/close_failure.hpp"

namespace pentad::netcdf {
namespace {

constexpr std::size_t longest_scanned_list = 16;

void require_open(const FileNode& file) {
  if (!file.backend) fail(Errc::closed, "{}: the file is closed", file.name);
}

}  // namespace

int AttributeList::find(const std::string& name) const {
  if (entries.size() > longest_scanned_list) {
    const auto found = places_.find(name);
    return found != places_.end() ? found->second : -1;
  }
  const auto found = std::ranges::find(entries, name, &AttributeNode::name);
  return found != entries.end() ? static_cast<int>(found - entries.begin()) : -1;
}

void AttributeList::add(AttributeNode attribute) {
  entries.push_back(std::move(attribute));
  if (places_.empty()) return reindex();
  places_.emplace(entries.back().name, static_cast<int>(entries.size() - 1));
}

void AttributeList::reindex() {
  places_.clear();
  if (entries.size() <= longest_scanned_list) return;
  for (int place = 0; const AttributeNode& entry : entries) places_.emplace(entry.name, place++);
}

Shape VariableNode::shape() const {
  Shape lengths;
  for (const DimensionNode* dimension : dimensions) lengths.push_back(dimension->length);
  return lengths;
}

void VariableNode::set_dimensions(std::vector<DimensionNode*> nodes) {
  dimensions = std::move(nodes);
  dimension_ids.reserve(dimensions.size());
  for (const DimensionNode* dimension : dimensions) dimension_ids.push_back(dimension->id);
}

FileNode::FileNode(std::string its_name, bool writable, const Options& its_options)
    : name(std::move(its_name)), is_writable(writable), format(its_options.format), options(its_options) {
  add_group(nullptr, "/");
}

FileNode::~FileNode() {
  try {
    close(true);
  } catch (const pentad::Error& error) {
    report_close_failure(error, std::uncaught_exceptions() > 0);
  }
}

GroupNode& FileNode::add_group(GroupNode* parent, std::string group_name) {
  GroupNode& group = groups.emplace_back();
  group.id = static_cast<int>(groups.size() - 1);
  group.name = std::move(group_name);
  group.parent = parent;
  group.attributes.group = &group;
  if (parent != nullptr) parent->groups.add(group);
  return group;
}

DimensionNode& FileNode::add_dimension(GroupNode& group, std::string dimension_name, std::uint64_t length,
                                       bool is_unlimited, std::optional<int> id) {
  dimensions.push_back(
      {id.value_or(next_dimension_id), dimensions.size(), std::move(dimension_name), &group, length, is_unlimited});
  DimensionNode& dimension = dimensions.back();
  next_dimension_id = std::max(next_dimension_id, dimension.id + 1);
  dimensions_by_id.emplace(dimension.id, &dimension);
  group.dimensions.add(dimension);
  return dimension;
}

VariableNode& FileNode::add_variable(GroupNode& group, std::string variable_name, TypePtr type) {
  VariableNode& variable = variables.emplace_back();
  variable.id = group.variables.size();
  variable.serial = variables.size() - 1;
  variable.name = std::move(variable_name);
  variable.group = &group;
  variable.type = std::move(type);
  variable.attributes.group = &group;
  variable.attributes.variable = &variable;
  variable.cache = options.cache;
  group.variables.add(variable);
  return variable;
}

DimensionNode& FileNode::dimension(int id) {
  const auto found = dimensions_by_id.find(id);
  if (found == dimensions_by_id.end()) refuse(Rule::bad_dimension, "{}: no dimension has the ID {}", name, id);
  return *found->second;
}

void FileNode::require_hdf5(const char* feature) const {
  if (!is_hdf5(format)) refuse(Rule::needs_netcdf4, "{}: a classic file has no {}", name, feature);
}

void FileNode::require_enhanced(const char* feature) const {
  require_hdf5(feature);
  if (format != Format::netcdf4) refuse(Rule::classic_model, "{}: the classic model has no {}", name, feature);
}

AttributeList& FileNode::loaded(AttributeList& list) {
  list.lazy.ensure([&] { backend->load(list); });
  return list;
}

VariableNode& FileNode::loaded(VariableNode& variable) {
  variable.lazy.ensure([&] { backend->load(variable); });
  return variable;
}

Elements FileNode::fill_value(VariableNode& variable) {
  if (loaded(variable).fill) return *variable.fill;
  const AttributeList& list = loaded(variable.attributes);
  if (const int place = list.find(std::string(fill_attribute)); place >= 0) {
    const Elements& value = list.entries[static_cast<std::size_t>(place)].value;
    if (value.netcdf_type()->id == variable.type->id && value.size() == 1) return value;
  }
  return default_fill(variable.type);
}

void FileNode::commit(const Spacing& spacing) {
  if (!has_changed) return;
  backend->commit(spacing);
  has_changed = false;
}

void FileNode::close(bool commits) {
  if (!backend) return;
  // Data under the earlier definitions is kept even if the later ones cannot be stored.
  std::exception_ptr failure;
  try {
    if (commits) commit();
  } catch (const pentad::Error&) {
    failure = std::current_exception();
  }
  const std::unique_ptr<Backend> closing = std::move(backend);
  closing->close();
  if (failure) std::rethrow_exception(failure);
}

std::shared_lock<SharedMutex> inspect(FileNode& file) {
  std::shared_lock lock(file.mutex);
  require_open(file);
  return lock;
}

std::unique_lock<SharedMutex> exclude(FileNode& file) {
  std::unique_lock lock(file.mutex);
  require_open(file);
  return lock;
}

void require_writable(const FileNode& file) {
  if (!file.is_writable) refuse(Rule::read_only, "{}: the file was opened for reading", file.name);
}

std::unique_lock<SharedMutex> redefine(FileNode& file) {
  std::unique_lock lock = exclude(file);
  require_writable(file);
  file.has_changed = true;
  return lock;
}

std::string free_member_name(const GroupNode& group, std::string_view name) {
  std::string checked = checked_name(name);
  if (group.variables.find(checked) != nullptr || group.groups.find(checked) != nullptr ||
      group.types.find(checked) != nullptr) {
    refuse(Rule::name_in_use, "the name {} is taken", name);
  }
  return checked;
}

}  // namespace pentad::netcdf
