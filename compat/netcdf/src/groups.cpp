#include <algorithm>
#include <numeric>

#include "call.hpp"

namespace pentad::netcdf::c {
namespace {

/// Follows the names in `path` from `group`.
std::optional<Group> descend(Group group, std::string_view path) {
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name.empty()) continue;
    std::optional<Group> child = group.find_group(name);
    if (!child) return std::nullopt;
    group = std::move(*child);
  }
  return group;
}

int give_group(const Place& place, const std::optional<Group>& found, int* group) {
  if (!found) return NC_ENOGRP;
  give(group, place.ncid_of(*found));
  return NC_NOERR;
}

int first_unlimited(std::optional<Group> group) {
  for (; group; group = group->parent()) {
    if (const std::vector<int> ids = group->unlimited_dimension_ids(); !ids.empty()) return ids[0];
  }
  return -1;
}

}  // namespace

extern "C" {

int nc_inq(int ncid, int* dimensions, int* variables, int* attributes, int* unlimited_dimid) {
  return call(ncid, [&](const Place& place) {
    if (dimensions != nullptr) give(dimensions, place.group.dimension_ids().size());
    give(variables, place.group.variable_count());
    if (attributes != nullptr) give(attributes, place.group.attributes().size());
    if (unlimited_dimid != nullptr) {
      const std::vector<int> ids = place.group.unlimited_dimension_ids();
      *unlimited_dimid = ids.empty() ? -1 : ids[0];
    }
  });
}

int nc_inq_ndims(int ncid, int* count) { return nc_inq(ncid, count, nullptr, nullptr, nullptr); }
int nc_inq_nvars(int ncid, int* count) { return nc_inq(ncid, nullptr, count, nullptr, nullptr); }
int nc_inq_natts(int ncid, int* count) { return nc_inq(ncid, nullptr, nullptr, count, nullptr); }

int nc_inq_varids(int ncid, int* count, int* varids) {
  return call(ncid, [&](const Place& place) {
    const int variables = place.group.variable_count();
    give(count, variables);
    if (varids != nullptr) std::iota(varids, varids + variables, 0);
  });
}

int nc_def_grp(int ncid, const char* name, int* group) {
  return call(ncid, [&](const Place& place) {
    const Group added = place.group.define_group(given(name));
    place.opening->begin_definition();
    require(added.id() <= 0xffff, NC_EBADGRPID);
    give(group, place.ncid_of(added));
  });
}

int nc_rename_grp(int ncid, const char* name) {
  return call(ncid, [&](const Place& place) { place.group.rename(given(name)); });
}

int nc_inq_ncid(int ncid, const char* name, int* group) {
  return call(ncid, [&](const Place& place) {
    return give_group(place, place.is_classic() ? place.group : place.group.find_group(given(name)), group);
  });
}

int nc_inq_grp_ncid(int ncid, const char* name, int* group) { return nc_inq_ncid(ncid, name, group); }

int nc_inq_grp_full_ncid(int ncid, const char* path, int* group) {
  return call(ncid, [&](const Place& place) {
    require(!place.is_classic() || given(path) == "/", NC_ENOGRP);
    return give_group(place, descend(place.group, given(path)), group);
  });
}

int nc_inq_grps(int ncid, int* count, int* groups) {
  return call(ncid, [&](const Place& place) {
    const std::vector<Group> children = place.group.groups();
    give(count, children.size());
    if (groups != nullptr) std::ranges::transform(children, groups, [&](const Group& g) { return place.ncid_of(g); });
  });
}

int nc_inq_grp_parent(int ncid, int* parent) {
  return call(ncid, [&](const Place& place) { return give_group(place, place.group.parent(), parent); });
}

int nc_inq_grpname(int ncid, char* name) {
  return call(ncid, [&](const Place& place) { give_text(name, place.group.name()); });
}

int nc_inq_grpname_full(int ncid, size_t* length, char* path) {
  return call(ncid, [&](const Place& place) {
    const std::string full = place.group.path();
    give(length, full.size());
    give_text(path, full);
  });
}

int nc_inq_grpname_len(int ncid, size_t* length) { return nc_inq_grpname_full(ncid, length, nullptr); }

int nc_def_dim(int ncid, const char* name, size_t length, int* dimid) {
  return call(ncid, [&](const Place& place) {
    place.opening->begin_definition();
    require(length != unlimited, NC_EDIMSIZE);
    give(dimid, place.group.define_dimension(given(name), length));
  });
}

int nc_rename_dim(int ncid, int dimid, const char* name) {
  return call(ncid, [&](const Place& place) {
    place.opening->begin_change(place.is_classic() && given(name).size() > place.group.dimension(dimid).name.size());
    place.group.rename_dimension(dimid, given(name));
    place.opening->end_change();
  });
}

int nc_inq_dimid(int ncid, const char* name, int* dimid) {
  return call(ncid, [&](const Place& place) {
    std::string_view sought = given(name);
    std::optional<Group> group = place.group;
    if (sought.starts_with('/')) {
      group = descend(place.opening->file, sought.substr(0, sought.rfind('/')));
      sought.remove_prefix(sought.rfind('/') + 1);
    }
    const std::optional<Dimension> found = group ? group->find_dimension(sought) : std::nullopt;
    if (found) give(dimid, found->id);
    return found ? NC_NOERR : NC_EBADDIM;
  });
}

int nc_inq_dimids(int ncid, int* count, int* dimids, int include_parents) {
  return call(ncid, [&](const Place& place) {
    std::vector<int> ids = place.group.dimension_ids();
    for (auto outer = place.group.parent(); outer && include_parents != 0; outer = outer->parent()) {
      std::ranges::copy(outer->dimension_ids(), std::back_inserter(ids));
    }
    std::ranges::sort(ids);
    give(count, ids.size());
    give_each(dimids, ids);
  });
}

int nc_inq_unlimdim(int ncid, int* dimid) {
  return call(ncid, [&](const Place& place) { give(dimid, first_unlimited(place.group)); });
}

int nc_inq_unlimdims(int ncid, int* count, int* dimids) {
  return call(ncid, [&](const Place& place) {
    const std::vector<int> ids = place.group.unlimited_dimension_ids();
    give(count, ids.size());
    give_each(dimids, ids);
  });
}

int nc_inq_dim(int ncid, int dimid, char* name, size_t* length) {
  return call(ncid, [&](const Place& place) {
    const Dimension dimension = place.group.dimension(dimid);
    give_text(name, dimension.name);
    give(length, dimension.length);
  });
}

int nc_inq_dimname(int ncid, int dimid, char* name) { return nc_inq_dim(ncid, dimid, name, nullptr); }
int nc_inq_dimlen(int ncid, int dimid, size_t* length) { return nc_inq_dim(ncid, dimid, nullptr, length); }

}  // extern "C"
}  // namespace pentad::netcdf::c
