#include <algorithm>

#include "netcdf/hdf5_conventions.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

[[noreturn]] void refuse_missing(std::string_view name) { refuse(Rule::no_attribute, "no attribute named {}", name); }

std::string writable_name(const FileNode& file, std::string_view name) {
  std::string checked = checked_name(name);
  if (is_hdf5(file.format) && is_reserved_attribute(checked)) refuse(Rule::name_in_use, "{} is a reserved name", name);
  return checked;
}

std::vector<AttributeNode>::iterator existing(AttributeList& list, std::string_view name) {
  const int place = list.find(composed(name));
  if (place < 0) refuse_missing(name);
  return list.entries.begin() + place;
}

/// HDF5 fixes the fill value when it creates a dataset, so it can change only while that is still empty.
void change_fill(FileNode& file, VariableNode& variable, const Elements& value) {
  if (value.netcdf_type()->id != variable.type->id) {
    refuse(Rule::bad_type, "the fill value of {} must be of type {}", variable.name, variable.type->name);
  }
  if (value.size() != 1) refuse(Rule::invalid, "the fill value of {} must be one element", variable.name);
  if (variable.is_written) refuse(Rule::late_fill, "{} has data, so its fill value cannot change", variable.name);
  file.loaded(variable).fill = value;
  variable.has_new_fill = true;
}

Elements elements_from(const Source& source) {
  const auto* sequence = source.type.as<SequenceType>();
  if (sequence != nullptr && sequence->is_string) {
    Elements strings(atomic_type(TypeId::string), source);
    if (!source.shape.empty()) return strings;
    return {atomic_type(TypeId::text), strings.text().data(), strings.text().size()};
  }
  const TypePtr& type = atomic_type_like(source.type);
  if (!type) refuse(Rule::bad_type, "netCDF has no atomic type for {}", to_string(source.type));
  return {type, source};
}

}  // namespace

int Attributes::size() const {
  const auto lock = inspect(*file_);
  return static_cast<int>(file_->loaded(*list_).entries.size());
}

Attribute Attributes::at(int index) const {
  const auto lock = inspect(*file_);
  const std::vector<AttributeNode>& entries = file_->loaded(*list_).entries;
  const auto place = static_cast<std::size_t>(index);
  if (place >= entries.size()) refuse(Rule::no_attribute, "no attribute has the number {}", index);
  return {entries[place].name, index, entries[place].value};
}

Attribute Attributes::at(std::string_view name) const {
  std::optional<Attribute> found = find(name);
  if (!found) refuse_missing(name);
  return std::move(*found);
}

std::optional<Attribute> Attributes::find(std::string_view name) const {
  std::string sought = composed(name);
  const auto lock = inspect(*file_);
  const AttributeList& list = file_->loaded(*list_);
  if (const int place = list.find(sought); place >= 0) {
    return Attribute{std::move(sought), place, list.entries[static_cast<std::size_t>(place)].value};
  }
  const auto found = std::ranges::find(list.unlisted, sought, &AttributeNode::name);
  if (found == list.unlisted.end()) return std::nullopt;
  return Attribute{std::move(sought), -1, found->value};
}

void Attributes::set(std::string_view name, Elements value) const {
  const auto lock = redefine(*file_);
  std::string checked = writable_name(*file_, name);
  const TypePtr& type = value.netcdf_type();
  file_->require_storable(type->id);
  if (file_->type(type->id) != type) refuse(Rule::bad_type, "the type {} belongs to another file", type->name);
  AttributeList& list = file_->loaded(*list_);
  if (checked == fill_attribute && list.variable != nullptr && is_hdf5(file_->format)) {
    change_fill(*file_, *list.variable, value);
  }
  list.has_changed = true;
  const int place = list.find(checked);
  AttributeNode entry{std::move(checked), std::move(value)};
  if (place < 0) return list.add(std::move(entry));
  list.entries[static_cast<std::size_t>(place)] = std::move(entry);
}

void Attributes::set(std::string_view name, const Input& value) const { set(name, elements_from(value.get())); }

void Attributes::rename(std::string_view name, std::string_view new_name) const {
  const auto lock = redefine(*file_);
  std::string checked = writable_name(*file_, new_name);
  AttributeList& list = file_->loaded(*list_);
  if (list.find(checked) >= 0) refuse(Rule::name_in_use, "an attribute is named {} already", new_name);
  const auto entry = existing(list, name);
  list.removed.push_back(std::exchange(entry->name, std::move(checked)));
  entry->is_stored = false;
  list.has_changed = true;
  list.reindex();
}

void Attributes::remove(std::string_view name) const {
  const auto lock = redefine(*file_);
  AttributeList& list = file_->loaded(*list_);
  const auto entry = existing(list, name);
  if (entry->name == fill_attribute && list.variable != nullptr && !list.variable->is_stored)
    list.variable->fill.reset();
  list.removed.push_back(std::move(entry->name));
  list.entries.erase(entry);
  list.has_changed = true;
  list.reindex();
}

}  // namespace pentad::netcdf
