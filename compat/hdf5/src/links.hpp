#pragma once

#include <memory>
#include <string>
#include <vector>

#include "places.hpp"

namespace pentad::hdf5 {

/// The group's links, sorted. Asking again is cheap until they change.
std::shared_ptr<const std::vector<Link>> sorted_links(const Object& group, const Ordering& ordering);
Link link_at(const Object& group, const Ordering& ordering, hsize_t step);
/// The link that a path ends in.
Link link_named(const Object& start, std::string_view path);

/// See `Ordering::iterate`.
herr_t iterate_links(const Object& group, const Ordering& ordering, hsize_t* step,
                     FunctionRef<herr_t(const Link&)> visit);

/// Visits all links below a group, depth first, and enters each group once. `is_first` says whether no earlier hard
/// link led to the object.
using LinkVisitor = FunctionRef<herr_t(const std::string& path, const Link& link, bool is_first)>;
herr_t visit_links(const Object& group, const Ordering& ordering, LinkVisitor visit);

/// What `H5Lget_val` gives.
std::string link_value(const Link& link);
/// Pentad records UTF-8 for just those names that need it.
H5T_cset_t charset_of(std::string_view name);

H5O_token_t token_of(haddr_t address);

}  // namespace pentad::hdf5
