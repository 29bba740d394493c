#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/function_ref.hpp"
#include "pentad/dataset.hpp"

// Where things are, for the front ends that answer as libhdf5 does.
namespace pentad {

/// Gets a link's path from the starting group, and whether it is the first hard link to its object. Returns whether to
/// go on.
using LinkWalker = FunctionRef<bool(const std::string& path, const Link& link, bool is_first)>;

/// Meets every link below a group, depth first. It follows only hard links, and enters each group once. No lock is held
/// during a visit.
void walk_links(const Object& group, Order order, bool is_reversed, LinkWalker visit);

/// The path by which the object was opened if that still leads to it in its own file, and else the first that does.
/// Empty if it has no links.
std::string current_path(const Object& object);

/// Where a contiguous dataset's elements start, in bytes from the start of the file. Nothing if they are not there.
std::optional<std::uint64_t> data_offset(const Dataset& dataset);

/// Opens a file on disk once more, for handles that may outlast the file whose link led to it.
std::shared_ptr<FileAccess> open_again(const FileAccess& linked, Mode mode, const FileOptions& options);

}  // namespace pentad
